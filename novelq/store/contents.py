"""What a book holds so far, as the router and the steps see it. It only reads, and only checkpointed things."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar, cast

from novelq.store.artifacts import Artifacts
from novelq.store.history import History, extended
from novelq.store.records import Guidance, Spec
from novelq.store.search import Search
from novelq.store.version import Version
from novelq.story.intentions import Intentions
from novelq.story.language import Language
from novelq.story.ledgers import Ledgers
from novelq.story.plans import Entry, Foundation, Outline, VolumePlan
from novelq.story.shape import GLOBAL, Span, chapter_scope, lay_out
from novelq.story.style import Style
from novelq.story.values import Value

V = TypeVar("V", bound=Value)
T = TypeVar("T")

_FOLDS = 4  # that are kept, so that a rewrite needn't fold the book from its start
_FOLD_EVERY = 24  # chapters


class Contents:
    def __init__(self, spec: Spec, history: History, artifacts: Artifacts) -> None:
        self.spec = spec
        self.language = Language(spec.language)
        self.history = history
        self.artifacts = artifacts
        self._volumes: list[Span] = []
        self._arcs: list[Span] = []
        self._laid_out_after = 0
        self._folds: dict[int, tuple[str, Ledgers]] = {}  # by the last chapter in each, with the past that it had
        self._intentions: list[Intentions] = []  # after each arc's outline
        self._version = lru_cache(maxsize=256)(self._follow_trail)
        self._style = lru_cache(maxsize=32)(lambda text: Style.of(text, self.language))
        self._remembered: Callable[[str], list[object]] = lru_cache(maxsize=160)(lambda _key: [])
        self.search = Search(artifacts.root, history, self.version)

    @property
    def committed(self) -> int:
        return len(self.history.commits)

    @property
    def length_wanted(self) -> int:
        """What the committed chapters should come to."""
        count, length = self.history.retargeted
        return length + (self.committed - count) * self.spec.words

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
    def volumes(self) -> Sequence[Span]:
        if self._laid_out_after != self.history.last_retake:
            self._volumes, self._arcs, self._intentions = [], [], []
            self._laid_out_after = self.history.last_retake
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

    def entry(self, chapter: int) -> Entry | None:
        outline = self.outline_at(chapter)
        return outline.chapters[chapter - outline.chapters[0].number] if outline else None

    def version(self, chapter: int) -> Version | None:
        """The chapter as other chapters know it: as committed, or else as far as it has come."""
        if 1 <= chapter <= self.committed:
            return self._version(chapter_scope(chapter), self.history.commits[chapter - 1].seq)
        return self.working(chapter)

    def standing(self, chapter: int) -> Version | None:
        """The chapter as committed, if it is."""
        return self.version(chapter) if chapter <= self.committed else None

    def working(self, chapter: int) -> Version | None:
        """The chapter as far as it has come, also while it is being rewritten."""
        trail = self.history.trail(chapter_scope(chapter))
        return self._version(chapter_scope(chapter), trail[-1].seq) if trail else None

    def committed_at(self, chapter: int, seq: int) -> Version | None:
        """The chapter as the book had it at that line of the log."""
        trail = self.history.trail(chapter_scope(chapter))
        commits = [line.seq for line in trail if line.step == "commit" and line.seq <= seq]
        return self._version(chapter_scope(chapter), commits[-1]) if commits else None

    def versions_read(self, chapters: range) -> Iterator[tuple[int, Version]]:
        """Those of the chapters whose facts have been read, committed or not."""
        return ((chapter, version) for chapter in chapters if (version := self.version(chapter)) and version.read)

    def style(self, version: Version) -> Style:
        return self._style(version.text)

    def remembered(self, key: str, work_out: Callable[[], T]) -> T:
        """For what is slow to work out, and the same whenever its key is."""
        if not (slot := self._remembered(key)):
            slot.append(work_out())
        return cast(T, slot[0])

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
        settled, pasts = min(self.committed, chapter - 1), self.history.pasts
        folds = {last: fold for last, fold in self._folds.items() if fold[0] == pasts[last]}
        done = max((last for last in folds if last <= settled), default=0)
        ledgers = folds[done][1] if done else Ledgers(self.foundation.cast)
        while done < settled:
            last = min(settled, (done // _FOLD_EVERY + 1) * _FOLD_EVERY)
            done, ledgers = last, self._fold(ledgers, range(done + 1, last + 1))
            folds[done] = (pasts[done], ledgers)
        milestones = sorted(last for last in folds if last % _FOLD_EVERY == 0)[-_FOLDS:]
        self._folds = {last: folds[last] for last in (*milestones, settled, self.committed) if last in folds}
        return self._fold(ledgers, range(settled + 1, chapter))

    def intentions(self, chapter: int) -> Intentions:
        """As of the outline that holds this chapter, or the last before it."""
        arcs = self.arcs
        first = Intentions.of(self.foundation.secrets)
        for arc in arcs[len(self._intentions) :]:
            if not (outline := self.find(arc.scope, "outline", Outline)):
                break
            self._intentions.append((self._intentions[-1] if self._intentions else first).after(outline))
        count = min(len(self._intentions), bisect_left(arcs, chapter, key=lambda arc: arc.last) + 1)
        return self._intentions[count - 1] if count else first

    def _fold(self, ledgers: Ledgers, chapters: range) -> Ledgers:
        return ledgers.after((chapter, version.facts) for chapter, version in self.versions_read(chapters))

    def _follow_trail(self, scope: str, as_of: int) -> Version | None:
        version = standing = None
        for checkpoint in (checkpoint for checkpoint in self.history.trail(scope) if checkpoint.seq <= as_of):
            writers = frozenset(checkpoint.writers or ())
            if checkpoint.step == "draft":
                version = Version(self.artifacts, checkpoint, None, writers=writers)
            elif checkpoint.step == "commit":
                mark = version.mark if version else checkpoint.key
                version = standing = Version(self.artifacts, checkpoint, checkpoint, writers=writers, mark=mark)
            elif checkpoint.step == "abandon":
                version = standing
            elif version:
                version = version.after(checkpoint)
        return version


def _span_at(spans: Sequence[Span], chapter: int) -> Span | None:
    index = bisect_left(spans, chapter, key=lambda span: span.last)
    return spans[index] if chapter >= 1 and index < len(spans) else None
