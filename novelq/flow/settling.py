"""Finishing what was begun on a book's files: a commit, or a rewind. Call inside the book's transaction."""

from contextlib import suppress

from novelq.clock import timestamp
from novelq.errors import Damaged
from novelq.store import files, saga
from novelq.store.book import Book
from novelq.store.chapters import last_known
from novelq.store.records import Event
from novelq.story.shape import GLOBAL
from novelq.story.values import digest


def settle(book: Book) -> None:
    """It comes before any change that a check or a chapter's file could rest on."""
    if begun := book.pending:
        try:
            saga.finish(book)
        except saga.Conflict as conflict:
            about = {"scope": begun.scope, "step": "commit", "key": begun.key, "reason": str(conflict)}
            book.note(Event.model_validate({"kind": "refused", "at": timestamp(), **about}))
    if book.contents.history.files_behind:
        _follow_rewind(book)


def _follow_rewind(book: Book) -> None:
    """A file that goes is set aside, unless the book has its very bytes."""
    contents, history = book.contents, book.contents.history
    assert history.rewind
    for chapter, lines in list(history.texts.items()):
        last = next((line for line in reversed(lines) if line.step in ("own", "commit")), None)
        is_undone_rewrite = last and last.writers and last not in history.commits[chapter - 1 : chapter]
        if chapter <= (history.rewind.rewind_to or 0) and not is_undone_rewrite:
            continue
        path = book.chapter_file(chapter)
        present, wanted = files.read(path), None
        if chapter <= contents.committed:
            with suppress(Damaged):  # `verify` reports it
                wanted = contents.artifacts.text(last_known(book, chapter)).encode()
        if present not in (None, wanted) and digest(present or b"") not in {
            line.digest for line in history.texts[chapter]
        }:
            files.set_aside(book.path, path)
        if wanted and wanted != present:
            files.replace(path, wanted)
        elif present is not None and chapter > contents.committed:
            files.remove(path)
    book.add_decision(GLOBAL, "rewound", b"", ".txt")
