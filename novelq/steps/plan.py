"""A chapter's scenes, and what must and must not happen in it."""

from collections.abc import Mapping, Sequence

from novelq.steps.chapter_step import ChapterStep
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
    weight = 0.58

    def inputs(self) -> Sequence[str]:
        return [self.entry.model_dump_json()]

    def material(self) -> Mapping[str, object]:
        return self.surroundings()

    def accept(self, reply: str) -> bytes:
        return self.read(reply, Plan).to_bytes()
