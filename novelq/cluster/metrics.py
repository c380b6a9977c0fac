"""The Prometheus metrics that Flower lacks, served by the coordinator."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from redis import Redis, RedisError

from novelq.cluster.canvas import POOLS, QUEUED_AT
from novelq.cluster.roster import Roster
from novelq.errors import BadInput, NovelqError
from novelq.flow.status import Status, status_of
from novelq.store.library import Library


def serve(redis: Redis, library: Library, address: str, port: int) -> None:
    registry = CollectorRegistry()
    registry.register(_Fleet(redis, library))
    try:
        start_http_server(port, address, registry)
    except OSError as error:
        raise BadInput(f"Can't serve metrics on {address}:{port}: {error.strerror}.") from None


class _Fleet(Collector):
    def __init__(self, redis: Redis, library: Library) -> None:
        self._redis = redis
        self._library = library
        self._known: dict[str, tuple[object, Status]] = {}  # so that a scrape reads only the books that have changed
        self._scraping = threading.Lock()

    def collect(self) -> Iterator[Metric]:
        pools: list[Metric] = []
        with suppress(RedisError):
            pools = list(self._pools())
        yield from pools
        yield GaugeMetricFamily("novelq_redis_up", "Whether Redis answered.", value=bool(pools))
        with self._scraping:
            books = list(self._books())
        yield from books

    def _pools(self) -> Iterator[Metric]:
        length = GaugeMetricFamily("novelq_queue_length", "Tasks that wait for a worker.", labels=["queue"])
        wait = GaugeMetricFamily("novelq_queue_oldest_wait_seconds", "How long the first has waited.", labels=["queue"])
        slots = GaugeMetricFamily("novelq_pool_slots", "Slots of the workers that are up.", labels=["pool"])
        workers, now = Roster(self._redis).workers(), time.time()
        for pool in POOLS:
            length.add_metric([pool], self._redis.llen(pool))
            oldest = self._redis.lindex(pool, -1)
            wait.add_metric([pool], max(0, now - json.loads(oldest)["headers"].get(QUEUED_AT, now)) if oldest else 0)
            slots.add_metric([pool], sum(worker.slots for worker in workers if worker.pool == pool))
        yield from (length, wait, slots)

    def _books(self) -> Iterator[Metric]:
        state = GaugeMetricFamily("novelq_book_state", "1 for the state that a book is in.", labels=["book", "state"])
        stuck = GaugeMetricFamily("novelq_stuck_steps", "Steps that need requeueing.", labels=["book"])
        planned = GaugeMetricFamily("novelq_chapters", "The length of the book.", labels=["book"])
        committed = GaugeMetricFamily("novelq_chapters_committed", "Chapters in the book so far.", labels=["book"])
        tokens = CounterMetricFamily("novelq_tokens", "Input includes both kinds of cached.", labels=["book", "kind"])
        spend = CounterMetricFamily("novelq_spend_usd", "What the priced calls have cost.", labels=["book"])
        for name in self._library.names():
            status = self._status(name)
            state.add_metric([name, status.state if status else "damaged"], 1)
            if status and not status.rehearsal:
                stuck.add_metric([name], len(status.stuck))
                planned.add_metric([name], status.chapters)
                committed.add_metric([name], status.committed)
                spend.add_metric([name], status.usage.cost_usd)
                for kind in ("input", "cache_read", "cache_write", "output"):
                    tokens.add_metric([name, kind], getattr(status.usage, f"{kind}_tokens"))
        yield from (state, stuck, planned, committed, tokens, spend)

    def _status(self, name: str) -> Status | None:
        try:
            stamp, known = self._library.stamp(name), self._known.get(name)
            if not known or known[0] != stamp or known[1].state == "writing":
                book = self._library.open(name)
                known = self._known[name] = (stamp, status_of(book, time.time(), driven=book.is_driven()))
        except (NovelqError, OSError):
            return None
        return known[1]
