"""A book's plans as they stand: the author's word, the foundation, and its volumes, arcs and outlines."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import TypeVar

from novelq.store.artifacts import Artifacts
from novelq.store.history import History
from novelq.store.records import Guidance, Layout, Spec
from novelq.story.intentions import Intentions
from novelq.story.language import Language
from novelq.story.notes import Notes
from novelq.story.plans import Entry, Foundation, Outline, Part, VolumePlan
from novelq.story.shape import GLOBAL, Span, lay_out
from novelq.story.values import Value

V = TypeVar("V", bound=Value)

_NO_NOTES = Notes(sources=[])


class Skeleton:
    def __init__(self, spec: Spec, history: History, artifacts: Artifacts) -> None:
        self.spec = spec
        self.language = Language(spec.language)
        self.history = history
        self.artifacts = artifacts
        self._volumes: list[Span] = []
        self._arcs: list[Span] = []
        self._spans: dict[str, Span] = {}
        self._intentions: list[Intentions] = []  # after each arc's outline
        self._done_before: dict[str, int] = {}  # by step: the place of the first volume or arc that lacks it
        self._laid_out_after = -1

    def has(self, scope: str, step: str) -> bool:
        return self.history.latest(scope, step) is not None

    def find(self, scope: str, step: str, kind: type[V]) -> V | None:
        checkpoint = self.history.latest(scope, step)
        return self.artifacts.value(checkpoint, kind) if checkpoint else None

    def get(self, scope: str, step: str, kind: type[V]) -> V:
        value = self.find(scope, step, kind)
        assert value, f"a step asked for {scope}/{step}, which the router had not waited for"
        return value

    @property
    def foundation(self) -> Foundation:
        return self.get(GLOBAL, "foundation", Foundation)

    @property
    def guidance(self) -> Guidance:
        return self.find(GLOBAL, "rules", Guidance) or Guidance(words=self.spec.words, own_length=self.spec.own_length)

    @property
    def is_founded(self) -> bool:
        return self.has(GLOBAL, "foundation")

    @property
    def title(self) -> str | None:
        return self.foundation.title if self.is_founded else self.layout.title or None

    @property
    def notes(self) -> Notes:
        return self.find(GLOBAL, "notes", Notes) or _NO_NOTES

    @property
    def premise(self) -> str:
        """All that the author has said of the book as a whole."""
        parts = [self.spec.premise] * (not self.notes.has_premise) + [source.general for source in self.notes.sources]
        return "\n\n".join(filter(None, parts))

    def words(self, chapter: int) -> int:
        written = self.notes.written(chapter)
        return (written and written.words) or self.guidance.words

    @property
    def layout(self) -> Layout:
        return self.find(GLOBAL, "layout", Layout) or Layout(volumes=[], arcs={}, chapters=self.spec.chapters)

    @property
    def volumes(self) -> Sequence[Span]:
        if self._laid_out_after != self.history.reshaped:
            parts = self.layout.volumes
            if not self._is_laid_out_since(GLOBAL, "foundation"):
                parts = parts[: self.layout.imported] + (self.foundation.volumes if self.is_founded else [])
            self._volumes, self._arcs, self._intentions = lay_out(parts, 1, "volume:"), [], []
            self._spans = {volume.scope: volume for volume in self._volumes}
            self._done_before, self._laid_out_after = {}, self.history.reshaped
        return self._volumes

    @property
    def chapters(self) -> int:
        """The length of the book, or 0 until the architect has sized it."""
        volumes = self.volumes
        return (not self.is_founded and self.layout.chapters) or (volumes[-1].last if volumes else 0)

    @property
    def arcs(self) -> Sequence[Span]:
        """The arcs of the volumes that have been planned."""
        volumes = self.volumes
        while volume := _span_at(volumes, self._arcs[-1].last + 1 if self._arcs else 1):
            if not (parts := self._arc_parts(volume)):
                break
            arcs = lay_out(parts, volume.first, volume.scope.replace("volume:", "arc:v") + "a")
            self._arcs += arcs
            self._spans |= {arc.scope: arc for arc in arcs}
        return self._arcs

    def _arc_parts(self, volume: Span) -> list[Part]:
        layout, plan = self.layout, self.find(volume.scope, "volume_plan", VolumePlan)
        imported = volume in self._volumes[: layout.imported]
        if volume.scope in layout.arcs and (imported or self._is_laid_out_since(volume.scope, "volume_plan")):
            return layout.arcs[volume.scope]
        return plan.arcs if plan else []

    def _is_laid_out_since(self, scope: str, step: str) -> bool:
        layout, plan = self.history.latest(GLOBAL, "layout"), self.history.latest(scope, step)
        return bool(layout and plan and layout.seq > plan.seq)

    def volume_at(self, chapter: int) -> Span | None:
        return _span_at(self.volumes, chapter)

    def arc_at(self, chapter: int) -> Span | None:
        return _span_at(self.arcs, chapter)

    def arcs_of(self, volume: Span) -> list[Span]:
        start, end = (
            bisect_left(self.arcs, edge, key=lambda arc: arc.first) for edge in (volume.first, volume.last + 1)
        )
        return list(self.arcs[start:end])

    def lacking(self, step: str, last: int) -> Iterator[Span]:
        """The volumes or arcs, ending by this chapter, that lack the step. An imported one needs only a summary."""
        spans = self.volumes if step.startswith("volume") else self.arcs
        for index in range(self._done_before.get(step, 0), bisect_right(spans, last, key=lambda span: span.last)):
            span = spans[index]
            if not (self.has(span.scope, step) or (span.last <= self.history.imported and "summary" not in step)):
                yield span
            elif self._done_before.get(step, 0) == index:
                self._done_before[step] = index + 1

    def span(self, scope: str) -> Span:
        self.arcs  # noqa: B018 - which lays out whatever has been planned since
        return self._spans[scope]

    def outdated_summaries(self) -> list[Span]:
        """The arcs and volumes whose summaries are older than a change to what they sum up."""
        outdated = {}
        for chapter, seq in self.history.rewrites.changed.items():
            for span, step in ((self.arc_at(chapter), "arc_summary"), (self.volume_at(chapter), "volume_summary")):
                if span and (summary := self.history.latest(span.scope, step)):
                    if summary.seq < seq:
                        outdated[span.scope] = span
                    seq = max(seq, summary.seq)
        return list(outdated.values())

    def outline_at(self, chapter: int) -> Outline | None:
        arc = self.arc_at(chapter)
        return self.find(arc.scope, "outline", Outline) if arc else None

    def outlined(self, chapter: int) -> Entry | None:
        """The chapter's entry in its arc's outline, if it has one that still counts."""
        arc = self.arc_at(chapter)
        outline = self.history.latest(arc.scope, "outline") if arc else None
        if not outline or outline.seq < self.history.void.get(chapter, 0):
            return None
        return next((one for one in self.artifacts.value(outline, Outline).chapters if one.number == chapter), None)

    def intentions(self, chapter: int) -> Intentions:
        """As of the outline that holds this chapter, or the last before it."""
        arcs = self.arcs
        first = Intentions.of(self.foundation.secrets if self.is_founded else [])
        for arc in arcs[len(self._intentions) :]:
            before, outline = self._intentions[-1] if self._intentions else first, self.outline_at(arc.first)
            if not outline and arc.last > self.history.imported:
                break
            self._intentions.append(before.after(outline) if outline else before)
        count = min(len(self._intentions), bisect_left(arcs, chapter, key=lambda arc: arc.last) + 1)
        return self._intentions[count - 1] if count else first


def _span_at(spans: Sequence[Span], chapter: int) -> Span | None:
    index = bisect_left(spans, chapter, key=lambda span: span.last)
    return spans[index] if chapter >= 1 and index < len(spans) else None
