"""Checking that a book's files are what its log says, and that every chapter earned its commit."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from novelq.errors import Damaged
from novelq.steps.check import CheckChapter
from novelq.store import files
from novelq.store.book import Book
from novelq.story.values import digest


@dataclass(frozen=True)
class Report:
    faults: list[str]
    notes: list[str]


def verify(book: Book) -> Report:
    """The log's own order and lines were checked when the book was opened."""
    faults, notes = list(_artifact_faults(book)), []
    for chapter, commit in enumerate(book.contents.history.commits, 1):
        with suppress(Damaged):  # already among the faults
            check = CheckChapter(book.contents, commit.scope)
            if check.key != commit.basis or not check.verdict or check.verdict.blocking:
                faults.append(f"Chapter {chapter} has no passed check of its text against the chapters before it.")
        path = book.chapter_file(chapter)
        content = files.read(path)
        if not (content and content.strip()):
            faults.append(f"{path} is missing or empty. Its committed text is in {commit.artifact}.")
        elif digest(content) != commit.digest:
            notes.append(f"chapters/{path.name} has been changed since it was committed as {commit.artifact}.")
    if book.pending:
        notes.append(
            f"The commit of chapter {book.pending.chapter} is under way, and is the next thing to be finished."
        )
    return Report(faults, notes)


def _artifact_faults(book: Book) -> Iterator[str]:
    history = book.contents.history
    for checkpoint in history.checkpoints:
        if history.by_key[checkpoint.key] is not checkpoint:
            yield f"{checkpoint.scope}/{checkpoint.step} is in the log twice with the key {checkpoint.key}."
        for stored in filter(None, (checkpoint, checkpoint.facts)):
            try:
                book.contents.artifacts.text(stored)
            except Damaged as damage:
                yield str(damage)
