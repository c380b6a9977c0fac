"""What a chapter establishes, read from its text. With a basis, it is a second reading."""

from collections.abc import Mapping, Sequence

from novelq.steps.chapter_step import ChapterStep
from novelq.steps.check import verdict_of
from novelq.story.facts import Facts


class ReadFacts(ChapterStep):
    name = "facts"
    role = "editor"
    answer = Facts

    def inputs(self) -> Sequence[str]:
        return [self.version.text_digest]

    def material(self) -> Mapping[str, object]:
        return {
            **self.surroundings(self.version.text),
            "text": self.version.text,
            "findings": verdict_of(self.contents, self.basis).wrong_facts if self.basis else [],
        }

    def accept(self, reply: str) -> bytes:
        return self.read(reply, Facts).to_bytes()
