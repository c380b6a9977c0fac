"""The journal of attempts, folded: what is in flight, what has gone wrong, and what has been spent."""

from novelq.store.records import Checkpoint, Event, Kept
from novelq.story.usage import Usage

_TROUBLES = ("missed", "refused", "waiting", "unreachable", "lost")


class Attempts:
    """The journal and the checkpoint log may be read in either order, since a reader may hold no lock."""

    def __init__(self) -> None:
        self.open: dict[str, Event] = {}  # wanted and in flight
        self.unanswered: dict[str, Event] = {}  # those, and the ones given up on whose answers may yet come
        self.halted: Event | None = None
        self.requeued_after: dict[str, int] = {}
        self.furthest_seq = 0  # that the checkpoint log has been seen to reach
        self.kept: dict[str, Kept | None] = {}  # by key
        self.usage = Usage()
        self._answered: set[str] = set()
        self._guesses: dict[str, Usage] = {}
        self._troubles: dict[str, list[Event]] = {}

    def troubles(self, scope: str, key: str | None = None) -> list[Event]:
        """What has gone wrong in a scope, or with one of its keys, since it was last requeued."""
        return [event for event in self._troubles.get(scope, ()) if key in (None, event.key)]

    def add(self, event: Event) -> None:
        self.furthest_seq = max(self.furthest_seq, event.after)
        if event.attempt and event.kind not in ("sent", "dropped") and event.kept != self.kept.get(event.key):
            self._keep(event)
        if event.kind in _TROUBLES:
            self._troubles.setdefault(event.scope, []).append(event)
        elif event.kind == "halted":
            self.halted = event
        elif event.kind == "resumed":
            self.halted = None
        elif event.kind == "requeued":
            self._troubles.pop(event.scope, None)
            self.requeued_after[event.scope] = event.after
        if event.attempt and event.attempt not in self._answered:
            self._account(event.attempt, event)

    def add_checkpoint(self, checkpoint: Checkpoint) -> None:
        if checkpoint.attempt:
            self._answer(checkpoint.attempt, checkpoint.usage)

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
            if event.usage:
                self._guesses[attempt] = event.usage
                self.usage = self.usage.plus(event.usage)
        else:
            self._answer(attempt, event.usage)

    def _answer(self, attempt: str, usage: Usage | None) -> None:
        self._answered.add(attempt)
        self.open.pop(attempt, None)
        self.unanswered.pop(attempt, None)
        if guess := self._guesses.pop(attempt, None):
            self.usage = self.usage.plus(guess, times=-1)
        if usage:
            self.usage = self.usage.plus(usage)
