"""A provider's limits, shared by the whole fleet. The rules are in scripts/enter.lua and scripts/leave.lua."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import cast

from redis import Redis, RedisError

from novelq.cluster.board import LEASE_SECONDS, RENEW_SECONDS, load_script
from novelq.llm.calls import Answer
from novelq.llm.transcript import Transcript
from novelq.settings import Settings

_LONGEST_HOLD = 5  # seconds of a pause that a call sits out in its slot. After a longer one, the book asks again.
_USUAL_PAUSE = 1  # seconds, for a refusal that names none


class _Line:
    """One of a worker's threads asks at a time, and the book that has gone longest without a turn is next."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[str] = []
        self._last_turn: defaultdict[str, float] = defaultdict(float)
        self._taken = False

    @contextmanager
    def turn(self, book: str, transcript: Transcript) -> Iterator[None]:
        def is_next() -> bool:
            return not self._taken and book == min(self._waiting, key=self._last_turn.__getitem__)

        with self._changed:
            self._waiting.append(book)
            while not (mine := self._changed.wait_for(is_next, RENEW_SECONDS)) and not transcript.ending:
                pass
            self._waiting.remove(book)
            if mine:
                self._taken, self._last_turn[book] = True, time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                self._taken = self._taken and not mine
                self._changed.notify_all()


class Throttle:
    def __init__(self, redis: Redis, settings: Settings) -> None:
        self._scripts = {name: load_script(redis, name) for name in ("enter", "stay", "leave")}
        self._most = settings.max_calls or 0
        self._gap = 60_000 / settings.calls_per_minute if settings.calls_per_minute else 0
        self._lines: defaultdict[str, _Line] = defaultdict(_Line)

    def enter(self, account: str, book: str, token: str, transcript: Transcript) -> bool:
        """Wait until the call may be made. Returns False if it has ended instead."""
        with self._lines[account].turn(book, transcript):
            while not transcript.ending:
                try:
                    wait = self._run("enter", account, token, LEASE_SECONDS * 1000, self._most, self._gap) / 1000
                except RedisError:
                    wait = 0.5
                if not wait:
                    return True
                if wait > max(_LONGEST_HOLD, self._gap / 1000):
                    reason = "the provider has asked the fleet to wait"
                    transcript.end(Answer(outcome="waiting", reason=reason, retry_after=wait))
                transcript.ended.wait(wait)
        return False

    def stay(self, account: str, token: str) -> None:
        self._run("stay", account, token, LEASE_SECONDS * 1000)

    def leave(self, account: str, token: str, began: float, answer: Answer) -> None:
        how = "limited" if answer.rate_limited else "answered" if answer.outcome == "answered" else "other"
        took, pause = time.monotonic() - began, answer.retry_after or _USUAL_PAUSE
        with suppress(RedisError):  # then it drops out by itself
            self._run("leave", account, token, round(took * 1000), how, round(pause * 1000))

    def _run(self, script: str, account: str, *arguments: str | float) -> int:
        keys = [f"novelq:limit:{account}", f"novelq:limit:{account}:calls"]
        return cast(int, self._scripts[script](keys=keys, args=arguments))
