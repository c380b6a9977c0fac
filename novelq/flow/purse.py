"""Budgets. A call goes out only if the most that it can use fits beside all that is spent and reserved."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from novelq.errors import BadInput, NovelqError
from novelq.llm.calls import Brief
from novelq.llm.prices import priced
from novelq.settings import Choice
from novelq.store import daybook
from novelq.store.book import Book
from novelq.store.daybook import Daybook
from novelq.store.library import Library
from novelq.story.budget import Budget
from novelq.story.usage import Usage

DAILY = "the library's budget for today"
TOKENISER_MARGIN = 2  # over the estimate, which knows no model's tokeniser


def most_for(brief: Brief) -> Usage:
    """As if all of the brief were written to the cache, and the answer ran to `max_tokens`."""
    read = TOKENISER_MARGIN * brief.tokens
    most = Usage(calls=1, input_tokens=read, cache_write_tokens=read * brief.cached, output_tokens=brief.max_tokens)
    return priced(most, brief.choice.model)


class _Limit(NamedTuple):
    name: str
    budget: Budget
    spent: Usage
    used: Usage  # that, and what is reserved


def _limits(book: Book, day: Daybook, now: float) -> Iterator[_Limit]:
    if book.run.budget:
        spent = book.attempts.usage
        yield _Limit("its budget", book.run.budget, spent, spent.plus(book.attempts.reserved(now)))
    if day.budget and not book.spec.rehearsal:
        day = day.with_share(book, now)
        yield _Limit(DAILY, day.budget, day.spent(now), day.used(now))


def is_overdrawn(book: Book, now: float) -> bool:
    """Whether a budget has been lowered to below what is already reserved."""
    return any(
        limit.budget.objection(limit.used, Usage()) for limit in _limits(book, daybook.load(book.path.parent), now)
    )


class Purse:
    def __init__(self, book: Book, day: Daybook, now: float) -> None:
        self.granted = Usage()
        self.refusal = ""  # why a call can't fit, however those that are running end
        self.crowded = False  # whether one must wait for them, since they mostly use far less than is reserved
        self._limits = list(_limits(book, day, now))

    def reserve(self, most: Usage, model: str) -> bool:
        for name, budget, spent, used in self._limits:
            if budget.is_blind_to(most):
                self.refusal = f"{name} is in dollars, and {model} has no known price: add a budget in tokens"
            elif objection := budget.objection(spent, most):
                self.refusal = f"{name} is spent: {objection}"
            elif budget.objection(used.plus(self.granted), most):
                self.crowded = True
        if self.refusal or self.crowded:
            return False
        self.granted = self.granted.plus(most)
        return True


@contextmanager
def purse_of(book: Book, now: float) -> Iterator[Purse]:
    """What was granted is in the library's daybook before the book notes it, so a crash can only overcount."""
    library = book.path.parent
    if book.spec.rehearsal or not daybook.is_kept(library):
        yield Purse(book, Daybook(), now)
        return
    with daybook.locked(library):
        day = daybook.load(library)
        purse = Purse(book, day, now)
        yield purse
        later = day.without_dead_reservations(Library(library)) if purse.crowded else day
        if day.budget and (later := later.with_share(book, now, purse.granted)) != day:
            daybook.save(library, later)


def set_daily(library: Library, change: Callable[[Budget], Budget], now: float) -> None:
    """What the books have already spent today counts against it."""
    with daybook.locked(library.root):
        day = Daybook()
        with suppress(NovelqError):  # setting the budget again mends a damaged daybook
            day = daybook.load(library.root)
        day = day.model_copy(update={"budget": change(day.budget)})
        if not day.budget:
            daybook.close(library.root)
            return
        daybook.save(library.root, day)  # from here on, each book waits at the gate for this lock
        for name in library.names():
            with suppress(NovelqError):
                book = library.open(name)
                day = day if book.spec.rehearsal else day.with_share(book, now)
        daybook.save(library.root, day)


def require_countable(budget: Budget, choices: Iterable[Choice], remedy: str) -> None:
    for model in sorted({model for choice in choices for model in choice.models}):
        if budget.is_blind_to(priced(Usage(calls=1), model)):
            raise BadInput(
                f"{model} has no known price, so a budget in dollars can't hold. Set one in tokens: {remedy}"
            )
