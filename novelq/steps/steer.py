"""The architect's reading of a note from the author. Its basis is the note."""

from collections.abc import Mapping, Sequence
from itertools import count, takewhile

from novelq.errors import Miss
from novelq.settings import LONGEST_WORDS, SHORTEST_WORDS
from novelq.steps.memory import Recall
from novelq.steps.packing import Memory
from novelq.steps.step import ModelStep
from novelq.steps.volume_plan import ending_direction
from novelq.story.measures import abridge
from novelq.story.replies import read_value
from novelq.story.shape import MOST_CHAPTERS
from novelq.story.steering import Steering

_ENTRY_TOKENS = 200


class Steer(ModelStep):
    name = "steer"
    role = "architect"
    answer = Steering
    shares = (("chapters", 5), ("summaries", 3), ("passages", 3), ("stage", 2), ("threads", 2), ("secrets", 1))
    weight = 1.3

    @property
    def note(self) -> str:
        return self.contents.artifacts.text(self.contents.history.by_key[self.basis or ""])

    def inputs(self) -> Sequence[str]:
        return [self.basis or ""]

    def material(self) -> Mapping[str, object]:
        contents = self.contents
        ahead = takewhile(
            lambda n: (arc := contents.arc_at(n)) and contents.has(arc.scope, "outline"), count(self.first_chapter)
        )
        entries = filter(None, map(contents.outlined, ahead))
        return {
            "note": self.note,
            "committed": contents.committed,
            "ahead": [f"{one.number}. {one.title}: {abridge(' '.join(one.events), _ENTRY_TOKENS)}" for one in entries],
            "ending": ending_direction(contents, self.first_chapter),
        }

    def remember(self, room: int, of_draft: int) -> Memory:
        return Recall(self.contents, self.first_chapter, [self.note]).packed(dict(self.shares), room)

    def order(self) -> Mapping[str, object]:
        return {"committed chapters": self.contents.committed}

    def accept(self, reply: str) -> bytes:
        """It may be in the note's language, which need not be the book's."""
        steering = read_value(reply, Steering)
        if steering.words is not None and not SHORTEST_WORDS <= steering.words <= LONGEST_WORDS:
            raise Miss(f"a chapter's length has to be from {SHORTEST_WORDS} to {LONGEST_WORDS}")
        if steering.chapters is not None and not max(1, self.contents.committed) <= steering.chapters <= MOST_CHAPTERS:
            raise Miss(f"the whole book's chapters have to be from {self.contents.committed} to {MOST_CHAPTERS}")
        return steering.to_bytes()
