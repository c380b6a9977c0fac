"""Mending what a check or a review found, by exact-match edits, so that the rest of the chapter is left as it was."""

from collections.abc import Mapping, Sequence

from novelq.steps.chapter_step import TextStep
from novelq.steps.edits import edited
from novelq.steps.neighbours import voice
from novelq.steps.step import said
from novelq.story.editing import Revised, Revision
from novelq.story.replies import read_value
from novelq.story.wrapping import bare_prose


class Revise(TextStep):
    name = "revise"
    role = "writer"
    answer = Revision
    shares = (("stage", 10), ("passages", 4), ("chapters", 4), ("secrets", 2), ("threads", 1), ("timeline", 1))
    weight = 0.68

    def inputs(self) -> Sequence[str]:
        return [self.version.text_digest, self.objections.model_dump_json()]

    def focus(self) -> Sequence[str]:
        return [" ".join(map(said, self.objections.blocking)), *super().focus()]

    def material(self) -> Mapping[str, object]:
        return {
            **self.surroundings(),
            "plan": self.plan,
            "voice": voice(self.contents),
            "text": self.version.text,
            "facts": self.version.facts.model_dump_json(),
            "findings": self.objections.blocking + self.objections.wrong_facts,
        }

    def longest(self) -> int:
        return 8000 + 2 * self.size

    def accept(self, reply: str) -> bytes:
        """A revision that changes nothing is accepted: it uses up a rung, and the ladder goes on."""
        revision, before = read_value(reply, Revision), self.version
        text = bare_prose(edited(before.text, revision.edits), self.entry.title)
        self.require_still_a_chapter(text)
        facts = before.facts if text == before.text else revision.facts.applied_to(before.facts)
        return Revised(text=text, facts=facts, edits=revision.edits).to_bytes()
