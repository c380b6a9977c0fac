"""What a chapter establishes, read from its text. With a basis, it is a second reading."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from novelq.errors import Damaged
from novelq.steps.chapter_step import TextStep
from novelq.steps.memory import Recall
from novelq.steps.packing import Memory
from novelq.store.version import Version
from novelq.story.facts import Facts
from novelq.story.measures import ending
from novelq.story.plans import Entry
from novelq.story.shape import GLOBAL

_FRONT_TOKENS = 6000


class ReadFacts(TextStep):
    name = "facts"
    role = "editor"
    answer = Facts
    shares = (("stage", 10), ("threads", 5), ("secrets", 3), ("timeline", 2))
    weight = 0.19

    def inputs(self) -> Sequence[str]:
        return [self.version.text_digest]

    @property
    def entry(self) -> Entry:
        """A chapter that the author has put back may have no outline."""
        return self.contents.outlined(self.chapter) or Entry.unplanned(self.chapter)

    def remember(self, room: int, of_draft: int) -> Memory:
        """Of a manuscript, so many chapters are read at once that only those that are committed are looked back on."""
        known = self.contents.committed + 1 if self.chapter <= self.contents.history.imported else self.chapter
        return Recall(self.contents, min(known, self.chapter), self.focus(), self.entry, closely=False).packed(
            dict(self.shares), room
        )

    def foregone(self) -> bytes | None:
        """A version that the author has put back has been read before."""
        contents = self.contents
        for line in reversed(contents.history.texts[self.chapter]) if self.version.is_authors else ():
            with suppress(Damaged):
                if line.step == "commit" and (old := Version(contents.artifacts, line, line)).text == self.version.text:
                    return old.facts.to_bytes()
        return None

    def material(self) -> Mapping[str, object]:
        contents, standing = self.contents, self.contents.standing(self.chapter)
        threads = [*self.entry.threads, *(thread.name for thread in (standing.facts.threads if standing else ()))]
        front = contents.history.latest(GLOBAL, "front") if self.chapter == 1 else None
        return {
            "entry": self.entry,
            "threads": list(dict.fromkeys(threads)),
            "text": self.version.text,
            "front": ending(contents.artifacts.text(front), _FRONT_TOKENS) if front else None,
            "earlier": standing.facts.model_dump_json() if standing and self.version.is_authors else None,
            "findings": self.objections.wrong_facts,
        }

    def order(self) -> Mapping[str, object]:
        return {"planned day": self.entry.day} if self.entry.day is not None else {}

    def accept(self, reply: str) -> bytes:
        return self.read(reply, Facts).to_bytes()
