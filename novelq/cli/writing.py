"""The `write` command: open the book, get it written, and say how it ended."""

import re
import signal
import sys
import time
from pathlib import Path

from novelq import settings
from novelq.cli import wording
from novelq.cli.drivers import Cluster, Driver, Embedded
from novelq.cli.progress import Progress
from novelq.errors import BadInput, NeedsAuthor, NovelqError
from novelq.flow import guidance, operations
from novelq.flow.estimate import Estimate, estimate
from novelq.flow.guidance import Given
from novelq.flow.opening import LONGEST_PREMISE, Request, given_by, new_book, next_run
from novelq.flow.purse import DAILY, require_countable
from novelq.flow.status import Status, needs_author, status_of
from novelq.store import daybook
from novelq.store.book import Book
from novelq.store.library import Library
from novelq.store.records import Run, Spec
from novelq.story.language import Language
from novelq.story.shape import GLOBAL
from novelq.textfiles import read_text

_POLL_SECONDS = 0.1
_UNSIZED = 100  # chapters, for an estimate before the architect has sized the book
_FILE_NAME = re.compile(r"\S+\.(?:txt|md|markdown|docx?)", re.IGNORECASE)


def premise_from(typed: str | None, notes: Path | None) -> str | None:
    if typed is not None and notes:
        raise BadInput("Give the premise either on the command line or with --notes, not both.")
    if typed and _FILE_NAME.fullmatch(typed):
        raise BadInput(f"{typed} looks like a file's name, not a premise. To read it, use: --notes {typed}")
    return read_text(notes, 4 * LONGEST_PREMISE) if notes else typed


def write(request: Request, *, detach: bool, ask: bool) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if detach and request.driver != "cluster":
        raise BadInput("--detach leaves a book to the pools, so it needs NOVELQ_REDIS_URL and can't be a rehearsal.")
    library = Library(request.settings.library)
    existing = library.open(request.name) if library.has(request.name) else None
    spec, run = (existing.spec, next_run(request, existing)) if existing else new_book(request)
    if existing and (status := status_of(existing, time.time(), driven=False)).state == "complete":
        existing.mend()
        _conclude(existing, status)
        return
    given = given_by(request, spec if existing else None)
    embedded = request.driver == "embedded"
    driver: Driver = Embedded(request.settings, rehearse=request.rehearse) if embedded else Cluster(request.settings)
    require_countable(run.budget, run.models.values(), "--budget-tokens N")
    if not spec.rehearsal:
        require_countable(daybook.load(library.root).budget, run.models.values(), "novelq budget --daily --tokens N")
    driver.check(run, existing.run if existing else None)
    if spec.rehearsal:
        print("This is a rehearsal: no model is called, nothing is spent, and the text is a placeholder.")
    if request.flags.over(request.settings).choices(run.models) != run.models:
        print("The book keeps the models that it had, not those in your settings. To change them, use --model.")
    if not existing and not spec.rehearsal and not _agreed(request.name, spec, run, ask=ask):
        print("Nothing was made.")
        return
    book = existing or library.create(request.name, spec, run, lambda new: guidance.take_in(new, given))
    if detach:
        driver.start(book, run, given)
        print(f"The pools will write it. See: {wording.command('status', book.name)}")
        return
    status = _drive(book, run, given, driver, new=not existing)
    if not existing and (cause := _false_start(book)):
        library.discard(book)
        raise BadInput(f"Can't start {book.name}: {cause}.")
    _conclude(book, status)


def resume(name: str) -> None:
    standing = settings.load()
    book = Library(standing.library).open(name)
    with book.transaction():
        running = book.is_driven() if book.run.driver == "embedded" else book.is_at_home
        if running:
            guidance.take_in(book, Given())
            operations.unpause(book)
    if running:
        print(f"{name} goes on. See: {wording.command('status', name)}")
        return
    request = Request(name=name, until=book.run.until, rehearse=book.spec.rehearsal, settings=standing)
    write(request, detach=request.driver == "cluster", ask=False)


def _drive(book: Book, run: Run, given: Given, driver: Driver, *, new: bool) -> Status:
    """Follow the book until nothing more will happen by itself."""
    pace = None if book.spec.rehearsal else _estimate(book.spec, run, _UNSIZED).seconds / _UNSIZED
    interrupted = False
    try:
        driver.start(book, run, given)
        _announce(book, new=new)
        with Progress(book.contents.committed, pace) as progress:
            while True:
                if notice := driver.tend(book):
                    progress.say_once(notice)
                book.refresh()
                status = status_of(book, time.time(), driven=True)
                progress.show(status, book.contents)
                if status.reason and status.in_flight:
                    progress.say_once(f"{book.name} is held up: {status.reason}.")
                finishing = status.state == "paused" and status.in_flight
                if (status.state != "writing" and not finishing) or (new and _false_start(book)):
                    return status
                time.sleep(_POLL_SECONDS)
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


def _announce(book: Book, *, new: bool) -> None:
    if line := wording.guidance_line(book):
        print(line)
    if not new:
        print(f"Resuming {book.name} with {wording.count(book.contents.committed, 'chapter')} committed.")


def _false_start(book: Book) -> str | None:
    """Why a book that has cost nothing can't begin: a wrong key, model or address."""
    attempts = book.attempts
    if book.contents.has(GLOBAL, "foundation") or attempts.usage.calls:
        return None
    if attempts.halted:
        return f"the simulator has no model {attempts.halted.model}" if book.spec.rehearsal else attempts.halted.reason
    troubles = attempts.troubles(GLOBAL)
    if troubles and troubles[-1].kind == "refused":
        return troubles[-1].reason
    unreachable = [event for event in troubles if event.kind == "unreachable"]
    return f"{unreachable[-1].reason}. Check the network and the base URL" if len(unreachable) >= 2 else None


def _conclude(book: Book, status: Status) -> None:
    if status.state == "stuck":
        raise NeedsAuthor("\n".join(wording.stuck_line(book.name, stuck) for stuck in status.stuck))
    if status.state == "paused" and needs_author(book):
        remedy = f"Then: {wording.resume_command(book)}"
        if not book.attempts.halted:
            whose = "--daily" if (status.reason or "").startswith(DAILY) else book.name
            remedy = (
                f"Raise it: novelq budget {whose} --usd N (or --tokens N). {remedy * (book.run.driver == 'embedded')}"
            )
        raise NeedsAuthor(f"{book.name} is paused: {status.reason}. {remedy}".strip())
    if status.state == "complete":
        print(f"{status.title} is complete: {wording.tally(status)}. Its chapters are in {book.path / 'chapters'}.")
    else:
        print(f"Paused, since {status.reason}: {wording.tally(status)}. To go on: {wording.resume_command(book)}")
    if status.flagged:
        print(wording.flagged_line(status))
    if status.rehearsal and status.chapters:
        real = _estimate(book.spec, book.run, status.chapters)
        models = " and ".join(dict.fromkeys(status.models.values()))
        print(f"The text is a placeholder. On {models}, the real book would take {_roughly(real)}.")


def _agreed(name: str, spec: Spec, run: Run, *, ask: bool) -> bool:
    language = Language(spec.language)
    size = (
        wording.count(spec.chapters, "chapter")
        if spec.chapters
        else f"the architect sizes it. Each {_UNSIZED} chapters"
    )
    forecast = _roughly(_estimate(spec, run, spec.chapters or _UNSIZED))
    print(f"{name}, in {language.name}: {size} of {spec.words:,} {language.unit} will take {forecast}.")
    if run.until:
        print(f"This run stops at chapter {run.until}, and will take {_roughly(_estimate(spec, run, run.until))}.")
    if not (ask and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):  # the output may be going to `tee`
        return True
    print("Write it? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _estimate(spec: Spec, run: Run, chapters: int) -> Estimate:
    return estimate(chapters, spec.words, Language(spec.language), run)


def _roughly(forecast: Estimate) -> str:
    return f"roughly {wording.duration(forecast.seconds)} and {wording.money(forecast.usage)}"
