"""Telling an author's edit of a chapter's file from damage to it."""

from contextlib import suppress
from typing import Literal

from novelq.errors import BadInput, Damaged
from novelq.store import files
from novelq.store.book import Book
from novelq.story.chapter import LARGEST_FILE
from novelq.story.values import digest
from novelq.textfiles import read_text

SOUND = ("as committed", "edited")


def chapter_state(
    book: Book, chapter: int
) -> Literal["as committed", "edited", "missing", "empty", "garbled", "cut short"]:
    """An edit is anything that a person might have saved. Other line ends or another encoding are no change at all."""
    path, commit = book.chapter_file(chapter), book.contents.history.commits[chapter - 1]
    if (content := files.read(path)) is None:
        return "missing"
    if digest(content) == commit.digest:
        return "as committed"
    with suppress(Damaged):
        whole = book.contents.artifacts.text(commit).encode()
        if content.strip() and whole.startswith(content) and not _ends_cleanly(content):
            return "cut short"
    try:
        text = read_text(path, LARGEST_FILE).strip()
    except BadInput:
        return "garbled"
    if not text or "\0" in text:
        return "garbled" if text else "empty"
    return "as committed" if digest(text + "\n") == commit.digest else "edited"


def _ends_cleanly(content: bytes) -> bool:
    """An author who cuts the end of a chapter stops after a sentence."""
    return content.decode(errors="replace").rstrip(" ")[-1] in "\n.!?…'\"’”*。！？」』"
