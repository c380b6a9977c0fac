"""A model worker's side of an attempt: win the lease, keep it, make the call, and hold the answer until it is safe."""

import logging
import secrets
import socket
import threading
import time
from dataclasses import dataclass

from redis import RedisError

from novelq import VERSION
from novelq.cluster import logs
from novelq.cluster.board import RENEW_SECONDS, Board, Ticket
from novelq.cluster.throttle import Throttle
from novelq.cluster.warming import Warming
from novelq.llm.calls import Answer, Brief
from novelq.llm.models import Models
from novelq.llm.transcript import Transcript
from novelq.story.values import without_prose

_HOLD_SECONDS = 24 * 3600  # for an answer that nobody records, as when its book has been deleted
_GRACE_SECONDS = 25  # on the way out; most supervisors kill after 30
_BREATH_SECONDS = 0.02  # between two rounds of passing text on

log = logging.getLogger(__name__)


@dataclass
class _Call:
    ticket: Ticket
    token: str
    transcript: Transcript
    account: str | None = None  # while it counts against a provider's limit
    begun: bool = False
    pushed: int = 0  # bytes of its text that are on the board
    stirred: bool = False  # whether a paragraph has ended since then
    answer: Answer | None = None
    answered_at: float = 0
    offered: bool = False


class Caller:
    def __init__(self, board: Board, models: Models, throttle: Throttle, name: str = "") -> None:
        self._name = name
        self._board = board
        self._models = models
        self._throttle = throttle
        self._warming = Warming()
        self._calls: dict[str, _Call] = {}
        self._stirred = threading.Event()
        self._leave_by: float | None = None

    def call(self, ticket: Ticket) -> bool:
        """Returns whether the board now has an answer to record."""
        token = secrets.token_hex(8)
        if not (posted := self._board.claim(ticket, token)):
            return self._board.answer(ticket) is not None
        if ticket.version != VERSION:
            reason = f"a worker on {socket.gethostname()} runs novelq {VERSION}, and the coordinator {ticket.version}"
            log.warning("A brief was handed back unread: %s.", reason, extra={"book": ticket.book})
            return self._board.offer(ticket, token, Answer(outcome="waiting", reason=reason))
        brief = Brief.model_validate_json(posted)
        call = self._calls[token] = _Call(ticket, token, Transcript(brief))
        if brief.is_prose:
            call.transcript.on_paragraph = lambda: self._stir(call)
        if self._leave_by:
            call.transcript.hang_up("withdrawn", "its worker was stopped")
        try:
            answer = self._ask(call)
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

    def _ask(self, call: _Call) -> Answer:
        brief = call.transcript.brief
        account, about = self._models.account(brief.choice.model), logs.about(call.ticket.book, brief.label, brief.key)
        if brief.cached:
            self._warming.wait_for_turn(call.transcript)
        if not self._throttle.enter(account, call.ticket.book, call.token, call.transcript):
            return call.transcript.ending or Answer(outcome="withdrawn")
        call.begun, began = True, time.monotonic()
        self._keep(call)  # which ends the call here, if it was called off while it waited
        call.account = account
        log.info("Calling %s.", brief.choice.model, extra=about)
        try:
            answer = self._models.ask(call.transcript)
        finally:
            call.account = None
        self._throttle.leave(account, call.token, began, answer)
        log.info("The call ended: %s. %s", answer.outcome, without_prose(answer.reason), extra=about)
        if answer.outcome == "halted" and self._name:  # its key may be the only wrong one
            return answer.model_copy(update={"reason": f"{answer.reason} (on {self._name})"})
        return answer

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
        held = self._board.renew(call.ticket, call.token, call.pushed, text[call.pushed :], begun=call.begun)
        if held is None:
            call.transcript.hang_up("withdrawn", "it was no longer wanted")
        else:
            call.pushed = held
        if account := call.account:
            self._throttle.stay(account, call.token)
