"""`plan.yaml`: the foundation and the coming outline, laid out for the author to read and change."""

from typing import Any

import yaml
from pydantic import ValidationError

from novelq.errors import BadInput
from novelq.flow.requeueing import withdraw
from novelq.flow.settling import settle
from novelq.store import files
from novelq.store.book import Book
from novelq.story.plans import Foundation, Outline
from novelq.story.shape import GLOBAL, chapter_scope
from novelq.story.values import Value
from novelq.textfiles import read_text

PLAN = "plan.yaml"
_LARGEST_FILE = 2_000_000  # bytes
_HEAD = """\
# Change whatever you like here, and then run `novelq write`, or `novelq plan` to look again.
# Keep the indentation, the chapters' numbers and the sizes of the volumes. Put a text that has ": " or " #" in quotes.
"""


class _Shown(Value):
    made_from: list[str]  # the keys of the two checkpoints
    foundation: Foundation
    outline: Outline


def _standing(book: Book) -> _Shown | None:
    contents, history = book.contents, book.contents.history
    arc = contents.arc_at(contents.committed + 1)
    foundation, outline = history.latest(GLOBAL, "foundation"), arc and history.latest(arc.scope, "outline")
    if not (foundation and outline and contents.outlined(contents.committed + 1)):
        return None
    return _as_of(book, [foundation.key, outline.key])


def _as_of(book: Book, keys: list[str]) -> _Shown:
    foundation, outline = (book.contents.history.by_key[key] for key in keys)
    value = book.contents.artifacts.value
    return _Shown(made_from=keys, foundation=value(foundation, Foundation), outline=value(outline, Outline))


def write(book: Book) -> None:
    """Call inside the book's transaction."""
    take_in(book)
    if shown := _standing(book):
        text = yaml.safe_dump(shown.model_dump(exclude_none=True), allow_unicode=True, sort_keys=False, width=100)
        files.replace(book.path / PLAN, (_HEAD + text).encode())


def edited(book: Book) -> _Shown | None:
    """What the file says, if the author has changed it."""
    if not (path := book.path / PLAN).exists():
        return None
    try:
        shown = _Shown.model_validate(_filled(yaml.load(read_text(path, _LARGEST_FILE), yaml.BaseLoader)))
    except yaml.YAMLError as error:
        raise BadInput(f"{path} can't be read: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadInput(f"{path}, at {' > '.join(map(str, fault['loc'])) or 'its top'}: {fault['msg']}.") from None
    known = len(shown.made_from) == 2 and all(key in book.contents.history.by_key for key in shown.made_from)
    if known and shown == (was := _as_of(book, shown.made_from)):
        return None
    if not known or _frame(shown) != _frame(was):
        raise BadInput(
            f"{path} has lost or gained chapters, volumes or its `made_from`. Put them back, or delete the file. "
            "To change the book's length, use --chapters."
        )
    now = _standing(book)
    if (
        not now
        or now.foundation not in (was.foundation, shown.foundation)
        or now.outline not in (was.outline, shown.outline)
    ):
        raise BadInput(f"The book has moved on since {path} was made. Move the file away, and run `novelq plan` again.")
    return shown


def take_in(book: Book) -> None:
    """Call inside the book's transaction. The file goes, so that it can't outlive the plans that it shows."""
    settle(book)
    contents = book.contents
    if (shown := edited(book)) and (now := _standing(book)) and (arc := contents.arc_at(contents.committed + 1)):
        if shown.foundation != now.foundation:
            book.add_decision(GLOBAL, "foundation", _with_volumes(book, shown.foundation, now.foundation).to_bytes())
        if shown.outline != now.outline:
            void = [
                one.number
                for one in shown.outline.chapters
                if one not in now.outline.chapters and one.number > contents.committed
            ]
            withdraw(book, list(map(chapter_scope, void)))
            book.add_decision(arc.scope, "outline", shown.outline.to_bytes(), void=void or None)
    if (book.path / PLAN).exists():
        files.remove(book.path / PLAN)


def _with_volumes(book: Book, edit: Foundation, before: Foundation) -> Foundation:
    """A newer foundation's volumes take the place of any that a change of length has set."""
    standing = [volume.part for volume in book.contents.volumes[book.contents.layout.imported :]]
    return edit if standing in (before.volumes, []) else edit.model_copy(update={"volumes": standing})


def _frame(shown: _Shown) -> list[list[int]]:
    return [[one.number for one in shown.outline.chapters], [one.chapters for one in shown.foundation.volumes]]


def _filled(document: Any) -> Any:  # noqa: ANN401 - whatever the file holds
    """A thread that is let go has no chapter, and the file leaves that out."""
    outline = document.get("outline") if isinstance(document, dict) else None
    for due in outline.get("due", ()) if isinstance(outline, dict) else ():
        if isinstance(due, dict):
            due.setdefault("chapter", None)
    return document
