"""A finished arc in brief, and where it leaves each character."""

from novelq.steps.review import ArcStep
from novelq.story.editing import ArcSummary


class SummariseArc(ArcStep):
    name = "arc_summary"
    answer = ArcSummary

    def accept(self, reply: str) -> bytes:
        return self.read(reply, ArcSummary).to_bytes()
