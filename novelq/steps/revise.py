"""Mending what a check found, by exact-match edits, so that the rest of the chapter is left as it was."""

import re
from collections.abc import Mapping, Sequence

from novelq.errors import Miss
from novelq.steps.chapter_step import ChapterStep
from novelq.steps.check import verdict_of
from novelq.steps.neighbours import voice
from novelq.story.editing import Edit, Revised, Revision, Verdict
from novelq.story.replies import read_value
from novelq.story.values import quoted
from novelq.story.wrapping import bare_prose

# Models don't copy the kind of a quotation mark faithfully.
_QUOTES = ("'‘’", '"“”')


class Revise(ChapterStep):
    name = "revise"
    role = "writer"
    answer = Revision

    @property
    def verdict(self) -> Verdict:
        assert self.basis, "a revision answers a check"
        return verdict_of(self.contents, self.basis)

    def inputs(self) -> Sequence[str]:
        return [self.version.text_digest, self.verdict.model_dump_json()]

    def material(self) -> Mapping[str, object]:
        version = self.version
        return {
            **self.surroundings(version.text),
            "plan": self.plan,
            "voice": voice(self.contents),
            "text": version.text,
            "facts": version.facts,
            "findings": self.verdict.blocking + self.verdict.wrong_facts,
        }

    def longest(self) -> int:
        return 8000 + 2 * self.contents.language.tokens(self.contents.spec.words)

    def accept(self, reply: str) -> bytes:
        """A revision that changes nothing is accepted: it uses up a rung, and the ladder goes on."""
        revision, before = read_value(reply, Revision), self.version
        text = bare_prose(_edited(before.text, revision.edits), self.entry.title)
        self.require_chapter(text)
        facts = before.facts if text == before.text else revision.facts.applied_to(before.facts)
        return Revised(text=text, facts=facts, edits=revision.edits).to_bytes()


def _edited(text: str, edits: Sequence[Edit]) -> str:
    places = sorted((_place(text, edit.find), edit.replace.strip()) for edit in edits)
    pieces, done = [], 0
    for (start, end), replacement in places:
        if start < done:
            raise Miss(f"two of its edits overlap at {quoted(text[start:end][:60])}")
        pieces += [text[done:start].rstrip(" ") if not replacement else text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])


def _place(text: str, passage: str) -> tuple[int, int]:
    pattern = r"\s+".join(map(re.escape, passage.split()))
    for marks in _QUOTES:
        pattern = re.sub(f"[{marks}]", f"[{marks}]", pattern)
    found = list(re.finditer(pattern, text)) if pattern else []
    if len(found) != 1:
        raise Miss(f"the passage {quoted(passage[:80])} occurs {len(found)} times in the chapter, not exactly once")
    return found[0].span()
