"""The `write` command: open the book, get it written, and say how it ended."""

import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from novelq import settings
from novelq.cli import wording
from novelq.cli.drivers import Cluster, Driver, Embedded
from novelq.cli.following import agrees, attend, driving, follow, raise_if_held
from novelq.errors import BadInput
from novelq.flow import authoring, guidance, operations
from novelq.flow.estimate import Estimate, estimate
from novelq.flow.guidance import Given
from novelq.flow.opening import Opening, Request, going_on, new_book
from novelq.flow.outlining import LONGEST_NOTES
from novelq.flow.status import Status, status_of
from novelq.store.book import Book
from novelq.store.library import Library
from novelq.store.records import Run, Spec
from novelq.story.language import Language
from novelq.story.shape import GLOBAL, chapter_scope
from novelq.story.values import printable
from novelq.textfiles import read_text

_UNSIZED = 100  # chapters, for an estimate before the architect has sized the book
_FILE_NAME = re.compile(r"\S+\.(?:txt|md|markdown|docx?)", re.IGNORECASE)


def notes_from(typed: str | None, paths: Sequence[Path]) -> dict[str, str]:
    if typed and _FILE_NAME.fullmatch(typed):
        raise BadInput(f"{typed} looks like a file's name, not a premise. To read it, use: --notes {typed}")
    if len({path.name for path in paths}) < len(set(paths)):
        raise BadInput("Notes are known by their files' names, so give each file a name of its own.")
    return {printable(path.name): _read_notes(path) for path in paths}


def _read_notes(path: Path) -> str:
    if path.suffix.lower() != ".docx":
        return read_text(path, 4 * LONGEST_NOTES)
    from novelq.manuscript.reading import text_of

    return text_of(path)


def write(request: Request, *, detach: bool, ask: bool) -> Book | None:
    library = Library(request.settings.library)
    if not library.has(request.name):
        opening = new_book(request)
        return begin(request, opening, opening.furnish, lambda: _agreed(request.name, opening, ask=ask), detach=detach)
    book = library.open(request.name)
    opening, status = going_on(request, book), status_of(book, time.time(), driven=False)
    if status.state == "complete" and not opening.changes(book):
        book.mend()
        _conclude(book, status)
        return book
    return _run(book, opening, _driver_for(request, opening, book.run, detach=detach), detach=detach, new=False)


def begin(
    request: Request, opening: Opening, furnish: Callable[[Book], None], agreed: Callable[[], bool], *, detach: bool
) -> Book | None:
    """Make a new book, and write it."""
    driver = _driver_for(request, opening, None, detach=detach)
    if not (opening.spec.rehearsal or agreed()):
        print("Nothing was made.")
        return None
    book = Library(request.settings.library).create(request.name, opening.spec, opening.run, furnish)
    return _run(book, opening, driver, detach=detach, new=True)


def _driver_for(request: Request, opening: Opening, before: Run | None, *, detach: bool) -> Driver:
    """Whatever can be known to be wrong is raised here, before the book is touched."""
    run, embedded = opening.run, request.driver == "embedded"
    if detach and embedded:
        raise BadInput("--detach leaves a book to the pools, so it needs NOVELQ_REDIS_URL and can't be a rehearsal.")
    driver: Driver = Embedded(request.settings, rehearse=request.rehearse) if embedded else Cluster(request.settings)
    opening.require_countable(Library(request.settings.library))
    driver.check(run, before)
    if request.rehearse:
        print("This is a rehearsal: no model is called, nothing is spent, and the text is a placeholder.")
    if request.flags.over(request.settings).choices(run.models) != run.models:
        print("The book keeps the models that it had, not those in your settings. To change them, use --model.")
    return driver


def _run(book: Book, opening: Opening, driver: Driver, *, detach: bool, new: bool) -> Book:
    def start(book: Book) -> None:
        operations.resume(book, opening.run) if new else opening.apply(book)

    if detach:
        driver.start(book, opening.run.window, start)
        print(f"The pools will write it. See: {wording.command('status', book.name)}")
        return book
    pace = None if book.spec.rehearsal else _estimate(book.spec, opening.run, _UNSIZED).seconds / _UNSIZED
    with driving(book, driver, opening.run.window, start):
        _announce(book, new=new)
        status = follow(book, driver, pace, lambda status: _is_over(status) or (new and bool(_false_start(book))))
    if new and (cause := _false_start(book)):
        Library(book.path.parent).discard(book)
        raise BadInput(f"Can't start {book.name}: {cause}.")
    _conclude(book, status)
    return book


def _is_over(status: Status) -> bool:
    return status.state != "writing" and not (status.state == "paused" and status.in_flight)


def resume(name: str) -> None:
    standing = settings.load()
    book = Library(standing.library).open(name)
    with book.transaction():
        running = book.is_driven() if book.run.driver == "embedded" else book.is_at_home
        if running:
            authoring.sync(book)
            guidance.take_in(book, Given())
            operations.unpause(book)
    if running:
        print(f"{name} goes on. See: {wording.command('status', name)}")
        return
    request = Request(
        name=name,
        until=book.run.until,
        drafting=book.run.drafting or bool(book.contents.outlined(book.contents.committed + 1)),
        rehearse=book.spec.rehearsal,
        settings=standing,
    )
    write(request, detach=request.driver == "cluster", ask=False)


def drive(name: str) -> None:
    """Run the book as it stands, changing none of its settings."""
    standing = settings.load()
    book = Library(standing.library).open(name)
    if book.run.paused:
        attend(book)
        return
    driver = Embedded(standing, rehearse=book.spec.rehearsal)
    driver.check(book.run, book.run)
    with driving(book, driver, book.run.window, lambda book: operations.resume(book, book.run)):
        follow(book, driver, None, _is_over)
        with book.transaction():  # what gives a book at rest more to do, such as a rewind, doesn't set it going
            if status_of(book, time.time(), driven=True).state != "writing" and not book.attempts.notices.get("spent"):
                book.set_run(book.run.model_copy(update={"by_web": False}))


def _announce(book: Book, *, new: bool) -> None:
    if line := wording.guidance_line(book):
        print(line)
    if book.contents.notes.last and (new or not book.run.drafting):
        print(*wording.outline_lines(book.contents.notes), sep="\n")
    if not new:
        print(f"Resuming {book.name} with {wording.count(book.contents.committed, 'chapter')} committed.")


def _false_start(book: Book) -> str | None:
    """Why a book that has cost nothing can't begin: a wrong key, model or address."""
    attempts = book.attempts
    if book.contents.has(GLOBAL, "foundation") or attempts.usage.calls:
        return None
    if attempts.halted:
        return f"the simulator has no model {attempts.halted.model}" if book.spec.rehearsal else attempts.halted.reason
    troubles = attempts.troubles(chapter_scope(1) if book.contents.history.imported else GLOBAL)
    if troubles and troubles[-1].kind == "refused":
        return troubles[-1].reason
    unreachable = [event for event in troubles if event.kind == "unreachable"]
    return f"{unreachable[-1].reason}. Check the network and the base URL" if len(unreachable) >= 2 else None


def _conclude(book: Book, status: Status) -> None:
    raise_if_held(book, status)
    if status.state == "complete":
        print(f"{status.title} is complete: {wording.tally(status)}. Its chapters are in {book.path / 'chapters'}.")
    elif status.awaiting:
        print(wording.awaiting_line(book, status.awaiting))
    else:
        print(f"Paused, since {status.reason}: {wording.tally(status)}. To go on: {wording.resume_command(book)}")
    if status.flagged:
        print(wording.flagged_line(status))
    if status.rehearsal and status.chapters:
        real = _estimate(book.spec, book.run, status.chapters)
        models = " and ".join(dict.fromkeys(status.models.values()))
        print(f"The text is a placeholder. On {models}, the real book would take {_roughly(real)}.")


def _agreed(name: str, opening: Opening, *, ask: bool) -> bool:
    spec, run, language = opening.spec, opening.run, Language(opening.spec.language)
    chapters = spec.chapters or opening.notes.last
    size = wording.count(chapters, "chapter") if chapters else f"the architect sizes it. Each {_UNSIZED} chapters"
    forecast = _roughly(_estimate(spec, run, chapters or _UNSIZED))
    print(f"{name}, in {language.name}: {size} of {spec.words:,} {language.unit} will take {forecast}.")
    if run.until:
        print(f"This run stops at chapter {run.until}, and will take {_roughly(_estimate(spec, run, run.until))}.")
    return not (ask and run.drafting) or agrees("Write it?", unasked=True)


def _estimate(spec: Spec, run: Run, chapters: int) -> Estimate:
    return estimate(chapters, spec.words, Language(spec.language), run)


def _roughly(forecast: Estimate) -> str:
    return f"roughly {wording.duration(forecast.seconds)} and {wording.money(forecast.usage)}"
