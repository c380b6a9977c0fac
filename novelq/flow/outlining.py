"""Taking in the author's notes and outlines."""

from collections.abc import Mapping
from contextlib import suppress

from novelq.errors import BadInput
from novelq.flow import replanning
from novelq.flow.guidance import require_length
from novelq.store.book import Book
from novelq.story.notes import Notes
from novelq.story.outlines import read_outline

LONGEST_PREMISE = 200_000  # characters, of all that isn't a chapter's entry. Every plan's brief has it.
LONGEST_NOTES = 2_000_000  # characters
_LONGEST_ENTRY = 20_000


def with_notes(before: Notes, texts: Mapping[str, str], starts: Mapping[int, int]) -> Notes:
    """A file takes the place of an earlier one of its name. `starts` has the first chapters of the book's volumes."""
    sources = {source.name: source for source in before.sources}
    for name in sorted(texts, key=lambda name: _needs_others(name, texts[name])):
        placed = {tome.number: tome.first for tome in Notes(sources=list(sources.values())).volumes if tome.first}
        ends = {tome.number + 1: tome.last + 1 for tome in Notes(sources=list(sources.values())).volumes if tome.last}
        source = read_outline(name, texts[name], {**starts, **ends, **placed})
        if not any(map(str.isalpha, texts[name])):
            raise BadInput(f"{name} is empty. Say in a sentence or more what the book is about.")
        for entry in source.entries:
            require_length(entry.words or 3000, f"Chapter {entry.first} in {name}")
            if len(entry.text) > _LONGEST_ENTRY:
                raise BadInput(
                    f"Chapter {entry.first} in {name} has {len(entry.text):,} characters, and an entry may have "
                    f"{_LONGEST_ENTRY:,}. If the file is a manuscript, use: novelq import"
                )
        if source.digest not in (known.digest for known in sources.values()):
            sources[name] = source
    general = sum(len(source.general) for source in sources.values())
    whole = general + sum(len(entry.text) for source in sources.values() for entry in source.entries)
    if general > LONGEST_PREMISE or whole > LONGEST_NOTES:
        raise BadInput(
            f"The notes have {whole:,} characters, {general:,} of them outside the chapters' entries. "
            f"The limits are {LONGEST_NOTES:,} and {LONGEST_PREMISE:,}."
        )
    return Notes(sources=list(sources.values()), has_premise=before.has_premise)


def revised_notes(book: Book, texts: Mapping[str, str]) -> Notes:
    contents = book.contents
    new = {
        name: text
        for name, text in texts.items()
        if contents.notes.sources or text.split() != book.spec.premise.split()
    }
    return with_notes(contents.notes, new, {number: one.first for number, one in enumerate(contents.volumes, 1)})


def take_in(book: Book, notes: Notes) -> None:
    """Call inside the book's transaction. Only the chapters whose entries change are outlined again."""
    contents, before = book.contents, book.contents.notes
    if notes.sources == before.sources:
        return
    changed = [
        n
        for n in range(contents.committed + 1, max(notes.last, before.last) + 1)
        if notes.written(n) != before.written(n)
    ]
    unbegun = [volume for volume in contents.volumes if volume.first > contents.committed]
    drafted = contents.history.furthest
    reshapes = notes.volumes != before.volumes or any(
        v.first > drafted and n in v.chapters for v in unbegun for n in changed
    )
    if contents.is_founded and (notes.last > max(contents.chapters, before.last) or (unbegun and reshapes)):
        replanning.resize(book, max(contents.chapters, notes.last * (notes.last > before.last)), notes.volumes)
    replanning.replan(book, "notes", notes, changed)


def _needs_others(name: str, text: str) -> bool:
    with suppress(BadInput):
        read_outline(name, text, {})
        return False
    return True
