"""What a book has cost, and what the rest of it will."""

from novelq.flow.estimate import estimate
from novelq.store.book import Book
from novelq.story.budget import Budget
from novelq.story.shape import chapter_scope
from novelq.story.usage import Usage
from novelq.story.values import Value

_ENOUGH = 5  # chapters, before the book's own costs say more than the estimate
_RECENT = 40  # chapters. Early briefs are small, since there is little to remember.


class Line(Value):
    step: str
    model: str
    usage: Usage


class Cost(Value):
    name: str
    lines: list[Line]
    spent: Usage
    unused: Usage  # of that, on calls that made no checkpoint
    to_come: Usage | None  # None until the book is sized
    budget: Budget


def cost_of(book: Book) -> Cost:
    lines = book.attempts.account.by(lambda heading: (heading.step, heading.model))
    used = Usage.total(checkpoint.usage for checkpoint in book.contents.history.checkpoints if checkpoint.usage)
    return Cost(
        name=book.name,
        lines=[Line(step=step, model=model, usage=usage) for (step, model), usage in lines.items() if usage.calls],
        spent=book.attempts.usage,
        unused=book.attempts.usage.plus(used, times=-1),
        to_come=_forecast(book) if book.contents.chapters else None,
        budget=book.run.budget,
    )


def _forecast(book: Book) -> Usage:
    """The recent chapters' own calls, and in the book's proportion the planning, reviewing and waste around them."""
    contents, run = book.contents, book.run
    done, left = contents.committed, contents.chapters - contents.committed
    if not left:
        return Usage()
    if done < _ENOUGH:
        return estimate(left, contents.guidance.words, contents.language, run).usage

    def calls_of(chapters: range) -> Usage:
        trails = (contents.history.trail(chapter_scope(chapter)) for chapter in chapters)
        return Usage.total(checkpoint.usage for trail in trails for checkpoint in trail if checkpoint.usage)

    recent = range(max(2, done - _RECENT + 1), done + 1)
    around = book.attempts.usage.plus(calls_of(range(1, contents.history.furthest + 1)), times=-1)
    whole = calls_of(recent).scaled(left / len(recent)).plus(around.scaled(left / max(done, contents.history.furthest)))
    return whole.plus(calls_of(range(done + 1, contents.history.furthest + 1)), times=-1)
