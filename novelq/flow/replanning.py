"""Changing the plans of a book that is under way. Each change is one line of the log, so it is whole or not made."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from novelq.errors import BadInput
from novelq.flow.requeueing import withdraw
from novelq.flow.settling import settle
from novelq.store.book import Book
from novelq.store.contents import Contents
from novelq.story.notes import Tome
from novelq.story.plans import Part
from novelq.story.shape import GLOBAL, MOST_CHAPTERS, arrange, chapter_scope
from novelq.story.values import Value

_GOES_ON = "The story goes on from where it stood. What that left open, or set in motion, brings on a new conflict."


def replan(book: Book, step: str, value: Value, chapters: Iterable[int], redo: Sequence[str] = ()) -> list[int]:
    """Log the value, and have these chapters outlined and written again. Returns those that had been outlined."""
    settle(book)
    contents = book.contents
    void = sorted(chapter for chapter in set(chapters) if chapter > contents.committed and contents.outlined(chapter))
    planning = [
        f"{sent.scope}/{sent.step}" for sent in book.attempts.open.values() if sent.step in ("outline", "volume_plan")
    ]
    withdraw(book, {*map(chapter_scope, void), *redo, *planning})
    book.add_decision(GLOBAL, step, value.to_bytes(), void=void or None, redo=list(redo) or None)
    return void


def plans_after(contents: Contents, chapter: int) -> list[str]:
    """The labels of the plans of the volumes and arcs that begin after it."""
    kinds = (("volume_plan", contents.volumes), ("outline", contents.arcs))
    return [
        f"{one.scope}/{step}"
        for step, spans in kinds
        for one in spans
        if one.first > chapter and contents.has(one.scope, step)
    ]


def outlined_after(contents: Contents, chapter: int) -> range:
    return range(chapter + 1, (contents.arcs[-1].last if contents.arcs else 0) + 1)


def require_size(book: Book, total: int) -> None:
    least = max(
        1, book.contents.committed + bool(book.pending), book.contents.history.imported + (not book.contents.is_founded)
    )
    if not least <= total <= MOST_CHAPTERS:
        rewind = f" To drop chapters: novelq rewind {book.name} --to N" * (total < book.contents.committed)
        raise BadInput(f"{book.name} can have from {least:,} to {MOST_CHAPTERS:,} chapters, not {total:,}.{rewind}")


def resize(book: Book, total: int, tomes: Sequence[Tome] | None = None) -> None:
    """A volume that has begun keeps its plan, unless the book now ends within it. `tomes` lays the rest out anew."""
    settle(book)
    contents, layout = book.contents, book.contents.layout
    if total == contents.chapters and tomes is None:
        return
    require_size(book, total)
    if not contents.is_founded:
        replan(book, "layout", layout.model_copy(update={"chapters": total}), ())
        return
    begun = [volume for volume in contents.volumes if volume.first <= contents.committed]
    volumes, later = [volume.part for volume in begun], [volume.part for volume in contents.volumes[len(begun) :]]
    arcs = {one.scope: [arc.part for arc in contents.arcs_of(one)] for one in begun if one.scope in layout.arcs}
    kept = min(total, begun[-1].last if begun else 0)
    if total > kept:
        parts = later or [Part(title=volumes[-1].title, story=_GOES_ON, chapters=1)]
        volumes += arrange(
            parts, contents.notes.volumes if tomes is None else tomes, range(kept + 1, total + 1), len(begun)
        )
    else:
        volumes[-1] = replace(begun[-1], last=total).part
        cut = [replace(arc, last=min(arc.last, total)) for arc in contents.arcs_of(begun[-1]) if arc.first <= total]
        arcs[begun[-1].scope] = [arc.part for arc in cut]
    # The arc that ended the book, or now does, is outlined again too.
    last_arc = contents.arc_at(kept) if total != contents.chapters and (total == kept or not later) else None
    imported = min(layout.imported, len(begun))
    changed = layout.model_copy(update={"volumes": volumes, "arcs": arcs, "chapters": total, "imported": imported})
    replan(
        book,
        "layout",
        changed,
        outlined_after(contents, last_arc.first - 1 if last_arc else kept),
        plans_after(contents, kept),
    )


def refound(book: Book) -> None:
    """Have the foundation made again. Nothing that a model wrote may be committed yet."""
    contents = book.contents
    redo = [f"{GLOBAL}/foundation", *plans_after(contents, contents.committed)]
    replan(book, "replan", contents.guidance, outlined_after(contents, contents.committed), redo)
