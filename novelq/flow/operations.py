"""Changes to a book that need no model. Each is called inside the book's transaction."""

from novelq.clock import timestamp
from novelq.flow.guard import survey
from novelq.flow.record import give_up
from novelq.steps.commit import Commit
from novelq.store import in_flight, saga
from novelq.store.book import Book
from novelq.store.records import Event, Run
from novelq.story.budget import Budget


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


def settle(book: Book) -> None:
    """Finish a commit that was begun, before anything changes that its check rests on."""
    if book.pending:
        commit(book, 0)


def resume(book: Book, run: Run) -> None:
    """Go on under these settings. Calls that an embedded run or another driver had in flight are gone."""
    if "embedded" in (run.driver, book.run.driver) or not book.is_at_home:
        interrupt(book)
    book.set_run(run)
    _lift_holds(book)


def unpause(book: Book) -> None:
    book.set_run(book.run.model_copy(update={"paused": False}))
    _lift_holds(book)


def _lift_holds(book: Book) -> None:
    """Whatever had held the whole book back is tried again."""
    if book.attempts.halted or book.attempts.ceilings or any(book.attempts.notices.values()):
        book.note(Event(kind="resumed", at=timestamp()))


def set_budget(book: Book, budget: Budget) -> None:
    book.set_run(book.run.model_copy(update={"budget": budget}))
    if book.attempts.notices.get("spent"):
        book.note(Event(kind="spent", at=timestamp()))


def interrupt(book: Book) -> None:
    give_up(book, list(book.attempts.open), "withdrawn", "the run was stopped", called=True)
    in_flight.save(book, {})


def pause(book: Book) -> None:
    """Send nothing more. Calls in flight are paid for, so they finish and are recorded."""
    book.set_run(book.run.model_copy(update={"paused": True}))
