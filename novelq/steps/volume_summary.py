"""A finished volume in brief."""

from collections.abc import Mapping, Sequence

from novelq.steps.step import ModelStep
from novelq.story.editing import ArcSummary, VolumeSummary


class SummariseVolume(ModelStep):
    name = "volume_summary"
    role = "editor"
    answer = VolumeSummary

    def inputs(self) -> Sequence[str]:
        return [self.digest_of(arc.scope, "arc_summary") for arc in self.contents.arcs_of(self.span)]

    def material(self) -> Mapping[str, object]:
        arcs = self.contents.arcs_of(self.span)
        return {
            "volume": self.span,
            "arcs": [(arc, self.contents.get(arc.scope, "arc_summary", ArcSummary)) for arc in arcs],
        }

    def accept(self, reply: str) -> bytes:
        return self.read(reply, VolumeSummary).to_bytes()
