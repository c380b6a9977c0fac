"""One book's directory, and the transactions that change it."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from novelq.clock import timestamp
from novelq.errors import BadInput, Damaged
from novelq.store import files, manifest
from novelq.store.artifacts import Artifacts, artifact_path
from novelq.store.attempts import Attempts
from novelq.store.contents import Contents
from novelq.store.history import History
from novelq.store.log import Log, Replaced
from novelq.store.records import FORMAT, Checkpoint, Event, PendingCommit, Run, Spec, Stored
from novelq.story.values import Value, digest

SPEC = "meta/book.json"
RUN = "meta/run.json"
CHECKPOINTS = "meta/checkpoints.jsonl"
JOURNAL = "meta/attempts.jsonl"
PENDING = "meta/pending_commit.json"

# To the byte as `note` writes it. A line in any other form is parsed, so that damage can't pass for one.
_SENT = re.compile(
    rb'\{"kind":"sent","at":"[\w:.-]+","scope":"[\w:]+","step":"\w+","key":"\w+",(?:"basis":"\w+",)?"attempt":"(\w+)",'
    rb'"model":"[\w:./-]+","reserved":\{"calls":1(?:,"\w+":\d+(?:\.\d+)?)*\}(?:,"asked":\d+)?(?:,"after":\d+)?\}\n'
)


class NoSuchBook(BadInput):
    pass


class _Format(Value):
    format: int


def lock_of(path: Path) -> BaseFileLock:
    """A book's lock. A book from a newer novelq has none: it is refused before anything is touched."""
    _refuse_newer(path)
    return FileLock(path / "meta/book.lock", thread_local=False, poll_interval=0.002)


def _take_wheel(path: Path, patience: float = 0) -> BaseFileLock | None:
    """The lock that a book's one driver holds. The system frees it when its process dies."""
    wheel = FileLock(path / "meta/driver.lock", thread_local=False)
    try:
        wheel.acquire(timeout=patience)
    except Timeout:
        return None
    return wheel


def is_driven(path: Path) -> bool:
    with suppress(OSError):
        if not (wheel := _take_wheel(path)):
            return True
        wheel.release()
    return False


def _refuse_newer(path: Path) -> None:
    stamp = files.load(path / SPEC, _Format)
    if stamp and stamp.format > FORMAT:
        raise BadInput(f"{path.name} was written by a newer novelq (format {stamp.format}). Upgrade to open it.")


class Book:
    """Reading needs no lock. Anything that writes is called inside `transaction`."""

    contents: Contents
    attempts: Attempts
    run: Run
    pending: PendingCommit | None

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name
        self._threads = threading.RLock()
        self._lock = lock_of(path)
        self._settled = False
        self._opened: tuple[int, int] | None = None
        self.refresh()

    @property
    def spec(self) -> Spec:
        return self.contents.spec

    @property
    def changed_at(self) -> float:
        return (self.path / JOURNAL).stat().st_mtime

    @property
    def is_at_home(self) -> bool:
        """Whether it still has the name under which it was last started."""
        return self.run.name == self.name

    def chapter_file(self, chapter: int) -> Path:
        return self.path / "chapters" / f"{chapter:04}.md"

    def refresh(self) -> None:
        """Read what other processes have added."""
        with self._threads:
            opened, self._opened = self._opened, None  # so that a reading that fails halfway starts afresh
            identity = self._identity()
            if identity != opened:
                self._forget()
            try:
                self._read_logs()
            except Replaced:
                self._forget()
                self._read_logs()
            if not (run := files.load(self.path / RUN, Run)):
                raise Damaged(f"{self.path / RUN} is missing.")
            self.run = run
            self.pending = files.load(self.path / PENDING, PendingCommit)
            self._opened = identity

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep it short: no call to a model, and no wait on the network."""
        self._identity()  # taking the lock would make a deleted book's directory again
        with self._threads, self._lock:
            self.refresh()
            if not self._settled:
                files.settle(self.path, [self.path / CHECKPOINTS, self.path / JOURNAL])
                self._settled = True
            if self.spec.format < FORMAT:  # all of format 1 is format 2. The stamp keeps an older novelq out.
                files.save(self.path / SPEC, self.spec.model_copy(update={"format": FORMAT}))
                self.refresh()
            yield
            self.mark(self._marked())

    def outdated(self) -> list[Path]:
        return list(manifest.outdated(self.path / "meta", self.contents, self._marked()))

    def mend(self) -> None:
        """Rebuild a manifest that is missing or behind the log, if the book can be written to."""
        if self.outdated():
            with suppress(OSError), self.transaction():
                pass

    def mark(self, commit: PendingCommit | None) -> None:
        for path, value in manifest.outdated(self.path / "meta", self.contents, commit).items():
            (files.save if commit else files.jot)(path, value)

    def add_checkpoint(self, stored: Stored, **details: object) -> None:
        fields = {**stored.model_dump(), "seq": self.contents.history.seq + 1, "at": timestamp(), **details}
        checkpoint = Checkpoint.model_validate(fields)
        self._checkpoints.append(checkpoint)
        self._take_in(checkpoint)

    def add_decision(self, scope: str, step: str, content: bytes, suffix: str = ".json", **details: object) -> None:
        """A checkpoint that answers no brief: something that the author or the code has settled."""
        key = digest(f"{self.spec.id} {step} {self.contents.history.seq} {digest(content)}")[-32:]
        stored = self.contents.artifacts.put(artifact_path(f"artifacts/{step}", scope, key, suffix), content)
        self.add_checkpoint(stored, scope=scope, step=step, key=key, **details)

    def note(self, *events: Event) -> None:
        for event in events:
            self._journal.append(event)
            self.attempts.add(event)

    def set_run(self, run: Run) -> None:
        run = run.model_copy(update={"name": self.name})
        if run != self.run:
            files.save(self.path / RUN, run)
            self.run = run

    def set_pending(self, commit: PendingCommit | None) -> None:
        if commit:
            files.save(self.path / PENDING, commit)
        else:
            files.remove(self.path / PENDING)
        self.pending = commit

    def take_wheel(self, patience: float = 0) -> BaseFileLock | None:
        return _take_wheel(self.path, patience)

    def is_driven(self) -> bool:
        return is_driven(self.path)

    def _marked(self) -> PendingCommit | None:
        return self.pending if self.pending and self.pending.stage == "progress_marked" else None

    def _identity(self) -> tuple[int, int]:
        try:
            status = (self.path / SPEC).stat()
        except (FileNotFoundError, NotADirectoryError):
            raise NoSuchBook(f"There is no book named {self.name} in {self.path.parent}. Try: novelq list") from None
        return status.st_ino, status.st_mtime_ns

    def _forget(self) -> None:
        _refuse_newer(self.path)
        if not (spec := files.load(self.path / SPEC, Spec)):
            raise NoSuchBook(f"{self.name} has been removed.")
        self.contents = Contents(spec, History(), Artifacts(self.path))
        self.attempts = Attempts()
        self.unedited: dict[int, object] = {}  # by chapter: how its file stood when it was last found so
        self._settled = False
        self._checkpoints = Log(self.path / CHECKPOINTS, Checkpoint)
        self._journal = Log(self.path / JOURNAL, Event)

    def _read_logs(self) -> None:
        # The journal first: then no attempt is seen before the checkpoints that its step is built on.
        journal, checkpoints = self._journal.new_lines(), self._checkpoints.read_new()
        answered = {checkpoint.attempt.encode() for checkpoint in checkpoints if checkpoint.attempt}

        def is_answered(line: bytes) -> bool:
            """Nearly all of a journal says only that these went out."""
            return (sent := _SENT.fullmatch(line)) is not None and sent[1] in answered

        for event in self._journal.take(journal, is_answered):
            self.attempts.add(event)
        for checkpoint in checkpoints:
            self._take_in(checkpoint)

    def _take_in(self, checkpoint: Checkpoint) -> None:
        self.contents.history.add(checkpoint)
        self.attempts.add_checkpoint(checkpoint)
