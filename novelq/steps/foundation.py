"""The foundation: what the book is, who is in it, and its volumes."""

from collections.abc import Mapping, Sequence
from math import ceil

from novelq.errors import Miss
from novelq.steps.step import ModelStep
from novelq.story.plans import Foundation
from novelq.story.shape import LARGEST_VOLUME, MOST_CHAPTERS, fit

_USUAL_VOLUME = 60


class Found(ModelStep):
    name = "foundation"
    role = "architect"
    answer = Foundation

    def inputs(self) -> Sequence[str]:
        return [self.contents.spec.premise, self.contents.spec.id]

    def material(self) -> Mapping[str, object]:
        return {"id": self.contents.spec.id, "most_chapters": MOST_CHAPTERS, "largest_volume": LARGEST_VOLUME}

    def order(self) -> Mapping[str, object]:
        chapters = self.contents.spec.chapters
        return {"chapters": chapters, "volumes": ceil(chapters / _USUAL_VOLUME)} if chapters else {}

    def longest(self) -> int:
        return 10_000 + 250 * ceil((self.contents.spec.chapters or 1500) / _USUAL_VOLUME)

    def accept(self, reply: str) -> bytes:
        foundation = self.read(reply, Foundation)
        total = self.contents.spec.chapters or sum(volume.chapters for volume in foundation.volumes)
        if total > MOST_CHAPTERS:
            raise Miss(f"it planned {total} chapters, and a book has at most {MOST_CHAPTERS}")
        return foundation.model_copy(update={"volumes": fit(foundation.volumes, total, LARGEST_VOLUME)}).to_bytes()
