"""What a book has spent, by day, step and model."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from novelq.store.records import Checkpoint, Event
from novelq.story.usage import Usage

K = TypeVar("K", bound=Hashable)


class Heading(NamedTuple):
    day: str  # in UTC
    step: str
    model: str


class Account:
    def __init__(self) -> None:
        self.total = Usage()
        self._lines: defaultdict[Heading, Usage] = defaultdict(Usage)

    def enter(self, call: Checkpoint | Event, times: int = 1) -> None:
        if call.usage:
            heading = Heading(call.at[:10], call.step, call.model or "")
            self.total = self.total.plus(call.usage, times)
            self._lines[heading] = self._lines[heading].plus(call.usage, times)

    def on(self, day: str) -> Usage:
        return Usage.total(usage for heading, usage in self._lines.items() if heading.day == day)

    def by(self, group: Callable[[Heading], K]) -> dict[K, Usage]:
        sums: defaultdict[K, Usage] = defaultdict(Usage)
        for heading, usage in self._lines.items():
            sums[group(heading)] = sums[group(heading)].plus(usage)
        return dict(sums)
