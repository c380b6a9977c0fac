"""What a book holds so far, as the router and the steps see it. It only reads, and only checkpointed things."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

from novelq.store.artifacts import Artifacts
from novelq.store.history import History, extended
from novelq.store.records import Spec
from novelq.store.version import Version
from novelq.story.language import Language
from novelq.story.ledgers import Ledgers
from novelq.story.plans import Entry, Foundation, Outline, VolumePlan
from novelq.story.shape import GLOBAL, Span, chapter_scope, lay_out
from novelq.story.values import Value

V = TypeVar("V", bound=Value)


class Contents:
    def __init__(self, spec: Spec, history: History, artifacts: Artifacts) -> None:
        self.spec = spec
        self.language = Language(spec.language)
        self.history = history
        self.artifacts = artifacts
        self._volumes: list[Span] = []
        self._arcs: list[Span] = []
        self._laid_out_after = 0
        self._folded = (0, Ledgers())
        self._version = lru_cache(maxsize=256)(self._follow_trail)

    @property
    def committed(self) -> int:
        return len(self.history.commits)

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
    def volumes(self) -> Sequence[Span]:
        if self._laid_out_after != self.history.last_retake:
            self._volumes, self._arcs, self._laid_out_after = [], [], self.history.last_retake
        if not self._volumes and self.has(GLOBAL, "foundation"):
            self._volumes = lay_out(self.foundation.volumes, 1, "volume:")
        return self._volumes

    @property
    def chapters(self) -> int:
        """The length of the book, or 0 until the architect has sized it."""
        return self.spec.chapters or (self.volumes[-1].last if self.volumes else 0)

    @property
    def arcs(self) -> Sequence[Span]:
        """The arcs of the volumes that have been planned."""
        volumes = self.volumes
        while volume := _span_at(volumes, self._arcs[-1].last + 1 if self._arcs else 1):
            if not (plan := self.find(volume.scope, "volume_plan", VolumePlan)):
                break
            self._arcs += lay_out(plan.arcs, volume.first, volume.scope.replace("volume:", "arc:v") + "a")
        return self._arcs

    def volume_at(self, chapter: int) -> Span | None:
        return _span_at(self.volumes, chapter)

    def arc_at(self, chapter: int) -> Span | None:
        return _span_at(self.arcs, chapter)

    def arcs_of(self, volume: Span) -> list[Span]:
        return [arc for arc in self.arcs if arc.first in volume.chapters]

    def span(self, scope: str) -> Span:
        return next(span for span in (*self.volumes, *self.arcs) if span.scope == scope)

    def outline_at(self, chapter: int) -> Outline | None:
        arc = self.arc_at(chapter)
        return self.find(arc.scope, "outline", Outline) if arc else None

    def entry(self, chapter: int) -> Entry | None:
        outline = self.outline_at(chapter)
        return outline.chapters[chapter - outline.chapters[0].number] if outline else None

    def version(self, chapter: int) -> Version | None:
        trail = self.history.trail(chapter_scope(chapter))
        return self._version(chapter_scope(chapter), trail[-1].seq) if trail else None

    def versions_read(self, chapters: range) -> Iterator[Version]:
        """Those of the chapters whose facts have been read, committed or not."""
        return (version for chapter in chapters if (version := self.version(chapter)) and version.read)

    def past(self, chapter: int) -> str | None:
        """The running hash of the facts before this chapter, or None while any are missing."""
        settled = min(self.committed, chapter - 1)
        past = self.history.pasts[settled]
        for earlier in range(settled + 1, chapter):
            version = self.version(earlier)
            if not version or not version.read:
                return None
            past = extended(past, version.facts_digest)
        return past

    def ledgers(self, chapter: int) -> Ledgers:
        """The fold of the chapters before this one. The committed part of it is kept from call to call."""
        settled = min(self.committed, chapter - 1)
        done, ledgers = self._folded if self._folded[0] <= settled else (0, Ledgers())
        if done < settled:
            ledgers = ledgers.after(version.facts for version in self.versions_read(range(done + 1, settled + 1)))
            self._folded = (settled, ledgers)
        return ledgers.after(version.facts for version in self.versions_read(range(settled + 1, chapter)))

    def _follow_trail(self, scope: str, _as_of: int) -> Version | None:
        version = None
        for checkpoint in self.history.trail(scope):
            if checkpoint.step == "draft":
                version = Version(self.artifacts, checkpoint, None)
            elif checkpoint.step == "facts" and version:
                version = Version(self.artifacts, version.written, checkpoint, reread=version.read is not None)
            elif checkpoint.step in ("revise", "commit"):
                version = Version(self.artifacts, checkpoint, checkpoint)
            elif version and f"{scope}/facts" in (checkpoint.redo or ()):
                version = Version(self.artifacts, version.written, None)
        return version


def _span_at(spans: Sequence[Span], chapter: int) -> Span | None:
    index = bisect_left(spans, chapter, key=lambda span: span.last)
    return spans[index] if chapter >= 1 and index < len(spans) else None
