"""How a rewrite ends other than in a commit, so that the old chapter stands; and how a note ends."""

from collections.abc import Sequence
from typing import Literal

from novelq.flow.guard import Holdup
from novelq.steps.verdicts import order_of
from novelq.store.book import Book
from novelq.store.chapters import chapter_state
from novelq.story.editing import Order
from novelq.story.shape import GLOBAL, chapter_of, chapter_scope
from novelq.story.steering import Redo, Steered
from novelq.story.values import Value


class Abandoned(Value):
    order: Order
    outcome: Literal["proposed", "failed"]
    reason: str


def spare_protected(book: Book) -> None:
    """A review only proposes changes to a chapter that is the author's, whenever it has become so."""
    if book.pending:  # its file may already hold the new text
        return
    contents, rewrites = book.contents, book.contents.history.rewrites
    for chapter, review in list(rewrites.open.items()):
        working, standing = contents.working(chapter), contents.standing(chapter)
        by_review = review.step == "review"
        if review.step == "own":
            continue
        if why := rewrites.locked.get(chapter) or (by_review and rewrites.protected.get(chapter)):
            _abandon(book, chapter, "proposed", f"it has been {why}")
        elif (state := chapter_state(book, chapter)) != "as committed":
            _abandon(book, chapter, "proposed", "it has been edited" if state == "edited" else f"its file is {state}")
        elif by_review and book.run.approval and chapter >= book.run.approval:
            _abandon(book, chapter, "proposed", "the author approves each chapter")
        elif by_review and chapter not in (review.orders or [])[: book.run.rewrites]:
            _abandon(book, chapter, "proposed", f"a review may order only {book.run.rewrites} (--rewrites)")
        elif working and standing and working.written != standing.written and working.text == standing.text:
            _abandon(book, chapter, "failed", "the writer changed nothing")


def abandon_failed(book: Book, failed: Sequence[Holdup]) -> bool:
    for chapter, reason in {chapter_of(holdup.scope) or 0: holdup.reason for holdup in failed}.items():
        if chapter:
            _abandon(book, chapter, "failed", reason)
        else:
            close_note(book, failure=reason)
    return bool(failed)


def close_note(book: Book, done: Sequence[str] = (), proposed: Sequence[Redo] = (), failure: str | None = None) -> None:
    note = book.contents.history.notes[0]
    steered = Steered(
        note=book.contents.artifacts.text(note), done=list(done), proposed=list(proposed), failure=failure
    )
    book.add_decision(GLOBAL, "steered", steered.to_bytes(), basis=note.key)


def _abandon(book: Book, chapter: int, outcome: Literal["proposed", "failed"], reason: str) -> None:
    order = order_of(book.contents, book.contents.history.rewrites.open[chapter], chapter)
    book.add_decision(
        chapter_scope(chapter), "abandon", Abandoned(order=order, outcome=outcome, reason=reason).to_bytes()
    )
