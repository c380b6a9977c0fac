"""The editor's review of a finished arc. Its advice goes into later briefs."""

from collections.abc import Mapping, Sequence

from novelq.steps.step import ModelStep
from novelq.story.editing import Review
from novelq.story.measures import ending, opening
from novelq.story.replies import read_value

_PASSAGE_TOKENS = 300


class ArcStep(ModelStep):
    """A step that reads an arc's committed chapters."""

    role = "editor"

    def inputs(self) -> Sequence[str]:
        return [commit.digest for commit in self.contents.history.commits[self.span.first - 1 : self.span.last]]

    def material(self) -> Mapping[str, object]:
        arc = self.span
        versions = self.contents.versions_read(arc.chapters)
        return {"arc": arc, "written": list(zip(map(self.contents.entry, arc.chapters), versions, strict=True))}


class ReviewArc(ArcStep):
    name = "review"
    answer = Review

    def material(self) -> Mapping[str, object]:
        return {**super().material(), "opening": opening, "ending": ending, "passage": _PASSAGE_TOKENS}

    def order(self) -> Mapping[str, object]:
        return {"first chapter": self.span.first, "last chapter": self.span.last}

    def accept(self, reply: str) -> bytes:
        review = read_value(reply, Review)
        orders = [order for order in review.orders if order.chapter in self.span.chapters]
        return review.model_copy(update={"orders": orders}).to_bytes()
