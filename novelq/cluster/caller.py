"""A model worker's side of an attempt: win the lease, keep it, make the call, and hold the answer until it is safe."""

import logging
import secrets
import threading
import time
from dataclasses import dataclass

from redis import RedisError

from novelq.cluster.board import RENEW_SECONDS, Board, Ticket
from novelq.llm.calls import Answer
from novelq.llm.models import Models
from novelq.llm.transcript import Transcript

_HOLD_SECONDS = 24 * 3600  # for an answer that nobody records, as when its book has been deleted
_GRACE_SECONDS = 25  # on the way out; most supervisors kill after 30
_BREATH_SECONDS = 0.02  # between two rounds of passing text on

log = logging.getLogger(__name__)


@dataclass
class _Call:
    ticket: Ticket
    token: str
    transcript: Transcript
    pushed: int = 0  # bytes of its text that are on the board
    stirred: bool = False  # whether a paragraph has ended since then
    answer: Answer | None = None
    answered_at: float = 0
    offered: bool = False


class Caller:
    def __init__(self, board: Board, models: Models) -> None:
        self._board = board
        self._models = models
        self._calls: dict[str, _Call] = {}
        self._stirred = threading.Event()
        self._leave_by: float | None = None

    def call(self, ticket: Ticket) -> bool:
        """Returns whether the board now has an answer to record."""
        token = secrets.token_hex(8)
        if not (brief := self._board.claim(ticket, token)):
            return self._board.answer(ticket) is not None
        call = self._calls[token] = _Call(ticket, token, Transcript(brief))
        if brief.is_prose:
            call.transcript.on_paragraph = lambda: self._stir(call)
        if self._leave_by:
            call.transcript.hang_up("withdrawn", "its worker was stopped")
        try:
            answer = self._models.ask(call.transcript)
        except BaseException:
            del self._calls[token]  # the lease lapses, and the sweep takes it from there
            raise
        call.answered_at, call.answer = time.monotonic(), answer
        return self._keep(call)

    def keep_all(self) -> None:
        """Runs in a thread of its own for the life of the worker."""
        due = 0.0
        while True:
            self._stirred.wait(max(0, due - time.monotonic()))
            self._stirred.clear()
            calls = list(self._calls.values())
            if time.monotonic() >= due:
                due = time.monotonic() + RENEW_SECONDS
                self._hand_over(calls)
            else:
                calls = [call for call in calls if call.stirred and not call.answer]
            for call in calls:
                if not self._keep(call):
                    break
            time.sleep(_BREATH_SECONDS)

    def begin_leaving(self) -> None:
        """Safe in a signal handler."""
        self._leave_by = self._leave_by or time.monotonic() + _GRACE_SECONDS

    def finish_leaving(self) -> None:
        """Wait for a Redis that is away, rather than take a paid answer along."""
        while time.monotonic() < (self._leave_by or 0) and not all(call.offered for call in list(self._calls.values())):
            time.sleep(_BREATH_SECONDS)

    def _hand_over(self, calls: list[_Call]) -> None:
        """Another writer can go on with a draft. Any other answer is worth nothing in part, so it may finish."""
        for call in calls:
            if self._leave_by and (call.transcript.brief.is_prose or time.monotonic() > self._leave_by):
                call.transcript.hang_up("withdrawn", "its worker was stopped")

    def _stir(self, call: _Call) -> None:
        call.stirred = True
        self._stirred.set()

    def _keep(self, call: _Call) -> bool:
        """Returns whether Redis could be reached."""
        try:
            if answer := call.answer:
                wanted = self._board.offer(call.ticket, call.token, answer)
                call.offered = True
                if not wanted or time.monotonic() > call.answered_at + _HOLD_SECONDS:
                    self._calls.pop(call.token, None)
            else:
                self._renew(call)
        except RedisError as error:
            call.offered = False
            log.debug("Redis is away, so calls and answers are being held: %s", error)
            return False
        return True

    def _renew(self, call: _Call) -> None:
        call.stirred = False
        text = call.transcript.text.encode() if call.transcript.brief.is_prose else b""
        held = self._board.renew(call.ticket, call.token, call.pushed, text[call.pushed :])
        if held is None:
            call.transcript.hang_up("withdrawn", "it was no longer wanted")
        else:
            call.pushed = held
