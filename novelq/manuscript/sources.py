"""A manuscript from a file or from a folder of chapters, within the limits."""

import re
from pathlib import Path

from novelq.errors import BadInput
from novelq.manuscript.marks import is_told
from novelq.manuscript.paragraphs import Lining
from novelq.manuscript.reading import KINDS, LARGEST_MANUSCRIPT, TEXTS, text_of
from novelq.manuscript.splitting import Manuscript, split
from novelq.story.chapter import Chapter
from novelq.story.headings import Heading, heading_of, is_sentence
from novelq.story.measures import tokens
from novelq.story.shape import MOST_CHAPTERS
from novelq.story.values import one_line

LONGEST_CHAPTER = 100_000  # tokens, which one call has to read


def manuscript_at(path: Path) -> Manuscript:
    manuscript = _of_folder(path) if path.is_dir() else split(text_of(path), path.stem)
    if not any(any(map(str.isalpha, chapter.prose)) for chapter in manuscript.chapters):
        raise BadInput(f"{path} has no text to import.")
    if len(manuscript.chapters) > MOST_CHAPTERS - 1:
        raise BadInput(f"{path} has {len(manuscript.chapters):,} chapters, and the limit is {MOST_CHAPTERS - 1:,}.")
    for number, chapter in enumerate(manuscript.chapters, 1):
        if len(chapter.prose) > LONGEST_CHAPTER and (size := tokens(chapter.prose)) > LONGEST_CHAPTER:
            raise BadInput(
                f"Chapter {number} of {path} ({chapter.title or 'untitled'}) has about {size:,} tokens, "
                f"and the limit is {LONGEST_CHAPTER:,}. Give it more headings."
            )
    if not any(map(str.isalnum, manuscript.title)):
        manuscript.title = "Untitled"
    return manuscript


def _of_folder(folder: Path) -> Manuscript:
    """A file to a chapter, in the order of the numbers in their names."""
    inner = next(
        (path for name in ("chapters", "novel/chapters", "output/novel/chapters") if (path := folder / name).is_dir()),
        folder,
    )
    parts = [inner, *(path for path in inner.iterdir() if path.is_dir() and _is_volume(path.name))]
    paths = [
        path
        for part in parts
        for path in part.iterdir()
        if path.suffix.lower() in KINDS and path.name[0] not in ".~" and path.is_file()
    ]
    if sum(path.stat().st_size for path in paths) > LARGEST_MANUSCRIPT:
        raise BadInput(f"The files in {inner} are over the limit of {LARGEST_MANUSCRIPT:,} bytes.")
    book, numbered = Manuscript(folder.resolve().name), any(_order(path)[1] for path in paths)
    for path in sorted(paths, key=lambda path: _place(path, inner)):
        (rank, numbers, _), lines = _order(path), (text := text_of(path)).strip().split("\n")
        lines = lines[2:] if lines[0].startswith("Title: ") and path.suffix.lower() not in TEXTS else lines
        heading, named = heading_of(lines[0]) if lines and len(lines[0]) < 160 else None, _named(path.stem)
        heading = (
            heading
            if heading and (heading.level or (heading.kind in ("chapter", "named") and not _is_prose(heading)))
            else None
        )
        title = one_line(heading.rest if heading else named.rest if named else "" if numbers else path.stem)
        chapter = Chapter(title, Lining.of(text).prose(lines[bool(heading) :]))
        aside = (name := heading or named) and name.kind == "named" and not name.runs_on
        if not chapter.prose or (numbered and not numbers and not (named and named.kind == "named")):
            book.remarks.append(f"{path.name} is empty, or has no number as the others do, so it was passed over.")
        elif rank == 0 or (not book.chapters and aside and len(paths) > 1):
            book.front = f"{book.front}\n\n{chapter.markdown if title else chapter.prose}".strip()
        elif aside and book.chapters:  # so that the numbers hold
            book.chapters[-1] = Chapter(
                book.chapters[-1].title, f"{book.chapters[-1].prose}\n\n{title}\n\n{chapter.prose}"
            )
        else:
            book.chapters.append(chapter)
    return book


def _is_prose(heading: Heading) -> bool:
    return is_sentence(heading.rest) or (heading.runs_on and heading.rest[0].islower() and is_told(heading.rest))


def _is_volume(name: str) -> bool:
    return bool((heading := heading_of(name)) and heading.kind == "volume")


def _named(stem: str) -> Heading | None:
    """The last heading in a name such as "03 Prologue" or "Part 2 Chapter 1"."""
    outer = heading_of(stem)
    inner = heading_of(outer.rest) if outer and outer.kind in ("bare", "volume") else None
    return inner if inner and inner.kind in ("chapter", "named") else outer


def _place(path: Path, root: Path) -> tuple[int, int, tuple[int, list[int], str]]:
    volume = heading_of(path.parent.name) if path.parent != root else None
    return (1, volume.number, _order(path)) if volume else (_order(path)[0], 0, _order(path))


def _order(path: Path) -> tuple[int, list[int], str]:
    named, inner = heading_of(path.stem), _named(path.stem)
    numbers = [int(one) for one in re.findall(r"\d{1,9}", path.stem)]
    if named and (
        named.kind == "chapter" or (named.number and not numbers and not (named.kind == "bare" and named.rest))
    ):
        numbers = [named.number]
    if named and inner and (named.kind, inner.kind) == ("volume", "chapter"):
        numbers = [named.number, inner.number]
    if not numbers and named and named.kind == "named":
        return (0 if re.match(r"pr|fore|intro|ded|[楔序引前]", path.stem, re.IGNORECASE) else 2), [], path.stem
    return int(any(numbers) or not numbers), numbers, path.stem.casefold()
