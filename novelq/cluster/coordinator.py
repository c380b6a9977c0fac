"""The coordinator: each turn is one transaction on a book, and then, outside it, the messages that follow from it."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from celery import Celery

from novelq.cluster import canvas, logs
from novelq.cluster.board import Board, Ticket
from novelq.flow import operations
from novelq.flow.gate import Dispatch, Room, release
from novelq.flow.guard import Holdup
from novelq.flow.record import record
from novelq.store.book import Book
from novelq.store.library import Library
from novelq.store.records import Checkpoint, Driver, Event
from novelq.story.values import without_prose

_RESEND_SECONDS = 0.5

log = logging.getLogger(__name__)


class Recorded(NamedTuple):
    following: Ticket | None = None
    trouble: str | None = None  # fit for Flower


class Coordinator:
    def __init__(self, app: Celery, board: Board, library: Library, driver: Driver) -> None:
        self.board = board
        self.library = library
        self.stopped = False
        self.room = Room()  # the sweep keeps it up to date
        self._app = app
        self._driver = driver
        self._books: dict[str, Book] = {}
        self._commit_due: dict[str, float] = {}  # for books whose commit task is on its way
        self._opening = threading.Lock()

    def book(self, name: str) -> Book:
        with self._opening:
            if name not in self._books:
                self._books[name] = self.library.open(name)
            return self._books[name]

    def forget(self, name: str) -> None:
        with self._opening:
            self._books.pop(name, None)

    def record(self, ticket: Ticket, following: str | None = None) -> Recorded:
        """Record an answer. If that readies the step labelled `following`, its ticket is returned and not sent."""
        if not (answer := self.board.answer(ticket)):
            return Recorded()
        book, ends = self.book(ticket.book), []
        dispatch = self._transact(book, lambda: ends.append(record(book, ticket.attempt, answer, time.time())))
        if book.spec.id == ticket.book_id:
            self.board.close(ticket, "recorded")
        trouble = _report(book.name, ends[0], dispatch.stuck if dispatch else []) if ends and ends[0] else None
        return Recorded(self._send(book, dispatch, following), trouble)

    def commit(self, name: str) -> None:
        book = self.book(name)
        before = book.contents.history.seq

        def change() -> None:
            self._commit_due.pop(name, None)
            operations.commit(book, time.time())

        self.advance(name, change)
        for commit in [line for line in book.contents.history.checkpoints[before:] if line.step == "commit"][:1]:
            log.info("Committed.", extra=logs.about(name, f"{commit.scope}/commit", commit.key))

    def advance(self, name: str, change: Callable[[], None] = lambda: None) -> Dispatch | None:
        """Make a change, and start whatever is then ready. Returns None for a book that isn't this driver's."""
        book = self.book(name)
        dispatch = self._transact(book, change)
        self._send(book, dispatch, None)
        return dispatch

    def _transact(self, book: Book, change: Callable[[], None]) -> Dispatch | None:
        with book.transaction():
            if not self.stopped:
                change()
            ours = book.run.driver == self._driver and book.is_at_home and not self.stopped
            return release(book, time.time(), self.room) if ours else None

    def _send(self, book: Book, dispatch: Dispatch | None, following: str | None) -> Ticket | None:
        if not dispatch:
            return None
        if dispatch.commit and time.monotonic() > self._commit_due.get(book.name, 0):
            self._commit_due[book.name] = time.monotonic() + _RESEND_SECONDS
            canvas.send_commit(self._app, book.name, dispatch.commit)
        for attempt in dispatch.withdrawn:
            self.board.close(Ticket(book.name, book.spec.id, attempt), "withdrawn")
        kept = None
        for event, brief in dispatch.sent:
            ticket = Ticket(book.name, book.spec.id, event.attempt or "")
            if not self.board.post(ticket, brief):
                continue
            if brief.label == following:
                kept = ticket
            else:
                canvas.send_chain(self._app, ticket, event.scope, event.step)
        return kept


def _report(book: str, end: Checkpoint | Event, stuck: list[Holdup]) -> str | None:
    """Log how an attempt ended. Returns what went wrong, if anything did."""
    trouble = next((f"{end.scope} is stuck: {holdup.reason}" for holdup in stuck if holdup.scope == end.scope), None)
    if not trouble and isinstance(end, Event) and end.kind not in ("dropped", "withdrawn", "cut"):
        trouble = f"{end.kind}: {end.reason}"
    trouble = trouble and without_prose(trouble)
    about = logs.about(book, f"{end.scope}/{end.step}", end.key)
    log.log(logging.WARNING if trouble else logging.INFO, "%s.", trouble or "Recorded", extra=about)
    return trouble
