"""A chapter's prose. With a basis, it is a fresh draft of one that revising could not mend."""

from collections.abc import Mapping, Sequence

from novelq.steps.chapter_step import LONGEST, ChapterStep
from novelq.steps.check import verdict_of
from novelq.steps.neighbours import voice
from novelq.story.wrapping import bare_prose


class Draft(ChapterStep):
    name = "draft"
    role = "writer"
    answer = None

    def inputs(self) -> Sequence[str]:
        return [self.digest_of(self.scope, "plan")]

    def material(self) -> Mapping[str, object]:
        return {
            **self.surroundings(self.plan.model_dump_json()),
            "plan": self.plan,
            "shares": sum(scene.share for scene in self.plan.scenes),
            "voice": voice(self.contents),
            "findings": verdict_of(self.contents, self.basis).blocking if self.basis else [],
        }

    def order(self) -> Mapping[str, object]:
        return {"length": f"{self.contents.spec.words} {self.contents.language.unit}"}

    def longest(self) -> int:
        # Half as much again, since languages differ in tokens to a word.
        return int(self.contents.language.tokens(self.contents.spec.words) * LONGEST * 1.5) + 500

    def accept(self, reply: str) -> bytes:
        prose = bare_prose(reply, self.entry.title)
        self.require_chapter(prose)
        return prose.encode()
