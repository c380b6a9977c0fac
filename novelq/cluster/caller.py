"""A model worker's side of an attempt: win the lease, keep it, make the call, and hold the answer until it is safe."""

import logging
import secrets
import threading
import time
from dataclasses import dataclass, field

from redis import RedisError

from novelq.cluster.board import RENEW_SECONDS, Board, Ticket
from novelq.llm.calls import Answer
from novelq.llm.models import Models

_HOLD_SECONDS = 24 * 3600  # for an answer that nobody records, as when its book has been deleted

log = logging.getLogger(__name__)


@dataclass
class _Call:
    ticket: Ticket
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    withdrawn: threading.Event = field(default_factory=threading.Event)
    answer: Answer | None = None
    answered_at: float = 0


class Caller:
    def __init__(self, board: Board, models: Models) -> None:
        self._board = board
        self._models = models
        self._calls: dict[str, _Call] = {}

    def call(self, ticket: Ticket) -> bool:
        """Returns whether the board now has an answer to record."""
        call = _Call(ticket)
        if not (brief := self._board.claim(ticket, call.token)):
            return self._board.answer(ticket) is not None
        self._calls[call.token] = call
        try:
            answer = self._models.ask(brief, call.withdrawn)
        except BaseException:
            del self._calls[call.token]  # the lease lapses, and the sweep takes it from there
            raise
        call.answered_at, call.answer = time.monotonic(), answer
        return self._keep(call)

    def keep_all(self) -> None:
        """Runs in a thread of its own for the life of the worker."""
        while True:
            time.sleep(RENEW_SECONDS)
            for call in list(self._calls.values()):
                if not self._keep(call):
                    break

    def _keep(self, call: _Call) -> bool:
        """Returns whether Redis could be reached."""
        try:
            if not (answer := call.answer):
                if not self._board.renew(call.ticket, call.token):
                    call.withdrawn.set()
            elif (
                not self._board.offer(call.ticket, call.token, answer)
                or time.monotonic() > call.answered_at + _HOLD_SECONDS
            ):
                self._calls.pop(call.token, None)
        except RedisError as error:
            log.debug("Redis is away, so calls and answers are being held: %s", error)
            return False
        return True
