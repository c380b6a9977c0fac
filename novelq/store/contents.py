"""What a book holds so far, as the router and the steps see it. It only reads, and only checkpointed things."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeVar, cast

from novelq.store.artifacts import Artifacts
from novelq.store.folds import Folds
from novelq.store.history import History, extended
from novelq.store.records import Spec
from novelq.store.search import Search
from novelq.store.skeleton import Skeleton
from novelq.store.version import Version
from novelq.story.ledgers import Ledgers
from novelq.story.plans import Entry
from novelq.story.shape import chapter_scope
from novelq.story.style import Style

T = TypeVar("T")


class Contents(Skeleton):
    def __init__(self, spec: Spec, history: History, artifacts: Artifacts) -> None:
        super().__init__(spec, history, artifacts)
        self._folds = Folds(artifacts.root, history, self.versions_read)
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

    def entry(self, chapter: int) -> Entry | None:
        """A chapter that came from a manuscript has no outline, so what it tells stands in for one."""
        if not (1 <= chapter <= self.history.imported and (version := self.version(chapter))):
            return self.outlined(chapter)
        if not version.read:
            return Entry.unplanned(chapter, title=version.title)
        facts, threads = version.facts, [thread.name for thread in version.facts.threads]
        return Entry.unplanned(
            chapter, title=self.title_of(chapter), events=[facts.summary], cast=facts.present, threads=threads
        )

    def title_of(self, chapter: int) -> str:
        if chapter <= self.committed and (title := self.history.commits[chapter - 1].title) is not None:
            return title
        version = self.version(chapter)
        if version and version.is_authors:
            return version.title or ""
        entry = self.outlined(chapter)
        return entry.title if entry else ""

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
        """The fold of the chapters before this one."""
        return self._folds.before(chapter, self.foundation.cast if self.is_founded else ())

    def _follow_trail(self, scope: str, as_of: int) -> Version | None:
        version = standing = None
        for checkpoint in (checkpoint for checkpoint in self.history.trail(scope) if checkpoint.seq <= as_of):
            writers = frozenset(checkpoint.writers or ())
            if checkpoint.step in ("draft", "own"):
                version = Version(self.artifacts, checkpoint, None, writers=writers)
            elif checkpoint.step == "commit":
                mark = version.mark if version else checkpoint.key
                version = standing = Version(self.artifacts, checkpoint, checkpoint, writers=writers, mark=mark)
            elif checkpoint.step == "abandon":
                version = standing
            elif version:
                version = version.after(checkpoint)
        return version
