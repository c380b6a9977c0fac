"""Who is at work, what the books want of them, and so how much each book may have."""

import math
import os
import socket
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TypeVar, cast

from pydantic import ValidationError
from redis import Redis, RedisError

from novelq import VERSION
from novelq.flow.gate import Room
from novelq.story.shape import ROLES, Role
from novelq.story.values import Value

V = TypeVar("V", bound=Value)

_WORKERS = "novelq:workers"
_DEMANDS = "novelq:demands"
_BEAT_SECONDS = 0.5
_ABSENT_SECONDS = 3
_QUEUED = 0.25  # of a pool's slots: enough that a freed slot finds work, and no more


class Worker(Value):
    pool: str
    host: str
    pid: int
    slots: int
    version: str
    providers: list[str]  # that it has a key for


class _Demands(Value):
    books: list[dict[Role, int]]


class Roster:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._left = threading.Event()
        self._name = f"{socket.gethostname()}:{os.getpid()}"

    def attend(self, pool: str, slots: int, providers: list[str]) -> None:
        """Stay on the roster until `leave`."""
        me = Worker(
            pool=pool, host=socket.gethostname(), pid=os.getpid(), slots=slots, version=VERSION, providers=providers
        )
        while not self._left.is_set():
            with suppress(RedisError):
                self._post(_WORKERS, me)
            self._left.wait(_BEAT_SECONDS)

    def leave(self) -> None:
        self._left.set()

    def workers(self) -> list[Worker]:
        return self._current(_WORKERS, Worker)

    def room(self, demands: Sequence[Mapping[Role, int]], *, settled: bool) -> Room:
        """Share the pools among this coordinator's books and the others'."""
        self._post(_DEMANDS, _Demands(books=[dict(demand) for demand in demands]))
        books = [book for theirs in self._current(_DEMANDS, _Demands) for book in theirs.books]
        everyone = self.workers()
        workers = [worker for worker in everyone if worker.version == VERSION]
        slots = {role: sum(worker.slots for worker in workers if worker.pool == role) for role in ROLES}
        return Room(
            calls={role: fair_share(slots[role], [book.get(role, 0) for book in books]) for role in ROLES},
            unserved={role for role in ROLES if not slots[role]} if settled else None,
            of_version=f" of novelq {VERSION}" if workers != everyone else "",
        )

    def _post(self, key: str, value: Value) -> None:
        with self._redis.pipeline() as pipeline:
            pipeline.hset(key, self._name, b"%f %b" % (self._now(), value.to_bytes()))
            pipeline.expire(key, 3600)
            pipeline.execute()

    def _current(self, key: str, kind: type[V]) -> list[V]:
        now, values = self._now(), []
        for name, entry in cast(dict[bytes, bytes], self._redis.hgetall(key)).items():
            at, _, value = entry.partition(b" ")
            if now - float(at) > _ABSENT_SECONDS:
                self._redis.hdel(key, name)
            else:
                with suppress(ValidationError):  # a version that is too different to read
                    values.append(kind.model_validate_json(value))
        return values

    def _now(self) -> float:
        """By Redis's clock, since machines differ."""
        seconds, microseconds = self._redis.time()
        return seconds + microseconds / 1e6


def fair_share(slots: int, demands: Sequence[int]) -> int:
    """The most calls that a book may have out. A book that wants fewer gets them all, and the rest share alike."""
    left, wanting = slots * (1 + _QUEUED), sorted(filter(None, demands))
    while len(wanting) > 1 and wanting[0] * len(wanting) <= left:
        left -= wanting.pop(0)
    return max(1, math.ceil(left / max(1, len(wanting))))
