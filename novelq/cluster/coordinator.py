"""The coordinator: each turn is one transaction on a book, and then, outside it, the messages that follow from it."""

import threading
import time
from collections.abc import Callable

from celery import Celery

from novelq.cluster import canvas
from novelq.cluster.board import Board, Ticket
from novelq.flow import operations
from novelq.flow.gate import Dispatch, release
from novelq.flow.record import record
from novelq.store.book import Book
from novelq.store.library import Library
from novelq.store.records import Driver


class Coordinator:
    def __init__(self, app: Celery, board: Board, library: Library, driver: Driver) -> None:
        self.board = board
        self.library = library
        self.stopped = False
        self._app = app
        self._driver = driver
        self._books: dict[str, Book] = {}
        self._opening = threading.Lock()

    def book(self, name: str) -> Book:
        with self._opening:
            if name not in self._books:
                self._books[name] = self.library.open(name)
            return self._books[name]

    def forget(self, name: str) -> None:
        with self._opening:
            self._books.pop(name, None)

    def record(self, ticket: Ticket, following: str | None = None) -> Ticket | None:
        """Record an answer. If that readies the step labelled `following`, its ticket is returned and not sent."""
        if not (answer := self.board.answer(ticket)):
            return None
        book = self.book(ticket.book)
        dispatch = self._transact(book, lambda: record(book, ticket.attempt, answer, time.time()))
        if book.spec.id == ticket.book_id:
            self.board.close(ticket, "recorded")
        return self._send(book, dispatch, following)

    def commit(self, name: str) -> None:
        book = self.book(name)
        self.advance(name, lambda: operations.commit(book, time.time()))

    def advance(self, name: str, change: Callable[[], None] = lambda: None) -> bool:
        """Make a change, and start whatever is then ready. Returns whether the book has anything left to wait for."""
        book = self.book(name)
        dispatch = self._transact(book, change)
        self._send(book, dispatch, None)
        return bool(dispatch and not dispatch.idle)

    def _transact(self, book: Book, change: Callable[[], None]) -> Dispatch | None:
        with book.transaction():
            if not self.stopped:
                change()
            ours = book.run.driver == self._driver and book.is_at_home and not self.stopped
            return release(book, time.time()) if ours else None

    def _send(self, book: Book, dispatch: Dispatch | None, following: str | None) -> Ticket | None:
        if not dispatch:
            return None
        if dispatch.commit:
            canvas.send_commit(self._app, book.name, book.contents.committed + 1)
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
