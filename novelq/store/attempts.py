"""The journal of attempts, folded: what is in flight, what has gone wrong, and what has been spent."""

from collections import deque

from novelq.store.account import Account
from novelq.store.records import Checkpoint, Event, Kept
from novelq.story.usage import Usage

_TROUBLES = ("missed", "refused", "oversize", "waiting", "unreachable", "lost")
_SHRINK = 0.85  # of a brief that was refused for its size. A refusal costs nothing, so the steps are small.


class Attempts:
    """The journal and the checkpoint log may be read in either order, since a reader may hold no lock."""

    def __init__(self) -> None:
        self.open: dict[str, Event] = {}  # wanted and in flight
        self.unanswered: dict[str, Event] = {}  # those, and the ones given up on whose answers may yet come
        self.halted: Event | None = None
        self.requeued_after: dict[str, int] = {}
        self.furthest_seq = 0  # that the checkpoint log has been seen to reach
        self.kept: dict[str, Kept | None] = {}  # by key
        self.notices: dict[str, str] = {}  # by kind: why the whole book is held back
        self.ceilings: dict[str, int] = {}  # by model: the tokens that its briefs are now kept to
        self.setbacks: deque[Event] = deque(maxlen=20)  # the latest
        self.told: set[str] = set()
        self.account = Account()
        self._answered: set[str] = set()
        self._guesses: dict[str, Event] = {}
        self._winding_down: dict[str, float] = {}  # withdrawn attempts, and until when they may still be running
        self._troubles: dict[str, list[Event]] = {}

    @property
    def usage(self) -> Usage:
        return self.account.total

    def reserved(self, now: float) -> Usage:
        """The most that the calls which may still be running can use."""
        self._winding_down = {attempt: until for attempt, until in self._winding_down.items() if until > now}
        running = (self.unanswered.get(attempt) for attempt in (*self.open, *self._winding_down))
        return Usage.total(sent.reserved for sent in running if sent and sent.reserved)

    def troubles(self, scope: str, key: str | None = None) -> list[Event]:
        """What has gone wrong in a scope, or with one of its keys, since it was last requeued."""
        return [event for event in self._troubles.get(scope, ()) if key in (None, event.key)]

    def add(self, event: Event) -> None:
        self.furthest_seq = max(self.furthest_seq, event.after)
        if event.attempt and event.kind not in ("sent", "dropped") and event.kept != self.kept.get(event.key):
            self._keep(event)
        if event.size and event.model:
            self.ceilings[event.model] = min(int(event.size * _SHRINK), self.ceilings.get(event.model, event.size))
        if event.kind in _TROUBLES:
            self.setbacks.append(event)
            self._troubles.setdefault(event.scope, []).append(event)
        elif event.kind == "halted":
            self.halted = event
        elif event.kind == "resumed":
            self.halted = None
            self.notices.clear()
            self.ceilings.clear()
        elif event.kind in ("spent", "unserved", "edited"):
            self.notices[event.kind] = event.reason
        elif event.kind == "told":
            self.told.add(event.key)
        elif event.kind == "requeued":
            self._troubles.pop(event.scope, None)
            self.requeued_after[event.scope] = event.after
        if event.attempt and event.attempt not in self._answered:
            self._account(event.attempt, event)

    def add_checkpoint(self, checkpoint: Checkpoint) -> None:
        if checkpoint.attempt:
            self._answer(checkpoint.attempt, checkpoint)

    def _keep(self, event: Event) -> None:
        self.kept[event.key] = event.kept
        if event.kept:  # a draft that is getting longer is not failing, however often it is cut
            earlier = self._troubles.get(event.scope, [])
            self._troubles[event.scope] = [e for e in earlier if e.kind != "lost" or e.key != event.key]

    def _account(self, attempt: str, event: Event) -> None:
        if event.kind == "sent":
            self.open[attempt] = self.unanswered[attempt] = event
        elif event.presumed:
            self.open.pop(attempt, None)
            self._guesses[attempt] = event
            self.account.enter(event)
            if event.retry_at:
                self._winding_down[attempt] = event.retry_at
        else:
            self._answer(attempt, event)

    def _answer(self, attempt: str, call: Checkpoint | Event) -> None:
        self._answered.add(attempt)
        self.open.pop(attempt, None)
        self.unanswered.pop(attempt, None)
        if guess := self._guesses.pop(attempt, None):
            self.account.enter(guess, times=-1)
        self.account.enter(call)
