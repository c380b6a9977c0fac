"""What an operator is told of a book, outside the book: in a webhook, a log or Flower. None of it holds prose."""

from collections.abc import Iterator
from typing import Literal

from novelq.flow.status import Status, needs_author
from novelq.store.book import Book
from novelq.story.values import Value, digest, without_prose


class Alert(Value):
    id: str  # the same on every delivery of one alert
    event: Literal["stuck", "budget_spent", "paused", "finished"]
    book: str
    scope: str | None = None
    step: str | None = None
    text: str


def untold(book: Book, status: Status) -> list[Alert]:
    return [alert for alert in _alerts(book, status) if alert.id not in book.attempts.told]


def _alerts(book: Book, status: Status) -> Iterator[Alert]:
    def identity(*parts: object) -> str:
        return digest(repr((book.spec.id, *parts)))[-16:]

    for stuck in status.stuck:
        text = f"{book.name}: {stuck.scope} is stuck: {without_prose(stuck.reason)}."
        yield Alert(id=identity(stuck), event="stuck", book=book.name, scope=stuck.scope, step=stuck.step, text=text)
    if status.state == "paused" and (reason := needs_author(book)):
        halted = book.attempts.halted
        yield Alert(
            id=identity(halted.at if halted else (book.contents.history.seq, book.run.budget)),
            event="budget_spent" if reason == book.attempts.notices.get("spent") else "paused",
            book=book.name,
            text=f"{book.name} is paused: {reason}.",
        )
    if status.state == "complete":
        text = f"{book.name} is finished: {status.chapters} chapters, {status.length:,} {status.unit}."
        yield Alert(id=identity(book.contents.history.seq), event="finished", book=book.name, text=text)
