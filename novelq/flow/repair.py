"""Rebuilding whatever a book's other files can give back. Nothing is deleted: what is replaced is set aside."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from novelq.errors import Damaged
from novelq.flow.settling import settle
from novelq.flow.verify import damaged_artifacts
from novelq.settings import DEFAULT_WINDOW, Choice, Settings
from novelq.steps.catalogue import STEPS
from novelq.store import files
from novelq.store.book import CHECKPOINTS, JOURNAL, PENDING, RUN, Book, lock_of
from novelq.store.chapters import SOUND, chapter_state, last_known
from novelq.store.folds import SNAPSHOT
from novelq.store.history import TEXT_STEPS
from novelq.store.log import Log
from novelq.store.records import Checkpoint, Event, PendingCommit, Run
from novelq.store.search import INDEX
from novelq.store.version import Version
from novelq.story.chapter import Chapter
from novelq.story.shape import chapter_of
from novelq.story.values import digest


def repair(path: Path) -> Iterator[str]:
    """Yields a line for each thing that it did."""
    with lock_of(path):
        done = [*_mend_journal(path), *_mend_run(path), *_mend_pending(path)]
    yield from done
    for derived in (INDEX, SNAPSHOT):  # each is built again when it is next needed
        (path / derived).unlink(missing_ok=True)
    book = Book(path)
    with book.transaction():
        done = list(_mend_artifacts(book))
        if book.pending:
            done.append(f"Dealt with the pending commit of chapter {book.pending.chapter}.")
        settle(book)
        done += _mend_chapters(book)
        done += [f"Rebuilt meta/{file.name}." for file in book.outdated()]
    yield from done


def _replace(root: Path, path: Path, content: bytes) -> str:
    kept = f" What was there is now {files.set_aside(root, path)}." if files.read(path) else ""
    files.replace(path, content)
    return f"Rebuilt {path.relative_to(root).as_posix()}.{kept}"


def _mend_journal(root: Path) -> Iterator[str]:
    """No finished step depends on the journal. A lost line may be a miss, or the cost of one, forgotten."""
    try:
        Log(root / JOURNAL, Event).read_new()
    except Damaged:
        sound = []
        for line in (files.read(root / JOURNAL) or b"").splitlines():
            with suppress(ValidationError):
                Event.model_validate_json(line)
                sound.append(line + b"\n")
        yield _replace(root, root / JOURNAL, b"".join(sound))


def _mend_run(root: Path) -> Iterator[str]:
    with suppress(Damaged):
        if files.load(root / RUN, Run):
            return
    calls = (line for line in Log(root / CHECKPOINTS, Checkpoint).read_new() if line.step in STEPS)
    tally = Counter((STEPS[line.step].role, line.model) for line in calls if line.model)
    used = {role: Choice(model=model) for (role, model), _ in reversed(tally.most_common())}
    run = Run(driver="embedded", paused=True, window=DEFAULT_WINDOW, models=Settings().choices(used))
    models = ", ".join(f"{role} {choice.model}" for role, choice in run.models.items())
    yield f"{_replace(root, root / RUN, run.to_bytes())} It has the models most used ({models}). Set all else again."


def _mend_pending(root: Path) -> Iterator[str]:
    """The log still holds the text that was being committed, so the commit is simply begun again."""
    try:
        files.load(root / PENDING, PendingCommit)
    except Damaged:
        place = files.set_aside(root, root / PENDING)
        files.remove(root / PENDING)
        yield f"Moved the damaged {PENDING} to {place}."


def _mend_artifacts(book: Book) -> Iterator[str]:
    """A chapter's text and facts are each stored more than once. A copy is used only if its digest is the right one."""
    for _ in range(2):  # one that is rebuilt may give back another
        for checkpoint, stored, _damage in list(damaged_artifacts(book)):
            for derive in _derivations(book, checkpoint):
                with suppress(Damaged, OSError, UnicodeError):
                    if digest(content := derive()) == stored.digest:
                        break
            else:
                continue
            yield _replace(book.path, book.path / stored.artifact, content)


def _derivations(book: Book, checkpoint: Checkpoint) -> Iterator[Callable[[], bytes]]:
    contents = book.contents
    if not (chapter := chapter_of(checkpoint.scope)):
        return

    def markdown(version: Version) -> bytes:
        return Chapter(contents.title_of(chapter), version.text).markdown.encode()

    yield book.chapter_file(chapter).read_bytes
    for other in contents.history.trail(checkpoint.scope):
        version = Version(contents.artifacts, other, other)
        if other.step in TEXT_STEPS:
            yield partial(markdown, version)
            yield partial(lambda known: known.text.encode(), version)
        if other.step in ("facts", "revise", "commit"):
            yield partial(lambda known: known.facts.to_bytes(), version)


def _mend_chapters(book: Book) -> Iterator[str]:
    for chapter in range(1, book.contents.committed + 1):
        if chapter_state(book, chapter) not in SOUND:
            with suppress(Damaged):
                yield _replace(
                    book.path,
                    book.chapter_file(chapter),
                    book.contents.artifacts.text(last_known(book, chapter)).encode(),
                )
