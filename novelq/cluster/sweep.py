"""The sweep: every second it finds the work that was dropped, and the books that have work to do."""

import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from filelock import BaseFileLock
from kombu.exceptions import OperationalError
from redis import RedisError

from novelq.cluster import canvas
from novelq.cluster.board import LEASE_SECONDS
from novelq.cluster.coordinator import Coordinator
from novelq.cluster.recovery import Recovery
from novelq.cluster.roster import Roster
from novelq.cluster.webhook import Webhook
from novelq.errors import NovelqError
from novelq.flow.gate import notice
from novelq.story.shape import Role

_PERIOD_SECONDS = 1

log = logging.getLogger(__name__)


class _Watch(NamedTuple):
    """A book that this coordinator drives. Of several coordinators, the one that holds its wheel sweeps it."""

    wheel: BaseFileLock
    recovery: Recovery


class Sweep:
    workers_can_die = True

    def __init__(self, coordinator: Coordinator, roster: Roster, webhook: Webhook | None) -> None:
        self._roster = roster
        self._webhook = webhook
        self._demands: dict[str, Mapping[Role, int]] = {}
        self._coordinator = coordinator
        self._board = coordinator.board
        self._watches: dict[str, _Watch] = {}
        self._idle: dict[str, object] = {}  # the stamps of the books that had nothing to do
        self._complaints: dict[str, str] = {}
        self._queued: str | None = None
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
                if not isinstance(error, OSError):
                    self._tell_books("the coordinator can't reach Redis")
            else:
                self._complaints.pop("The sweep", None)
            time.sleep(max(0.1, began + _PERIOD_SECONDS - time.monotonic()))

    def is_queued(self, attempt: str) -> bool:
        if self._queued is None:
            self._queued = canvas.queued(self._board.redis)
        return attempt in self._queued

    def is_settled(self) -> bool:
        self._keep_contact()
        return time.monotonic() - self._contact_since >= LEASE_SECONDS

    def _sweep(self) -> None:
        library = self._coordinator.library
        names = library.names()
        for name in set(self._watches) - set(names):
            self._watches[name].recovery.call_off()
            self._let_go(name)
        self._coordinator.room = self._roster.room(list(self._demands.values()), settled=self.is_settled())
        self._queued = None
        for name in names:
            try:
                stamp = library.stamp(name)
                if stamp != self._idle.get(name) and not self._sweep_book(name):
                    self._idle[name] = stamp
                    self._let_go(name)
            except (RedisError, OperationalError):
                raise
            except Exception as error:  # noqa: BLE001 - one book's trouble holds up no other
                self._complain(name, error)
                if not isinstance(error, OSError):  # a full disk passes, and the answers wait on the board
                    self._let_go(name)
            else:
                self._complaints.pop(name, None)

    def _sweep_book(self, name: str) -> bool:
        """Returns whether the book needs watching."""
        if self._coordinator.library.driver(name) != "cluster":
            return False
        if name not in self._watches:
            book = self._coordinator.book(name)
            if not (wheel := book.take_wheel()):
                return True
            self._watches[name] = _Watch(wheel, Recovery(self._coordinator, book, self))
        recovery = self._watches[name].recovery
        recovery.run()
        if recovery.book_id != recovery.book.spec.id or not recovery.book.is_driven():
            self._let_go(name)  # its directory was replaced, and the wheel with it
            return True
        if not (dispatch := self._coordinator.advance(name)):
            return False
        self._demands[name] = dispatch.demand
        if self._webhook and (dispatch.stuck or not recovery.book.attempts.open):
            self._webhook.tell(recovery.book)
        return not dispatch.idle or bool(recovery.astray)

    def _keep_contact(self) -> None:
        """After Redis was reset, away or frozen, workers get the time of a lease to put theirs back."""
        epoch, now = self._board.epoch(), time.monotonic()
        if epoch != self._epoch or now - self._last_contact > LEASE_SECONDS - 0.5:
            self._contact_since = now
        self._epoch, self._last_contact = epoch, now

    def _tell_books(self, reason: str) -> None:
        for watch in self._watches.values():
            with suppress(NovelqError, OSError), watch.recovery.book.transaction():
                notice(watch.recovery.book, "unserved", reason)

    def _let_go(self, name: str) -> None:
        if watch := self._watches.pop(name, None):
            watch.wheel.release()
        self._demands.pop(name, None)
        self._coordinator.forget(name)

    def _complain(self, subject: str, error: Exception) -> None:
        if self._complaints.get(subject) != str(error):
            self._complaints[subject] = str(error)
            expected = isinstance(error, NovelqError | OSError | RedisError | OperationalError)
            log.error("%s is held up: %s", subject, error, exc_info=None if expected else error)
