"""Changes to a book that need no model. Each is called inside the book's transaction."""

from novelq.clock import timestamp
from novelq.errors import BadInput
from novelq.flow.gate import give_up
from novelq.flow.guard import Holdup, survey
from novelq.steps.commit import Commit
from novelq.store import saga
from novelq.store.book import Book
from novelq.store.records import Event, Run
from novelq.story.shape import GLOBAL, chapter_of


def commit(book: Book, now: float) -> None:
    """Finish the commit that was begun, or make the next one if it is ready."""
    if not book.pending:
        step = next((step for step in survey(book, now).ready if isinstance(step, Commit)), None)
        if not step:
            return
        saga.start(book, step.payload())
    begun = book.pending
    assert begun
    try:
        saga.finish(book)
    except saga.Conflict as conflict:
        book.note(
            Event(kind="refused", at=timestamp(), scope=begun.scope, step="commit", key=begun.key, reason=str(conflict))
        )


def resume(book: Book, run: Run) -> None:
    """Go on under these settings. Calls that an embedded run or another driver had in flight are gone."""
    if "embedded" in (run.driver, book.run.driver):
        interrupt(book)
    book.set_run(run)
    if book.attempts.halted:
        book.note(Event(kind="resumed", at=timestamp()))


def interrupt(book: Book) -> None:
    give_up(book, list(book.attempts.open), "withdrawn", "the run was stopped", called=True)


def pause(book: Book) -> None:
    """Send nothing more. Calls in flight are paid for, so they finish and are recorded."""
    book.set_run(book.run.model_copy(update={"paused": True}))


def requeue(book: Book, chapter: int | None, now: float) -> list[Holdup]:
    """Give a fresh start to the stuck steps that hold this chapter up, or to all of them."""
    if chapter is not None and not 1 <= chapter <= (book.contents.chapters or chapter):
        raise BadInput(f"{book.name} has no chapter {chapter}: it has {book.contents.chapters}.")
    freed = [stuck for stuck in survey(book, now).stuck if chapter is None or _concerns(book, stuck.scope, chapter)]
    seq = book.contents.history.seq
    book.note(*(Event(kind="requeued", at=timestamp(), scope=stuck.scope, after=seq) for stuck in freed))
    return freed


def _concerns(book: Book, scope: str, chapter: int) -> bool:
    if number := chapter_of(scope):
        return number == chapter
    return scope == GLOBAL or book.contents.span(scope).first <= chapter
