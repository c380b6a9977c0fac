"""A volume's arcs, planned when the story is near it."""

from collections.abc import Mapping, Sequence
from math import ceil

from novelq.steps.memory import Recall
from novelq.steps.packing import Memory
from novelq.steps.step import ModelStep
from novelq.store.contents import Contents
from novelq.story.measures import abridge, tokens
from novelq.story.plans import VolumePlan
from novelq.story.shape import GLOBAL, LARGEST_ARC, fit

USUAL_ARC = 12
_ENTRY_TOKENS, _LEAST_ENTRY = 50_000, 16


def ending_direction(contents: Contents, chapter: int) -> str:
    """Where the book is headed, as of the volume that holds this chapter."""
    volume = contents.volume_at(chapter)
    return ((volume and contents.find(volume.scope, "volume_plan", VolumePlan)) or contents.foundation).ending


def shortened(entries: Sequence[str]) -> list[str]:
    """Where very many of the author's entries are planned from at once, each gives up its middle."""
    whole = sum(map(tokens, entries))
    return [abridge(entry, max(_LEAST_ENTRY, tokens(entry) * _ENTRY_TOKENS // whole)) for entry in entries]


class PlanningStep(ModelStep):
    """A step that plans a run of chapters. It has the author's notes whole, on top of its budget."""

    role = "architect"
    shares = (
        *(("chapters", 26), ("threads", 20), ("summaries", 16), ("stage", 14), ("secrets", 10), ("departures", 5)),
        *(("cast", 4), ("notes", 3), ("timeline", 2)),
    )
    weight = 0.85

    def budget(self, of_draft: int) -> int:
        return super().budget(of_draft) + sum(
            map(tokens, [self.contents.premise, *shortened(self.contents.notes.within(self.span.chapters))])
        )

    def remember(self, room: int, of_draft: int) -> Memory:
        return Recall(self.contents, self.first_chapter, [self.span.story]).packed(dict(self.shares), room)


class PlanVolume(PlanningStep):
    name = "volume_plan"
    answer = VolumePlan

    def inputs(self) -> Sequence[str]:
        resized = self.contents.has(GLOBAL, "layout")
        return [self.digest_of(GLOBAL, "foundation"), *[str(self.span.chapters)] * resized]

    def material(self) -> Mapping[str, object]:
        volume = self.span
        return {
            "volume": volume,
            "entries": shortened(self.contents.notes.within(volume.chapters)),
            "later": [later for later in self.contents.volumes if later.first > volume.last][:6],
            "ending": ending_direction(self.contents, volume.first - 1),
            "largest_arc": LARGEST_ARC,
        }

    def order(self) -> Mapping[str, object]:
        chapters = len(self.span.chapters)
        return {"chapters": chapters, "arcs": ceil(chapters / USUAL_ARC)}

    def accept(self, reply: str) -> bytes:
        plan = self.read(reply, VolumePlan)
        return plan.model_copy(update={"arcs": fit(plan.arcs, len(self.span.chapters), LARGEST_ARC)}).to_bytes()
