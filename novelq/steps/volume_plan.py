"""A volume's arcs, planned when the story is near it."""

from collections.abc import Mapping, Sequence
from math import ceil

from novelq.steps.memory import recall
from novelq.steps.step import ModelStep
from novelq.store.contents import Contents
from novelq.story.plans import VolumePlan
from novelq.story.shape import GLOBAL, LARGEST_ARC, fit

_USUAL_ARC = 12


def ending_direction(contents: Contents, chapter: int) -> str:
    """Where the book is headed, as of the volume that holds this chapter."""
    volume = contents.volume_at(chapter)
    return (contents.get(volume.scope, "volume_plan", VolumePlan) if volume else contents.foundation).ending


class PlanVolume(ModelStep):
    name = "volume_plan"
    role = "architect"
    answer = VolumePlan

    def inputs(self) -> Sequence[str]:
        return [self.digest_of(GLOBAL, "foundation")]

    def material(self) -> Mapping[str, object]:
        volume = self.span
        return {
            "volume": volume,
            "later": [later for later in self.contents.volumes if later.first > volume.last][:6],
            "ending": ending_direction(self.contents, volume.first - 1),
            "memory": recall(self.contents, volume.first, volume.story),
            "largest_arc": LARGEST_ARC,
        }

    def order(self) -> Mapping[str, object]:
        chapters = len(self.span.chapters)
        return {"chapters": chapters, "arcs": ceil(chapters / _USUAL_ARC)}

    def accept(self, reply: str) -> bytes:
        plan = self.read(reply, VolumePlan)
        return plan.model_copy(update={"arcs": fit(plan.arcs, len(self.span.chapters), LARGEST_ARC)}).to_bytes()
