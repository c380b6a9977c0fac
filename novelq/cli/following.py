"""Staying with a book while it is worked on."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from novelq import settings
from novelq.cli import wording
from novelq.cli.drivers import AlreadyRunning, Driver, Embedded
from novelq.cli.progress import Progress
from novelq.errors import BadInput, NeedsAuthor, NovelqError
from novelq.flow import operations
from novelq.flow.guard import is_errand
from novelq.flow.purse import DAILY
from novelq.flow.status import Status, has_errands, needs_author, status_of
from novelq.store.book import Book

_POLL_SECONDS = 0.25
_PATIENCE_SECONDS = 5


@contextmanager
def driving(book: Book, driver: Driver, window: int, begin: Callable[[Book], None]) -> Iterator[None]:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    interrupted = False
    try:
        driver.start(book, window, begin)
        yield
    except KeyboardInterrupt:
        interrupted = True
        raise
    except BrokenPipeError:
        raise
    except OSError as error:
        raise NovelqError(
            f"Can't write to {book.path}: {error.strerror}. Nothing is damaged. "
            f"To go on: {wording.resume_command(book)}"
        ) from None
    finally:
        driver.stop(book, interrupted=interrupted)
        if interrupted:
            print(f"\nStopped. Every finished step is saved. To go on: {wording.resume_command(book)}", file=sys.stderr)


def follow(book: Book, driver: Driver, pace: float | None, is_over: Callable[[Status], bool]) -> Status:
    with Progress(book.contents.committed, pace) as progress:
        while True:
            if notice := driver.tend(book):
                progress.say_once(notice)
            book.refresh()
            status = status_of(book, time.time(), driven=True)
            progress.show(status, book.contents)
            if status.reason and status.in_flight and not book.run.errands:
                progress.say_once(f"{book.name} is held up: {status.reason}.")
            if is_over(status):
                return status
            time.sleep(_POLL_SECONDS)


def attend(book: Book) -> None:
    """See done what the author has asked for, and no more: by whatever is running the book, or else here."""

    def is_over(status: Status) -> bool:
        stopped = (
            book.attempts.halted or book.attempts.notices.get("spent") or (book.run.paused and not book.run.errands)
        )
        return not has_errands(book, time.time()) or bool(stopped and not status.in_flight)

    with book.transaction():
        if book.run.paused and has_errands(book, time.time()):
            book.set_run(book.run.model_copy(update={"errands": True}))
            operations.lift_holds(book)
    began, status = time.monotonic(), status_of(book, time.time(), driven=True)
    while has_errands(book, time.time()):
        if book.is_driven() or (book.run.driver == "cluster" and book.is_at_home):
            if is_over(status):
                break
            if time.monotonic() - began > _PATIENCE_SECONDS and not book.is_driven():
                print("No coordinator has taken the book yet. It will be done when one does, also if you stop waiting.")
                began = float("inf")
            time.sleep(_POLL_SECONDS)
            book.refresh()
            status = status_of(book, time.time(), driven=True)
        else:
            with suppress(AlreadyRunning):
                status = _attend_here(book, is_over)
                break
    own = [stuck for stuck in status.stuck if is_errand(book, stuck.scope, stuck.step)]
    if own or has_errands(book, time.time()):
        raise_if_held(book, status.model_copy(update={"stuck": own, "state": "stuck" if own else "paused"}))
        raise NeedsAuthor(f"{book.name} was paused before that was done. To go on: {wording.resume_command(book)}")


def _attend_here(book: Book, is_over: Callable[[Status], bool]) -> Status:
    driver = Embedded(settings.load(), rehearse=book.spec.rehearsal)
    try:
        driver.check(book.run, book.run)
    except BadInput as error:
        raise NeedsAuthor(f"It is saved, and the next `novelq write` will see to it. {error}") from None
    with driving(book, driver, book.run.window, operations.allow_errands):
        return follow(book, driver, None, is_over)


def raise_if_held(book: Book, status: Status) -> None:
    if status.state == "stuck":
        raise NeedsAuthor("\n".join(wording.stuck_line(book.name, stuck) for stuck in status.stuck))
    if status.state == "paused" and (reason := needs_author(book)) and reason == status.reason:
        remedy = f"Then: {wording.resume_command(book)}"
        if reason == book.attempts.notices.get("spent"):
            whose = "--daily" if reason.startswith(DAILY) else book.name
            remedy = (
                f"Raise it: novelq budget {whose} --usd N (or --tokens N). {remedy * (book.run.driver == 'embedded')}"
            )
        elif not book.attempts.halted:
            remedy = f"Take it in: {wording.command('sync', book.name)}. {remedy * (book.run.driver == 'embedded')}"
        raise NeedsAuthor(f"{book.name} is paused: {reason}. {remedy}".strip())


def agrees(question: str, *, unasked: bool) -> bool:
    """With no terminal, nothing is asked."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):  # the output may be going to `tee`
        return unasked
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
