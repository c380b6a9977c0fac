"""The few files that say where the story stands at a chapter. The manifest names them, and briefs are built on them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from novelq.store.contents import Contents
from novelq.store.records import Checkpoint, Stored
from novelq.story.shape import GLOBAL, Span

_VOLUMES = 6
_ARCS = 4
_CHAPTERS = 3
_LOOK_BACK = 40  # volumes or arcs, past the widest window


@dataclass(frozen=True, kw_only=True)
class Scratchpad:
    plans: list[Checkpoint]
    summaries: list[tuple[Span, Checkpoint]]  # of volumes and then of arcs, oldest first
    review: Checkpoint | None
    facts: list[Stored]

    @classmethod
    def before(cls, contents: Contents, chapter: int) -> "Scratchpad":
        def done(spans: Sequence[Span], step: str, most: int) -> list[tuple[Span, Checkpoint]]:
            ended = bisect_left(spans, chapter, key=lambda span: span.last)
            found = (
                (span, contents.history.latest(span.scope, step))
                for span in reversed(spans[max(0, ended - _LOOK_BACK) : ended])
            )
            return list(islice(((span, checkpoint) for span, checkpoint in found if checkpoint), most))[::-1]

        volume, arc = contents.volume_at(chapter), contents.arc_at(chapter)
        plans = [
            contents.history.latest(GLOBAL, "foundation"),
            contents.history.latest(volume.scope, "volume_plan") if volume else None,
            contents.history.latest(arc.scope, "outline") if arc else None,
        ]
        reviews = done(contents.arcs, "review", 1)
        recent = contents.versions_read(range(max(1, chapter - _CHAPTERS), chapter))
        return cls(
            plans=[plan for plan in plans if plan],
            summaries=done(contents.volumes, "volume_summary", _VOLUMES) + done(contents.arcs, "arc_summary", _ARCS),
            review=reviews[0][1] if reviews else None,
            facts=[version.facts_file for _, version in recent],
        )

    @property
    def files(self) -> list[str]:
        stored = (*self.plans, *(summary for _, summary in self.summaries), self.review, *self.facts)
        return [file.artifact for file in stored if file]
