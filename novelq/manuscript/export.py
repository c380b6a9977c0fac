"""Exporting the committed chapters, as the author has them in chapters/."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from novelq.errors import BadInput
from novelq.store import files
from novelq.store.book import SPEC, Book
from novelq.store.chapters import SOUND, chapter_state
from novelq.story.chapter import LARGEST_FILE, Chapter
from novelq.story.values import printable
from novelq.textfiles import read_text

_REHEARSAL = "This is placeholder text from a rehearsal. No model wrote it."
# All that Markdown would take for markup, except emphasis and scene breaks, which are meant.
_INLINE_MARKUP = re.compile(r"[\\`<\[\]]|&(?=#?\w+;)|~(?=~)")
_BLOCK_MARKUP = re.compile(r"^( *\d+(?=[.)](?: |$))| *(?=[#>=|]|[-+] |-+ *$|\* (?![* ]*$)))", re.MULTILINE)

Block = tuple[int, str]  # the level of a heading, or 0 for prose


def export(book: Book, target: Path, chapters: range) -> list[int]:
    """Replace the target, in the format that its suffix names. Returns the chapters whose files were of no use."""
    if not (render := _FORMATS.get(target.suffix.lower())):
        raise BadInput(f"Can't tell a format from the name {target.name}. End it in {' or '.join(_FORMATS)}.")
    if not book.contents.committed:
        raise BadInput(f"{book.name} has no committed chapter yet. See: novelq status {book.name}")
    target = target.resolve()
    if any((folder / SPEC).exists() for folder in target.parent.parents):
        raise BadInput(f"{target} is among a book's own files. Export to somewhere else.")
    edited = {number: _authors_copy(book, number) for number in chapters}
    document = "\n\n".join(render(level, printable(text)) for level, text in _blocks(book, edited)) + "\n"
    try:
        files.replace(target, document.encode())
    except OSError as error:
        raise BadInput(f"Can't write {target}: {error.strerror}.") from None
    return [number for number, chapter in edited.items() if not chapter]


def _authors_copy(book: Book, number: int) -> Chapter | None:
    sound = chapter_state(book, number) in SOUND
    chapter = Chapter.parse(read_text(book.chapter_file(number), LARGEST_FILE)) if sound else None
    return chapter if chapter and chapter.prose else None


def _blocks(book: Book, edited: dict[int, Chapter | None]) -> Iterator[Block]:
    contents = book.contents
    volumes = {volume.first: volume for volume in contents.volumes} if len(contents.volumes) > 1 else {}
    yield 1, contents.foundation.title
    if book.spec.rehearsal:
        yield 0, _REHEARSAL
    for number, copy in edited.items():
        if volume := volumes.get(number):
            yield 2, volume.title
        chapter = copy or Chapter.parse(contents.artifacts.text(contents.history.commits[number - 1]))
        yield 3 if volumes else 2, contents.language.heading(number, chapter.title)
        yield 0, chapter.prose


def _markdown(level: int, text: str) -> str:
    text = _INLINE_MARKUP.sub(r"\\\g<0>", text)
    return f"{'#' * level} " + text.replace("#", r"\#") if level else _BLOCK_MARKUP.sub(r"\1\\", text)


def _text(level: int, text: str) -> str:
    return f"\n{text}" if level > 1 else text


_FORMATS: dict[str, Callable[[int, str], str]] = {".md": _markdown, ".markdown": _markdown, ".txt": _text}
