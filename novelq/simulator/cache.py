"""The prompt cache: which tokens of a call are read from it, and which are written to it."""

import hashlib
import threading
from collections import Counter
from dataclasses import dataclass

from novelq.simulator.calls import CacheUse, Call
from novelq.story.measures import tokens

FIVE_MINUTES = 300
ONE_HOUR = 3600
_LEAST_TOKENS = 1024
_BLOCKS_LOOKED_BACK = 20


@dataclass(frozen=True, kw_only=True)
class _Prefix:
    digest: bytes
    size: int
    seconds: int


@dataclass(frozen=True, kw_only=True)
class _Entry:
    readable_from: float
    last_used: float
    seconds: int

    def lapsed(self, now: float) -> bool:
        return now >= self.last_used + self.seconds


class PromptCache:
    def __init__(self) -> None:
        self._entries: dict[bytes, _Entry] = {}
        self._next_sweep = 0.0
        self._lock = threading.Lock()

    def use(self, call: Call, *, now: float, begins: float) -> CacheUse:
        """Serve a call that arrives now. What it writes can be read once its response begins."""
        prefixes = _prefixes(call)
        with self._lock:
            self._sweep(now)
            read = 0
            if hit := self._longest_hit(prefixes, now):
                read = hit.size
                self._keep(hit.digest, self._entries[hit.digest].seconds, now, now)
            written: Counter[int] = Counter()
            for prefix in prefixes:
                if prefix.seconds and prefix.size >= _LEAST_TOKENS:
                    written[prefix.seconds] += max(0, prefix.size - read - written.total())
                    self._keep(prefix.digest, prefix.seconds, now, begins)
        return CacheUse(read=read, written=dict(written))

    def _longest_hit(self, prefixes: list[_Prefix], now: float) -> _Prefix | None:
        """An entry is found at a breakpoint, or at one of the blocks shortly before it."""
        for index, prefix in reversed(list(enumerate(prefixes))):
            entry = self._live(prefix.digest, now)
            sought = any(later.seconds for later in prefixes[index : index + _BLOCKS_LOOKED_BACK])
            if sought and entry and entry.readable_from <= now:
                return prefix
        return None

    def _live(self, digest: bytes, now: float) -> _Entry | None:
        entry = self._entries.get(digest)
        return entry if entry and not entry.lapsed(now) else None

    def _keep(self, digest: bytes, seconds: int, now: float, begins: float) -> None:
        earlier = self._live(digest, now)
        readable_from = earlier.readable_from if earlier else begins
        self._entries[digest] = _Entry(readable_from=readable_from, last_used=begins, seconds=seconds)

    def _sweep(self, now: float) -> None:
        if now >= self._next_sweep:
            self._entries = {digest: entry for digest, entry in self._entries.items() if not entry.lapsed(now)}
            self._next_sweep = now + FIVE_MINUTES


def _prefixes(call: Call) -> list[_Prefix]:
    running = hashlib.sha256(f"{call.model}\0{call.settings}".encode())
    size = 0
    prefixes = []
    for block in call.blocks:
        running.update(f"\0{block.role}\0{block.text}".encode())
        size += tokens(block.text)
        prefixes.append(_Prefix(digest=running.digest(), size=size, seconds=block.cache_seconds))
    return prefixes
