"""Exporting chapters. Once they have left the book, no review may change them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from novelq.errors import BadInput
from novelq.flow import authoring
from novelq.flow.guard import awaiting
from novelq.manuscript import export as exporting
from novelq.manuscript.edition import Edition, Imprint, edition_of
from novelq.store.book import Book
from novelq.store.records import Protection


def export(book: Book, target: Path, chapters: range, imprint: Imprint = Imprint()) -> Edition:  # noqa: B008 - frozen
    return _leave(book, chapters, imprint, "exported", lambda edition: exporting.export(edition, target))


def publish(book: Book, folder: Path, count: int) -> tuple[Edition, list[Path]]:
    """The next chapters that have not been published, each as a text file. They are then locked."""
    first, ready = book.contents.history.rewrites.published + 1, book.contents.committed - bool(awaiting(book))
    if count < 1 or first > ready:
        raise BadInput(
            f"--next should be 1 or more, not {count}."
            if count < 1
            else f"{book.name} has no chapter that is ready and unpublished."
        )
    written: list[Path] = []

    def write(edition: Edition) -> None:
        written[:] = exporting.export_each(edition, folder)

    return _leave(book, range(first, min(first + count, ready + 1)), Imprint(), "published", write), written


def _leave(
    book: Book,
    chapters: range,
    imprint: Imprint,
    why: Literal["exported", "published"],
    write: Callable[[Edition], object],
) -> Edition:
    if not book.contents.committed:
        raise BadInput(f"{book.name} has no committed chapter yet. See: novelq status {book.name}")
    seq, rewrites = book.contents.history.seq, book.contents.history.rewrites
    write(edition := edition_of(book, authoring.require_committed(book, chapters), imprint))
    if why == "published" or any(chapter not in rewrites.protected for chapter in chapters):
        # Nothing rewrites a book that is read-only, but a chapter mustn't be published twice.
        with suppress(*[OSError] * (why == "exported")), book.transaction():
            authoring.protect(book, Protection(why=why, first=chapters[0], last=chapters[-1]))
    if any(commit.seq > seq for commit in book.contents.history.commits[chapters[0] - 1 : chapters[-1]]):
        write(edition := edition_of(book, chapters, imprint))  # a rewrite got in first
    return edition
