"""The ledgers at any chapter, without going through the book again: those made lately are kept, and one is on disk."""

import secrets
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from novelq.store import files
from novelq.store.history import History, extended
from novelq.store.version import Version
from novelq.story.ledgers import Ledgers
from novelq.story.plans import Lead
from novelq.story.values import digest

SNAPSHOT = "meta/ledgers-1.json"
_EDITION = 2  # of the fold. A snapshot that another made is not believed.
_KEPT = 24
_MILESTONE, _MILESTONES = 24, 3  # chapters, and how many are kept, so that a rewrite needn't start from chapter 1
_SAVED_EVERY = 48  # chapters


class Folds:
    """Each is known by the running hash of the facts in it, so one made on drafts serves once they are committed."""

    def __init__(self, root: Path, history: History, read: Callable[[range], Iterator[tuple[int, Version]]]) -> None:
        self._path = root / SNAPSHOT
        self._history = history
        self._read = read
        self._saved_at = 0
        self._leads: Sequence[Lead] = ()
        self._kept: OrderedDict[str, Ledgers] = OrderedDict()
        self._milestones: dict[str, Ledgers] = {}

    def before(self, chapter: int, leads: Sequence[Lead]) -> Ledgers:
        if leads != self._leads:
            self._leads, self._kept, self._milestones = leads, OrderedDict(), {}
        settled = min(len(self._history.commits), chapter - 1)
        drafts = list(self._read(range(settled + 1, chapter)))
        keys, last = [self._history.pasts[settled]], settled
        for number, version in drafts:
            keys.append(extended(keys[-1], version.facts_digest + ("" if number == last + 1 else f" {number}")))
            last = number
        self._look_back(settled)
        known = next((index for index in range(len(drafts), 0, -1) if keys[index] in self._kept), 0)
        ledgers = self._kept[keys[known]] if known else self._committed(settled)
        return self._keep(keys[-1], ledgers.after((number, version.facts) for number, version in drafts[known:]))

    def _look_back(self, settled: int) -> None:
        """Folds that were made on drafts pass no milestone, so the last ones are made up here.

        The oldest is what is saved, since a backdrop looks back an arc or more and a fold can't be undone.
        """
        pasts, latest = self._history.pasts, settled - settled % _MILESTONE
        if pasts[latest] in self._milestones or latest + _MILESTONE <= len(self._history.commits):
            return
        chapters = range(max(0, latest - _MILESTONE * (_MILESTONES - 1)), latest + 1, _MILESTONE)
        for chapter in chapters:
            self._milestones[pasts[chapter]] = self._committed(chapter)
        self._milestones = {pasts[chapter]: self._milestones[pasts[chapter]] for chapter in chapters}
        if not 0 <= chapters[0] - self._saved_at < _SAVED_EVERY:
            self._save(chapters[0], self._milestones[pasts[chapters[0]]])

    def _committed(self, last: int) -> Ledgers:
        pasts = self._history.pasts
        near = range(last, max(0, last - _MILESTONE * _MILESTONES), -1)
        done = next((n for n in near if pasts[n] in self._kept or pasts[n] in self._milestones), 0)
        done, ledgers = (
            (done, self._kept.get(pasts[done]) or self._milestones[pasts[done]]) if done else self._saved(last)
        )
        return self._keep(
            pasts[last], ledgers.after((n, version.facts) for n, version in self._read(range(done + 1, last + 1)))
        )

    def _keep(self, key: str, ledgers: Ledgers) -> Ledgers:
        self._kept[key] = ledgers
        self._kept.move_to_end(key)
        if len(self._kept) > _KEPT:
            self._kept.popitem(last=False)
        return ledgers

    def _seal(self, chapter: int, content: bytes) -> bytes:
        """It holds only if the snapshot is whole, and is of this book's facts and leads as they now stand."""
        return digest(f"{_EDITION} {self._history.pasts[chapter]} {self._leads} {digest(content)}").encode()

    def _save(self, chapter: int, ledgers: Ledgers) -> None:
        """A reader may do this, without the book's lock."""
        self._saved_at = chapter
        content, aside = _form().dump_json(ledgers), self._path.with_name(f".{secrets.token_hex(4)}.tmp")
        with suppress(OSError):
            try:
                aside.write_bytes(b"%d %s\n%s" % (chapter, self._seal(chapter, content), content))
                aside.replace(self._path)
            finally:
                aside.unlink(missing_ok=True)

    def _saved(self, last: int) -> tuple[int, Ledgers]:
        with suppress(OSError, ValueError):
            head, _, content = (files.read(self._path) or b"").partition(b"\n")
            chapter, seal = head.split()
            if 0 < int(chapter) <= last and seal == self._seal(int(chapter), content):
                ledgers, self._saved_at = _form().validate_json(content), int(chapter)
                return self._saved_at, ledgers
        return 0, Ledgers.of(self._leads)


@cache
def _form() -> TypeAdapter[Ledgers]:
    return TypeAdapter(Ledgers)
