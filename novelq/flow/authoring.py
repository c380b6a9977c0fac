"""What the author does to committed chapters. Each is called inside the book's transaction."""

from collections.abc import Sequence
from typing import Literal

from novelq.errors import BadInput
from novelq.flow.gate import notice
from novelq.flow.guard import awaiting
from novelq.flow.requeueing import start_afresh, withdraw
from novelq.flow.settling import settle
from novelq.flow.steering import require_note
from novelq.store import files
from novelq.store.book import Book
from novelq.store.chapters import SOUND, authors_copy, chapter_state, edited_chapters
from novelq.store.records import Protection
from novelq.story.chapter import LARGEST_FILE, Chapter
from novelq.story.editing import Order, Orders
from novelq.story.shape import GLOBAL, chapter_scope
from novelq.story.steering import Redo
from novelq.story.values import digest


def sync(book: Book) -> list[int]:
    """Take in every hand edit, word for word. Its facts are read next."""
    settle(book)
    edited = edited_chapters(book)
    for chapter in edited:
        if copy := authors_copy(book, chapter):
            _own(book, chapter, copy)
    notice(book, "edited", "")
    return edited


class Overtaken(BadInput):
    """The chapter has changed since the text that was edited."""


def current(book: Book, chapter: int) -> Chapter:
    """As the author has it, or as far as it has come."""
    if 1 <= chapter <= book.contents.committed and (copy := authors_copy(book, chapter)):
        return copy
    if not (version := book.contents.version(chapter)):
        raise BadInput(f"Chapter {chapter} of {book.name} has not been written yet.")
    return Chapter(book.contents.title_of(chapter), version.text)


def save(book: Book, chapter: int, text: Chapter, seen: str) -> None:
    """`seen` is the digest of the text that the author started from."""
    settle(book)
    require_committed(book, range(chapter, chapter + 1))
    if digest(current(book, chapter).markdown) != seen:
        raise Overtaken(f"Chapter {chapter} has changed since you opened it.")
    put(book, chapter, text)


def put(book: Book, chapter: int, text: Chapter, restores: str | None = None) -> None:
    """Make this the chapter's text. An edit that it replaces is taken in first, and so stays in its history."""
    if not text.prose or len(text.markdown.encode()) > LARGEST_FILE:
        raise BadInput(f"A chapter's text can't be empty, or over {LARGEST_FILE:,} bytes.")
    sync(book)
    if chapter <= book.contents.committed:
        if chapter_state(book, chapter) not in (*SOUND, "missing"):
            files.set_aside(book.path, book.chapter_file(chapter))
        files.replace(book.chapter_file(chapter), text.markdown.encode())  # a crash here leaves a hand edit
        if chapter_state(book, chapter) == "as committed":
            return
    _own(book, chapter, text, restores)


def _own(book: Book, chapter: int, text: Chapter, restores: str | None = None) -> None:
    scope = chapter_scope(chapter)
    withdraw(book, [scope])
    start_afresh(book, scope)
    book.add_decision(scope, "own", text.markdown.encode(), ".md", basis=restores)


def require_rewritable(book: Book, wishes: Sequence[Redo]) -> None:
    settle(book)
    for wish in wishes:
        require_unlocked(book, require_committed(book, range(wish.chapter, wish.chapter + 1)))
        if wish.chapter in book.contents.history.rewrites.open:
            raise BadInput(f"Chapter {wish.chapter} is already being changed. See: novelq status {book.name}")
        if (state := chapter_state(book, wish.chapter)) != "as committed":
            remedy = f"sync {book.name}" if state == "edited" else f"verify {book.name} --repair"
            raise BadInput(f"The file of chapter {wish.chapter} is {state}. First: novelq {remedy}")


def order(book: Book, wishes: Sequence[Redo], kind: Literal["rewrite", "polish"] = "rewrite") -> None:
    require_rewritable(book, wishes)
    for wish in wishes:
        start_afresh(book, chapter_scope(wish.chapter))
    orders = Orders(orders=[Order(chapter=one.chapter, quote="", reason=one.reason, kind=kind) for one in wishes])
    book.add_decision(GLOBAL, "order", orders.to_bytes(), orders=[wish.chapter for wish in wishes])


def wish(chapter: int, note: str) -> Redo:
    return Redo(chapter=chapter, reason=require_note(note))


def approve(book: Book, chapter: int | None) -> int:
    """With the author's edits, if they have made any."""
    waiting = require_awaiting(book, chapter)
    sync(book)
    book.set_run(book.run.model_copy(update={"drafting": True}))
    protect(book, Protection(why="approved", first=waiting, last=waiting))
    return waiting


def require_awaiting(book: Book, chapter: int | None) -> int:
    settle(book)
    if not (waiting := awaiting(book)) or chapter not in (None, waiting):
        which = f"Chapter {chapter} is not" if chapter else "No chapter is"
        raise BadInput(f"{which} waiting for approval. See: novelq status {book.name}")
    if (sent_back := book.contents.history.rewrites.open.get(waiting)) and sent_back.step != "own":
        raise BadInput(f"Chapter {waiting} is being written again. See: novelq status {book.name}")
    return waiting


def lock(book: Book, chapters: range, *, locked: bool) -> None:
    require_committed(book, chapters)
    protect(book, Protection(why="locked" if locked else "unlocked", first=chapters[0], last=chapters[-1]))


def protect(book: Book, protection: Protection) -> None:
    settle(book)
    book.add_decision(GLOBAL, "protect", protection.to_bytes(), protects=protection)


def require_committed(book: Book, chapters: range) -> range:
    if not chapters or chapters[0] < 1 or chapters[-1] > book.contents.committed:
        which = (
            f"chapter {chapters.start}" if len(chapters) == 1 else f"chapters {chapters.start} to {chapters.stop - 1}"
        )
        raise BadInput(f"{book.name} has {book.contents.committed} committed chapters, and not {which}.")
    return chapters


def require_unlocked(book: Book, chapters: range) -> None:
    if locked := sorted(chapter for chapter in book.contents.history.rewrites.locked if chapter in chapters):
        span = f"{locked[0]}-{locked[-1]}" if len(locked) > 1 else locked[0]
        raise BadInput(f"Chapter {locked[0]} is locked. To lift that: novelq unlock {book.name} --chapter {span}")
