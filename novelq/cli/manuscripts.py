"""The `import` and `export` commands."""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from novelq.cli import shelf, wording, writing
from novelq.cli.following import agrees
from novelq.errors import BadInput
from novelq.flow import importing, publishing
from novelq.flow.estimate import estimate_reading
from novelq.flow.opening import Opening, Request
from novelq.manuscript.edition import Edition, Imprint
from novelq.manuscript.splitting import Manuscript
from novelq.store.book import Book
from novelq.story.language import Language

_ENDS = 8  # of a long list of chapters, how many are shown from each end


def take_in(request: Request, path: Path, *, dry_run: bool, as_json: bool, ask: bool, detach: bool) -> None:
    from novelq.manuscript.sources import manuscript_at

    library = shelf.library()
    exists, manuscript = library.has(request.name), manuscript_at(path)
    opening = importing.opening_for(request, manuscript)
    language = Language(opening.spec.language)
    lengths = [language.length(chapter.prose) for chapter in manuscript.chapters]
    if as_json:
        print(json.dumps(_described(manuscript, lengths, language), indent=2, ensure_ascii=False))
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        if not as_json:
            _show(manuscript, lengths, language, whole=dry_run)
        if dry_run:
            return
        if exists:
            importing.require_same(library.open(request.name), manuscript)
            writing.write(replace(request, until=len(lengths)), detach=detach, ask=False)
            return

        def furnish(book: Book) -> None:
            importing.furnish(book, manuscript)
            opening.furnish(book)

        writing.begin(request, opening, furnish, lambda: _agreed(opening, lengths, language, ask=ask), detach=detach)


def export(name: str, target: Path | None, chapters: range | None, more: int | None, imprint: Imprint) -> None:
    book = shelf.book(name)
    if more is not None:
        if chapters or imprint != Imprint():
            raise BadInput("--next gives plain text files, and takes only -o FOLDER.")
        edition, paths = publishing.publish(book, target or Path(f"{name}-serial"), more)
        print(*paths, f"Locked {wording.numbers(_numbers(edition))}. The next export goes on from there.", sep="\n")
    elif target:
        edition = publishing.export(book, target, chapters or range(1, book.contents.committed + 1), imprint)
        print(f"Exported {len(_numbers(edition))} of {book.contents.chapters} chapters to {target}.")
    else:
        raise BadInput("Say where to, with -o FILE: an .epub, .docx, .md or .txt.")
    for chapter in edition.unusable:
        print(f"The file of chapter {chapter} is missing or damaged, so its committed text was used.")


def _numbers(edition: Edition) -> list[int]:
    return [section.number for section in edition.sections if section.number]


def _described(manuscript: Manuscript, lengths: list[int], language: Language) -> dict[str, object]:
    chapters = enumerate(zip(manuscript.chapters, lengths, strict=True), 1)
    return {
        "title": manuscript.title,
        "language": language.tag,
        "chapters": [{"number": number, "title": one.title, "length": size} for number, (one, size) in chapters],
        "volumes": [{"first": first, "title": title} for first, title in manuscript.volumes.items()],
        "front": language.length(manuscript.front),
        "left_out": language.length(manuscript.left_out),
        "remarks": manuscript.remarks,
    }


def _show(manuscript: Manuscript, lengths: list[int], language: Language, *, whole: bool) -> None:
    count, unit = len(lengths), language.unit
    print(f"{manuscript.title}: {wording.count(count, 'chapter')}, {sum(lengths):,} {unit}, in {language.name}.")
    if manuscript.front:
        print(f"Before chapter 1, kept in chapters/0000.md: {language.length(manuscript.front):,} {unit}.")
    for number, chapter in enumerate(manuscript.chapters, 1):
        if whole or count <= 5 * _ENDS or not _ENDS < number <= count - _ENDS:
            print(*filter(None, [manuscript.volumes.get(number)]), sep="", end="\n" * (number in manuscript.volumes))
            print(
                f"{number:5}  {lengths[number - 1]:7,}  {chapter.title or f'({chapter.prose[:40].splitlines()[0]}…)'}"
            )
        elif number == _ENDS + 1:
            print("    …  (--dry-run lists them all)")
    if manuscript.left_out:
        print(f"Not part of the book, kept in {importing.LEFT_OUT}: {language.length(manuscript.left_out):,} {unit}.")
    for remark in manuscript.remarks[: None if whole else _ENDS]:
        print(remark)


def _agreed(opening: Opening, lengths: list[int], language: Language, *, ask: bool) -> bool:
    print(f"Reading it will cost roughly {wording.money(estimate_reading(lengths, language, opening.run))}.")
    return not ask or agrees("Import it?", unasked=True)
