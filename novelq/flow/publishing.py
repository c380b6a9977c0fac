"""Exporting chapters. Once they have left the book, no review may change them."""

from contextlib import suppress
from pathlib import Path

from novelq.flow import operations
from novelq.manuscript import export as exporting
from novelq.store.book import Book
from novelq.store.records import Protection
from novelq.story.shape import GLOBAL


def export(book: Book, target: Path, chapters: range) -> list[int]:
    """Returns the chapters whose files were of no use."""
    seq = book.contents.history.seq
    unusable = exporting.export(book, target, chapters)
    with suppress(OSError), book.transaction():  # nothing rewrites a book that is read-only
        protect(book, Protection(why="exported", first=chapters[0], last=chapters[-1]))
    if any(commit.seq > seq for commit in book.contents.history.commits[chapters[0] - 1 : chapters[-1]]):
        return exporting.export(book, target, chapters)  # a rewrite got in first
    return unusable


def protect(book: Book, protection: Protection) -> None:
    """Call inside the book's transaction."""
    protected = book.contents.history.rewrites.protected
    if any(chapter not in protected for chapter in range(protection.first, protection.last + 1)):
        operations.settle(book)
        book.add_decision(GLOBAL, "protect", protection.to_bytes(), protects=protection)
