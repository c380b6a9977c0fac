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
    """Calls are added up only when a sum is asked for, since a long book is opened with thousands of them."""

    def __init__(self) -> None:
        self._total = Usage()
        self._lines: defaultdict[Heading, Usage] = defaultdict(Usage)
        self._new: defaultdict[tuple[str, str, str], list[Usage]] = defaultdict(list)

    def enter(self, call: Checkpoint | Event, times: int = 1) -> None:
        if call.usage:
            self._new[call.at[:10], call.step, call.model or ""].append(
                call.usage if times == 1 else Usage().plus(call.usage, times)
            )

    @property
    def total(self) -> Usage:
        self._add_up()
        return self._total

    def on(self, day: str) -> Usage:
        return self.by(lambda heading: heading.day).get(day, Usage())

    def by(self, group: Callable[[Heading], K]) -> dict[K, Usage]:
        self._add_up()
        sums: defaultdict[K, Usage] = defaultdict(Usage)
        for heading, usage in self._lines.items():
            sums[group(heading)] = sums[group(heading)].plus(usage)
        return dict(sums)

    def _add_up(self) -> None:
        while self._new:
            heading, usages = self._new.popitem()
            usage = Usage.total(usages)
            self._total, self._lines[Heading(*heading)] = (
                self._total.plus(usage),
                self._lines[Heading(*heading)].plus(usage),
            )
