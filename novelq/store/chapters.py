"""Telling an author's edit of a chapter's file from damage to it."""

import os
from contextlib import suppress
from datetime import datetime
from typing import Literal

from novelq.errors import BadInput, Damaged
from novelq.store import files
from novelq.store.book import Book
from novelq.store.records import Checkpoint
from novelq.story.chapter import LARGEST_FILE, Chapter
from novelq.story.values import digest, printable, tidy
from novelq.textfiles import read_text

SOUND = ("as committed", "edited")


State = Literal["as committed", "edited", "missing", "empty", "garbled", "cut short"]


def chapter_state(book: Book, chapter: int) -> State:
    """An edit is anything that a person might have saved. Other line ends, spacing or encoding are no change at all."""
    path, known = book.chapter_file(chapter), last_known(book, chapter)
    if (content := files.read(path)) is None:
        return "missing"
    if digest(content) == known.digest:
        return "as committed"
    whole = None
    with suppress(Damaged):
        whole = book.contents.artifacts.text(known)
        if content.strip() and whole.encode().startswith(content) and not _ends_cleanly(content):
            return "cut short"
    try:
        text = read_text(path, LARGEST_FILE).strip()
    except BadInput:
        return "garbled"
    if "\0" in text:
        return "garbled"
    now, was = Chapter.parse(text), Chapter.parse(whole or "")
    if not now.prose:
        return "empty"
    same = tidy(now.prose) == tidy(was.prose) and now.title in ("", was.title)
    return "as committed" if same or digest(text + "\n") == known.digest else "edited"


def last_known(book: Book, chapter: int) -> Checkpoint:
    """The text that the file should have: the committed one, or an edit that is being taken in."""
    history = book.contents.history
    taken_in = history.rewrites.open.get(chapter)
    return taken_in if taken_in and taken_in.step == "own" else history.commits[chapter - 1]


def edited_chapters(book: Book, *, at_a_glance: bool = False) -> list[int]:
    """A file is read again only when the system says that it has been touched.

    A glance passes over those untouched since their commit, and so misses an edit made while that was cut short.
    """
    edited, folder = [], f"{book.path}/chapters"
    for chapter, commit in enumerate(book.contents.history.commits, 1):
        try:
            status = os.stat(f"{folder}/{chapter:04}.md")  # noqa: PTH116 - a Path for each would take longer than this
        except OSError:
            continue
        sign = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, commit.seq)
        if book.unedited.get(chapter) == sign or (
            at_a_glance and status.st_ctime < datetime.fromisoformat(commit.at).timestamp() + 1
        ):
            continue
        if chapter_state(book, chapter) == "edited":
            edited.append(chapter)
        else:
            book.unedited[chapter] = sign
    return edited


def authors_copy(book: Book, chapter: int) -> Chapter | None:
    """None if the file is damaged. One whose title line was taken out keeps the title that it had."""
    state, known = chapter_state(book, chapter), last_known(book, chapter)
    if state == "as committed":
        with suppress(Damaged):
            return Chapter.parse(book.contents.artifacts.text(known))
    if state not in SOUND:
        return None
    title, prose = Chapter.parse(printable(read_text(book.chapter_file(chapter), LARGEST_FILE)))
    return Chapter(title or book.contents.title_of(chapter), prose)


def _ends_cleanly(content: bytes) -> bool:
    """An author who cuts the end of a chapter stops after a sentence."""
    return content.decode(errors="replace").rstrip(" ")[-1] in "\n.!?…'\"’”*。！？」』"
