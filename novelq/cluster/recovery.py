"""Squaring one book with the board: saving its text in flight, and finding the work that was dropped."""

import logging
import time
from collections.abc import Mapping
from typing import Literal, Protocol

from novelq.cluster import logs
from novelq.cluster.board import Sighting, Ticket
from novelq.cluster.coordinator import Coordinator
from novelq.flow.gate import is_held
from novelq.flow.purse import is_overdrawn
from novelq.flow.record import give_up
from novelq.store import in_flight
from novelq.store.book import Book

_SAVE_SECONDS = 0.9
_SAVE_GROWTH = 600  # characters of one draft, for a model that is very fast
_ASTRAY_SECONDS = 0.9  # work is briefly between two places, so it must be seen astray for a while

log = logging.getLogger(__name__)


class Surroundings(Protocol):
    workers_can_die: bool

    def is_queued(self, attempt: str) -> bool: ...

    def is_settled(self) -> bool:
        """Whether the board has been up long enough for every live worker to have put its lease there."""


class Recovery:
    def __init__(self, coordinator: Coordinator, book: Book, surroundings: Surroundings) -> None:
        self.book = book
        self.book_id = book.spec.id
        self.astray: dict[tuple[str, str], float] = {}  # since when, by attempt and state
        self._coordinator = coordinator
        self._board = coordinator.board
        self._surroundings = surroundings
        self._saved: tuple[float, dict[str, int]] = (0, {})

    def run(self) -> None:
        # The board first: whatever is on it by then is also in the book, if it is wanted.
        sightings = self._board.sightings(self.book.name, self.book_id)
        with self.book.transaction():
            wanted = set(self.book.attempts.open) if self.book.spec.id == self.book_id else set()
            held = is_held(self.book) or (bool(wanted) and is_overdrawn(self.book, time.time()))
            if self._is_worth_saving(sightings):
                self.save(sightings)
        now, before, self.astray = time.monotonic(), self.astray, {}
        for attempt in wanted | set(sightings):
            ticket, state = (
                Ticket(self.book.name, self.book_id, attempt),
                sightings.get(attempt, Sighting("absent")).state,
            )
            if state != "answered" and attempt not in wanted:
                self._board.close(ticket, "withdrawn")
            elif held and state in ("posted", "leased") and not sightings[attempt].begun:
                self._abandon(ticket, sightings, "unbegun", "the book is held back")
            elif state == "lapsed":
                if self._surroundings.workers_can_die and self._surroundings.is_settled():
                    self._abandon(ticket, sightings, "dead", "its worker died")
            elif state != "leased" and not (state == "posted" and self._surroundings.is_queued(attempt)):
                since = self.astray[attempt, state] = before.get((attempt, state), now)
                if now - since >= _ASTRAY_SECONDS:
                    self._fetch_back(ticket, state, sightings)

    def call_off(self) -> None:
        """The book is gone, so its workers are told to hang up."""
        for attempt in self._board.sightings(self.book.name, self.book_id):
            self._board.close(Ticket(self.book.name, self.book_id, attempt), "recorded")

    def save(self, sightings: Mapping[str, Sighting]) -> None:
        """Call inside the book's transaction."""
        in_flight.save(self.book, {attempt: seen.text for attempt, seen in sightings.items()})
        self._saved = (time.monotonic(), {attempt: len(seen.text) for attempt, seen in sightings.items()})

    def _is_worth_saving(self, sightings: Mapping[str, Sighting]) -> bool:
        at, lengths = self._saved
        grown = (len(seen.text) - lengths.get(attempt, 0) for attempt, seen in sightings.items())
        return time.monotonic() - at >= _SAVE_SECONDS or max(grown, default=0) >= _SAVE_GROWTH

    def _fetch_back(self, ticket: Ticket, state: str, sightings: Mapping[str, Sighting]) -> None:
        if state == "answered":
            self._coordinator.record(ticket)
        elif self._surroundings.is_settled():
            self._abandon(ticket, sightings, "dead", "its message was lost")

    def _abandon(
        self, ticket: Ticket, sightings: Mapping[str, Sighting], why: Literal["dead", "unbegun"], reason: str
    ) -> None:
        """Close the attempt, so that the gate can send a new one. Its text is saved before it leaves the board."""
        with self.book.transaction():
            self.save(sightings)
        if self._board.close(ticket, why):
            with self.book.transaction():
                if sent := self.book.attempts.open.get(ticket.attempt):
                    about = logs.about(self.book.name, f"{sent.scope}/{sent.step}", sent.key)
                    log.warning("The attempt was called off, since %s.", reason, extra=about)
                seen = sightings.get(ticket.attempt, Sighting("absent"))
                kind: Literal["lost", "withdrawn"] = "lost" if seen.state == "lapsed" else "withdrawn"
                give_up(self.book, [ticket.attempt], kind, reason, called=seen.begun)
