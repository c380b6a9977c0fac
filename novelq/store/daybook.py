"""The library's budget for a day, and each book's share of it. It is on disk, where no flush can reset it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from pydantic import Field

from novelq.errors import Damaged, NovelqError
from novelq.store import files
from novelq.store.book import Book
from novelq.store.library import Library
from novelq.story.budget import Budget
from novelq.story.usage import Usage
from novelq.story.values import Value

_FILE = ".daily-budget.json"
_DAY_SECONDS = 24 * 3600


def day_of(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).date().isoformat()


class Share(Value):
    day: str
    spent: Usage
    reserved: Usage
    forgotten: Usage = Usage()  # spent today, and no longer in the book since a backup was restored


class Daybook(Value):
    budget: Budget = Budget()
    shares: dict[str, Share] = Field(default_factory=dict)  # by name and id. A deleted book's spending still counts.

    def spent(self, now: float) -> Usage:
        return Usage.total(one.spent.plus(one.forgotten) for one in self.shares.values() if one.day == day_of(now))

    def used(self, now: float) -> Usage:
        """A call that began before midnight may be paid for after it, so yesterday's reservations count."""
        return self.spent(now).plus(Usage.total(share.reserved for share in self.shares.values()))

    def with_share(self, book: Book, now: float, more: Usage = Usage()) -> "Daybook":  # noqa: B008 - it is frozen
        today, name = day_of(now), f"{book.name}:{book.spec.id}"
        spent, forgotten = book.attempts.account.on(today), Usage()
        if (before := self.shares.get(name)) and before.day == today:
            restored = spent.calls < before.spent.calls
            forgotten = before.forgotten.plus(before.spent).plus(spent, times=-1) if restored else before.forgotten
        share = Share(day=today, spent=spent, reserved=book.attempts.reserved(now).plus(more), forgotten=forgotten)
        recent = {other: theirs for other, theirs in self.shares.items() if theirs.day >= day_of(now - _DAY_SECONDS)}
        return self.model_copy(update={"shares": recent | {name: share}})

    def without_dead_reservations(self, library: Library) -> "Daybook":
        dead = [
            name
            for name, share in self.shares.items()
            if share.reserved.calls and library.is_abandoned(name.rpartition(":")[0])
        ]
        freed = {name: self.shares[name].model_copy(update={"reserved": Usage()}) for name in dead}
        return self.model_copy(update={"shares": self.shares | freed})


def load(library: Path) -> Daybook:
    try:
        return files.load(library / _FILE, Daybook) or Daybook()
    except Damaged as damage:
        raise NovelqError(f"{damage} Set both of its limits again: novelq budget --daily --usd N --tokens N") from None


def save(library: Path, daybook: Daybook) -> None:
    files.save(library / _FILE, daybook)


def is_kept(library: Path) -> bool:
    return (library / _FILE).exists()


def close(library: Path) -> None:
    if is_kept(library):
        files.remove(library / _FILE)


@contextmanager
def locked(library: Path) -> Iterator[None]:
    """It may be taken inside a book's lock, and never the other way round."""
    with FileLock(library / ".daily-budget.lock", poll_interval=0.002):
        yield
