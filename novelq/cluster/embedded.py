"""The same tasks and canvas in one process, on Celery's memory transport and an in-process Redis. It opens no port."""

import logging
import threading
import time
from contextlib import suppress

from celery import signals
from fakeredis import FakeRedis, FakeServer

from novelq.cluster import canvas, tasks
from novelq.cluster.board import Board, Ticket
from novelq.cluster.caller import Caller
from novelq.cluster.coordinator import Coordinator
from novelq.cluster.recovery import Recovery
from novelq.cluster.throttle import Throttle
from novelq.errors import NovelqError
from novelq.flow import operations
from novelq.flow.purse import purse_of
from novelq.flow.record import record
from novelq.llm.models import Models
from novelq.settings import Settings
from novelq.store.library import Library

_SPARE_SLOTS = 4  # for the work on arcs and volumes, beside a window of chapters
_TEND_SECONDS = 0.2


class EmbeddedRun:
    """One book's pools."""

    workers_can_die = False  # a lease lapses here only because the whole process was starved or asleep

    def __init__(self, library: Library, name: str, models: Models, settings: Settings) -> None:
        self._name = name
        self._failures: list[BaseException] = []
        self._tended = 0.0
        self._app = canvas.make_app("memory://")
        self._app.conf.update(
            broker_transport_options={"polling_interval": 0.02},
            worker_prefetch_multiplier=0,
            worker_enable_remote_control=False,
        )
        self._board = Board(FakeRedis(server=FakeServer()))
        self._coordinator = Coordinator(self._app, self._board, library, "embedded")
        self._recovery = Recovery(self._coordinator, self._coordinator.book(name), self)
        tasks.serve_books(self._app, self._coordinator)
        tasks.serve_models(self._app, Caller(self._board, models, Throttle(self._board.redis, settings)))

    def start(self, window: int) -> None:
        for library in ("celery", "kombu", "novelq"):  # a failure is raised by `tend`, and said once
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)
        signals.task_failure.connect(self._on_failure)
        self._app.finalize()
        for pool in canvas.POOLS:
            ready = threading.Event()
            worker = self._app.WorkController(
                hostname=f"{pool}@embedded",
                queues=[pool],
                concurrency=1 if pool == canvas.COORDINATOR else window + _SPARE_SLOTS,
                without_mingle=True,
                without_gossip=True,
                without_heartbeat=True,
                ready_callback=lambda _, ready=ready: ready.set(),
            )
            threading.Thread(target=worker.start, name=pool, daemon=True).start()
            if not ready.wait(60):  # the app has one selection of queues, which the next pool changes
                raise NovelqError(f"The {pool} pool did not start.")

    def tend(self) -> None:
        """Call often. It does what the sweep does for the pools, and raises what has gone wrong since the last call.

        After an OSError it may be called again: the answers that could not be recorded are still held.
        """
        if self._failures:
            raise self._failures.pop(0)
        if time.monotonic() - self._tended >= _TEND_SECONDS:
            self._tended = time.monotonic()
            self._recovery.run()
            self._coordinator.advance(self._name)

    def is_queued(self, attempt: str) -> bool:
        return True  # the memory transport loses nothing

    def is_settled(self) -> bool:
        return True

    def stop(self) -> None:
        """Record the answers that have come, keep the text in flight, and close the rest. The process then ends."""
        book = self._coordinator.book(self._name)
        with suppress(NovelqError, OSError), book.transaction():
            self._coordinator.stopped = True
            sightings = self._board.sightings(book.name, book.spec.id)
            for attempt in sightings:
                if answer := self._board.answer(Ticket(book.name, book.spec.id, attempt)):
                    record(book, attempt, answer, time.time())
            self._recovery.save(sightings)
            operations.interrupt(book)
            with purse_of(book, time.time()):  # which gives back its share of the day's budget
                pass

    def _on_failure(self, exception: BaseException, **_: object) -> None:
        if not isinstance(exception, tasks.Setback):
            self._failures.append(exception)
