"""Writing an edition to a file, in the format that its name says."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from novelq.errors import BadInput
from novelq.manuscript.edition import Edition, paragraphs
from novelq.store import files
from novelq.store.book import SPEC

# All that Markdown would take for markup, except emphasis and scene breaks, which are meant.
_INLINE_MARKUP = re.compile(r"[\\`<\[\]]|&(?=#?\w+;)|~(?=~)")
_BLOCK_MARKUP = re.compile(r"^( *\d+(?=[.)](?: |$))| *(?=[#>=|]|[-+] |-+ *$|\* (?![* ]*$)))", re.MULTILINE)

Block = tuple[int, str]  # the level of a heading, or 0 for prose


def export(edition: Edition, target: Path) -> None:
    _write(target, render(edition, target.name))


def render(edition: Edition, name: str) -> bytes:
    suffix = Path(name).suffix.lower()
    if edition.imprint.cover and suffix not in (".epub", ".docx"):
        raise BadInput("Only an .epub or a .docx file can have a cover.")
    if suffix == ".epub":
        from novelq.manuscript.epub import epub

        return epub(edition)
    if suffix == ".docx":
        from novelq.manuscript.word import docx

        return docx(edition)
    if not (form := _FORMATS.get(suffix)):
        raise BadInput(f"Can't tell a format from the name {name}. End it in .epub, .docx, .md or .txt.")
    return ("\n\n".join(form(level, text) for level, text in _blocks(edition)) + "\n").encode()


def export_each(edition: Edition, folder: Path) -> list[Path]:
    """A file for each chapter, with no markup, to paste into a serial's site."""
    texts: dict[Path, list[str]] = {}
    for section in edition.sections:
        lines = ("* * *" if runs is None else "".join(run.text for run in runs) for runs in paragraphs(section.prose))
        if section.heading:
            texts.setdefault(folder / f"{section.number:04}.txt", []).extend([section.heading, *lines])
    for path, parts in texts.items():
        _write(path, ("\n\n".join(parts) + "\n").encode())
    return list(texts)


def _write(target: Path, content: bytes) -> None:
    target = target.resolve()
    if any((folder / SPEC).exists() for folder in target.parent.parents):
        raise BadInput(f"{target} is among a book's own files. Export to somewhere else.")
    try:
        files.replace(target, content)
    except OSError as error:
        raise BadInput(f"Can't write {target}: {error.strerror}.") from None


def _blocks(edition: Edition) -> Iterator[Block]:
    yield 1, edition.title
    yield from [(0, edition.imprint.author)] * bool(edition.imprint.author)
    level = 3 if edition.has_volumes else 2
    for section in edition.sections:
        blocks = ((2, section.volume), (level if section.number else 2, section.heading), (0, section.prose))
        yield from (block for block in blocks if block[1])


def _markdown(level: int, text: str) -> str:
    text = _INLINE_MARKUP.sub(r"\\\g<0>", text)
    return f"{'#' * level} " + text.replace("#", r"\#") if level else _BLOCK_MARKUP.sub(r"\1\\", text)


def _text(level: int, text: str) -> str:
    return f"\n{text}" if level > 1 else text


_FORMATS: dict[str, Callable[[int, str], str]] = {".md": _markdown, ".markdown": _markdown, ".txt": _text}
