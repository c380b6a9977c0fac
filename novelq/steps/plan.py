"""A chapter's scenes, and what must and must not happen in it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from novelq.steps.backdrop import Extent
from novelq.steps.chapter_step import ChapterStep
from novelq.steps.neighbours import Neighbours
from novelq.story.plans import Plan


class PlanChapter(ChapterStep):
    name = "plan"
    role = "architect"
    answer = Plan
    shares = (
        ("stage", 8),
        ("chapters", 7),
        ("threads", 4),
        ("secrets", 3),
        ("summaries", 3),
        ("timeline", 1),
        ("notes", 1),
    )
    weight = 0.55
    extent = Extent(summaries=0.045, leads=0.04, sought=0.03, rest=0.09, chapters=3)

    def inputs(self) -> Sequence[str]:
        return [self.entry.model_dump_json()]

    def focus(self) -> Sequence[str]:
        """And whatever the last chapter changed, which the outline could not know of."""
        last = self.contents.versions_read(range(self.chapter - 1, self.chapter))
        return [*super().focus(), "; ".join(state.subject for _, version in last for state in version.facts.states)]

    def material(self) -> Mapping[str, object]:
        around, before = Neighbours.of(self.contents, self.chapter), self.contents.version(self.chapter - 1)
        return {**self.surroundings(), "around": replace(around, ending=before.seam if before else None)}

    def accept(self, reply: str) -> bytes:
        return self.read(reply, Plan).to_bytes()
