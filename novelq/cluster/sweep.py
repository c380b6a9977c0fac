"""The sweep: every second it finds the work that was dropped, and the books that have work to do."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from filelock import BaseFileLock
from kombu.exceptions import OperationalError
from redis import RedisError

from novelq.cluster import canvas
from novelq.cluster.board import LEASE_SECONDS, Ticket
from novelq.cluster.coordinator import Coordinator
from novelq.errors import NovelqError
from novelq.flow.gate import give_up, is_held
from novelq.store.book import Book

_PERIOD_SECONDS = 1

log = logging.getLogger(__name__)


@dataclass
class _Watch:
    """A book that this coordinator drives. Of several coordinators, the one that holds its wheel sweeps it."""

    wheel: BaseFileLock
    book_id: str
    suspects: set[tuple[str, str]] = field(default_factory=set)


class Sweep:
    def __init__(self, coordinator: Coordinator) -> None:
        self._coordinator = coordinator
        self._board = coordinator.board
        self._watches: dict[str, _Watch] = {}
        self._idle: dict[str, object] = {}  # the stamps of the books that had nothing to do
        self._complaints: dict[str, str] = {}
        self._epoch: object = None
        self._last_contact = self._contact_since = 0.0

    def run(self) -> None:
        while True:
            began = time.monotonic()
            try:
                self._sweep()
            except (RedisError, OperationalError, OSError) as error:
                self._epoch = None
                self._complain("The sweep", error)
            else:
                self._complaints.pop("The sweep", None)
            time.sleep(max(0.1, began + _PERIOD_SECONDS - time.monotonic()))

    def _sweep(self) -> None:
        library = self._coordinator.library
        names = library.names()
        for name in set(self._watches) - set(names):
            self._let_go(name)
        self._keep_contact()
        queued = cache(lambda: canvas.queued(self._board.redis))
        for name in names:
            try:
                stamp = library.stamp(name)
                if stamp != self._idle.get(name) and not self._sweep_book(name, queued):
                    self._idle[name] = stamp
                    self._let_go(name)
            except (RedisError, OperationalError):
                raise
            except Exception as error:  # noqa: BLE001 - one book's trouble holds up no other
                self._complain(name, error)
                self._let_go(name)
            else:
                self._complaints.pop(name, None)

    def _sweep_book(self, name: str, queued: Callable[[], str]) -> bool:
        """Returns whether the book needs watching."""
        if self._coordinator.library.driver(name) != "cluster":
            return False
        if name not in self._watches:
            book = self._coordinator.book(name)
            if not (wheel := book.take_wheel()):
                return True
            self._watches[name] = _Watch(wheel, book.spec.id)
        book, watch = self._coordinator.book(name), self._watches[name]
        self._recover(book, watch, queued)
        if watch.book_id != book.spec.id:  # it was deleted, and another made under its name
            self._let_go(name)
            return True
        return self._coordinator.advance(name) or bool(watch.suspects)

    def _recover(self, book: Book, watch: _Watch, queued: Callable[[], str]) -> None:
        # The board first: whatever is on it by then is also in the book, if it is wanted.
        states = self._board.states(book.name, watch.book_id)
        with book.transaction():
            wanted = set(book.attempts.open) if book.spec.id == watch.book_id else set()
            held = is_held(book)
        # Work is briefly between two places, so it must be seen astray twice running.
        before, watch.suspects = watch.suspects, set()
        for attempt in wanted | set(states):
            ticket, state = Ticket(book.name, watch.book_id, attempt), states.get(attempt, "absent")
            if state != "answered" and attempt not in wanted:
                self._board.close(ticket, "withdrawn")
            elif state == "posted" and held:
                if self._board.close(ticket, "dead"):
                    with book.transaction():
                        give_up(book, [attempt], "withdrawn", "the book was paused", called=False)
            elif state == "lapsed":
                self._abandon(book, ticket, called=True)
            elif state != "leased" and not (state == "posted" and attempt in queued()):
                watch.suspects.add((attempt, state))
                if (attempt, state) in before and state == "answered":
                    self._coordinator.record(ticket)
                elif (attempt, state) in before:
                    self._abandon(book, ticket, called=False)

    def _abandon(self, book: Book, ticket: Ticket, *, called: bool) -> None:
        """Close the attempt, so that the gate sends a new one."""
        self._keep_contact()
        if time.monotonic() - self._contact_since >= LEASE_SECONDS and self._board.close(ticket, "dead"):
            reason = "its worker died" if called else "its message was lost"
            log.warning("%s: an attempt is being sent again, since %s.", book.name, reason)
            with book.transaction():
                give_up(book, [ticket.attempt], "lost" if called else "withdrawn", reason, called=called)

    def _keep_contact(self) -> None:
        """After Redis was reset, away or frozen, workers get the time of a lease to put theirs back."""
        epoch, now = self._board.epoch(), time.monotonic()
        if epoch != self._epoch or now - self._last_contact > LEASE_SECONDS - 0.5:
            self._contact_since = now
        self._epoch, self._last_contact = epoch, now

    def _let_go(self, name: str) -> None:
        if watch := self._watches.pop(name, None):
            watch.wheel.release()
        self._coordinator.forget(name)

    def _complain(self, subject: str, error: Exception) -> None:
        if self._complaints.get(subject) != str(error):
            self._complaints[subject] = str(error)
            expected = isinstance(error, NovelqError | OSError | RedisError | OperationalError)
            log.error("%s is held up: %s", subject, error, exc_info=None if expected else error)
