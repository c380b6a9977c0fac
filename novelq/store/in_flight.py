"""The prose that open attempts have streamed so far, saved so that it outlives both its worker and Redis."""

from collections.abc import Mapping
from contextlib import suppress

from novelq.errors import Damaged
from novelq.store import files
from novelq.store.book import Book
from novelq.story.values import Value

IN_FLIGHT = "meta/in_flight.json"


class InFlight(Value):
    """All attempts share one file, so that saving costs two syncs however wide the window is."""

    texts: dict[str, str]


def load(book: Book) -> dict[str, str]:
    with suppress(Damaged):  # the drafts can be asked for again
        if saved := files.load(book.path / IN_FLIGHT, InFlight):
            return saved.texts
    return {}


def save(book: Book, heard: Mapping[str, str]) -> None:
    saved = load(book)
    longest = (
        (attempt, max(saved.get(attempt, ""), heard.get(attempt, ""), key=len)) for attempt in book.attempts.open
    )
    texts = {attempt: text for attempt, text in longest if text}
    if texts and texts != saved:
        files.save(book.path / IN_FLIGHT, InFlight(texts=texts))
    elif saved and not texts:
        files.remove(book.path / IN_FLIGHT)
