"""Changes to a book that need no model. Each is called inside the book's transaction."""

from novelq.clock import timestamp
from novelq.flow import steering
from novelq.flow.gate import notice
from novelq.flow.guard import survey
from novelq.flow.record import give_up
from novelq.flow.settling import settle
from novelq.steps.commit import Commit
from novelq.steps.step import ModelStep
from novelq.store import in_flight, saga
from novelq.store.book import Book
from novelq.store.chapters import edited_chapters
from novelq.store.records import Event, Run
from novelq.story.budget import Budget


def commit(book: Book, now: float) -> None:
    """Finish what was begun, act on a note that has been read, or make the next commit if it is ready."""
    if book.pending or book.contents.history.files_behind:
        settle(book)
        return
    step = next((step for step in survey(book, now).ready if not isinstance(step, ModelStep)), None)
    if isinstance(step, Commit):
        if not step.version.is_authors and (edited := edited_chapters(book)):
            notice(book, "edited", f"chapters/{edited[0]:04}.md has been edited, and nothing is built on its old text")
            return
        saga.start(book, step.payload())
        settle(book)
    elif step:
        steering.act(book)


def resume(book: Book, run: Run) -> None:
    """Go on under these settings. Calls that an embedded run or another driver had in flight are gone."""
    if "embedded" in (run.driver, book.run.driver) or not book.is_at_home:
        interrupt(book)
    book.set_run(run)
    lift_holds(book)


def unpause(book: Book) -> None:
    book.set_run(book.run.model_copy(update={"paused": False, "errands": False}))
    lift_holds(book)


def allow_errands(book: Book) -> None:
    """Let what the author has asked for be done, in a book that isn't being written."""
    resume(book, book.run.model_copy(update={"driver": "embedded", "paused": True, "errands": True}))


def lift_holds(book: Book) -> None:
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
    book.set_run(book.run.model_copy(update={"paused": True, "errands": False}))
