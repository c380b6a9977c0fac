"""The journal of attempts, folded: what is in flight, what has gone wrong, and what has been spent."""

from novelq.store.records import Checkpoint, Event
from novelq.story.usage import Usage

_TROUBLES = ("missed", "refused", "waiting", "unreachable", "lost")


class Attempts:
    """The journal and the checkpoint log may be read in either order, since a reader may hold no lock."""

    def __init__(self) -> None:
        self.open: dict[str, Event] = {}  # wanted and in flight
        self.unanswered: dict[str, Event] = {}  # those, and the ones given up on whose answers may yet come
        self.halted: Event | None = None
        self.requeued_after: dict[str, int] = {}
        self.usage = Usage()
        self._answered: set[str] = set()
        self._guesses: dict[str, Usage] = {}
        self._troubles: dict[str, list[Event]] = {}

    def troubles(self, scope: str, key: str | None = None) -> list[Event]:
        """What has gone wrong in a scope, or with one of its keys, since it was last requeued."""
        return [event for event in self._troubles.get(scope, ()) if key in (None, event.key)]

    def add(self, event: Event) -> None:
        if event.kind in _TROUBLES:
            self._troubles.setdefault(event.scope, []).append(event)
        elif event.kind == "halted":
            self.halted = event
        elif event.kind == "resumed":
            self.halted = None
        elif event.kind == "requeued":
            self._troubles.pop(event.scope, None)
            self.requeued_after[event.scope] = event.after
        if not event.attempt or event.attempt in self._answered:
            return
        if event.kind == "sent":
            self.open[event.attempt] = self.unanswered[event.attempt] = event
        elif event.presumed:
            self.open.pop(event.attempt, None)
            if event.usage:
                self._guesses[event.attempt] = event.usage
                self.usage = self.usage.plus(event.usage)
        else:
            self._answer(event.attempt, event.usage)

    def add_checkpoint(self, checkpoint: Checkpoint) -> None:
        if checkpoint.attempt:
            self._answer(checkpoint.attempt, checkpoint.usage)

    def _answer(self, attempt: str, usage: Usage | None) -> None:
        self._answered.add(attempt)
        self.open.pop(attempt, None)
        self.unanswered.pop(attempt, None)
        if guess := self._guesses.pop(attempt, None):
            self.usage = self.usage.plus(guess, times=-1)
        if usage:
            self.usage = self.usage.plus(usage)
