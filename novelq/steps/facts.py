"""What a chapter establishes, read from its text. With a basis, it is a second reading."""

from collections.abc import Mapping, Sequence

from novelq.steps.chapter_step import TextStep
from novelq.story.facts import Facts


class ReadFacts(TextStep):
    name = "facts"
    role = "editor"
    answer = Facts
    shares = (("stage", 10), ("threads", 5), ("secrets", 3), ("timeline", 2))
    weight = 0.25

    def inputs(self) -> Sequence[str]:
        return [self.version.text_digest]

    def material(self) -> Mapping[str, object]:
        standing = self.contents.standing(self.chapter)
        threads = [*self.entry.threads, *(thread.name for thread in (standing.facts.threads if standing else ()))]
        return {
            "entry": self.entry,
            "threads": list(dict.fromkeys(threads)),
            "text": self.version.text,
            "findings": self.objections.wrong_facts,
        }

    def order(self) -> Mapping[str, object]:
        return {"planned day": self.entry.day} if self.entry.day is not None else {}

    def accept(self, reply: str) -> bytes:
        return self.read(reply, Facts).to_bytes()
