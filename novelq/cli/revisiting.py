"""The commands that look back over a chapter's versions, or go back."""

import json
from difflib import unified_diff

from novelq.cli import directing, shelf, wording
from novelq.errors import BadInput
from novelq.flow import versions
from novelq.flow.versions import Take, take_of, takes_of
from novelq.story.chapter import Chapter
from novelq.story.measures import sentences


def history(name: str, chapter: int, version: int | None, *, as_json: bool) -> None:
    book = shelf.book(name)
    takes = takes_of(book, chapter)
    shown = takes if version is None else [take_of(takes, version)]
    if as_json:
        print(json.dumps([take.model_dump() for take in shown], indent=2, ensure_ascii=False))
    elif version is not None:
        print(Chapter(shown[0].title, shown[0].text).markdown, end="")
    else:
        for take in takes:
            how = f"{take.how} by {take.model}" if take.model else take.how
            place = " (in the book)" if take.stands else " (once in the book)" * take.committed
            print(
                f"{take.number:3}  {take.at[:16].replace('T', ' '):16}  "
                f"{take.length:6,} {book.contents.language.unit}  {how}{place}"
            )


def diff(name: str, chapter: int, old: int | None, new: int | None) -> None:
    takes = takes_of(shelf.book(name), chapter)
    after = take_of(takes, len(takes) if new is None else new)
    before = take_of(takes, max(1, after.number - 1) if old is None else old)
    lines = unified_diff(
        _lines(before), _lines(after), f"version {before.number}", f"version {after.number}", n=1, lineterm=""
    )
    print("\n".join(lines) or f"Versions {before.number} and {after.number} are the same.")


def restore(name: str, chapter: int, version: int) -> None:
    book = shelf.book(name)
    with book.transaction():
        versions.restore(book, chapter, version)
    directing.see_through(book)
    print(f"Chapter {chapter} has the text of version {version} again.")


def rewind(name: str, last: int | None, *, undo: bool) -> None:
    if undo == (last is not None):
        raise BadInput("Give either --to N or --undo.")
    book = shelf.book(name)
    with book.transaction():
        versions.undo_rewind(book) if last is None else versions.rewind(book, last)
    print(f"{name} now has {wording.count(book.contents.committed, 'chapter')}. Every version is still in its history.")
    print(f"To take this back: {wording.command('rewind', name, '--undo')}")


def _lines(take: Take) -> list[str]:
    """A sentence to a line, so that a changed word doesn't show a whole paragraph."""
    return [f"# {take.title}", *(line for paragraph in take.text.split("\n\n") for line in ("", *sentences(paragraph)))]
