"""The two ways in which `write` gets a book written: in this process, or by the pools."""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Protocol

from novelq.cli import wording
from novelq.errors import BadInput, NovelqError
from novelq.flow import operations
from novelq.flow.router import READERS
from novelq.llm import endpoints
from novelq.llm.models import Models
from novelq.settings import Settings
from novelq.store.book import Book
from novelq.store.library import Library
from novelq.store.records import Run

_PATIENCE_SECONDS = 5
_WEBHOOK_SECONDS = 12
_DISK_SECONDS = 20  # without a terminal, where a script is waiting for the exit status


class Driver(Protocol):
    def check(self, run: Run, before: Run | None) -> None:
        """Raise BadInput for whatever can be known to be wrong before the book is touched."""

    def start(self, book: Book, window: int, begin: Callable[[Book], None]) -> None:
        """`begin` is called inside the book's transaction, before anything goes out."""

    def tend(self, book: Book) -> str | None:
        """Called often. Returns anything that the author should be told."""

    def stop(self, book: Book, *, interrupted: bool) -> None: ...


class Embedded:
    def __init__(self, settings: Settings, *, rehearse: bool) -> None:
        self._settings = Settings() if rehearse else settings  # a rehearsal has no limits, and tells no webhook
        self._library = Library(settings.library)
        self._held = ExitStack()
        self._disk_trouble: tuple[float, float] | None = None  # when it was first and last seen
        if rehearse:
            from novelq.simulator.options import Options
            from novelq.simulator.server import Simulator

            self._models = Models(
                endpoints.of_simulator(
                    self._held.enter_context(Simulator(Options(pace=settings.rehearsal_pace or 0))).url
                )
            )
        else:
            self._models = Models(endpoints.from_settings(settings))

    def check(self, run: Run, before: Run | None) -> None:
        models = {model for choice in run.models.values() for model in choice.models}
        for model in sorted(models):
            if lack := self._models.lack(model):
                raise BadInput(f"Can't write: {lack}, or try novelq with no key by adding --rehearse.")
        # A new book's first call tries the architect's model. Any other would fail only after it had done harm.
        tried = (
            {m for choice in before.models.values() for m in choice.models}
            if before
            else {run.models["architect"].model}
        )
        for model in sorted(models - tried):
            if objection := self._models.objection(model):
                raise BadInput(f"Can't write: {objection}.")

    def start(self, book: Book, window: int, begin: Callable[[Book], None]) -> None:
        if not (wheel := book.take_wheel(patience=1.5)):  # a coordinator takes a second to let go
            raise _already_running(book)
        self._held.callback(wheel.release)
        with book.transaction():
            begin(book)

        from novelq.cluster.embedded import EmbeddedRun

        self._run = EmbeddedRun(self._library, book.name, self._models, self._settings)
        self._held.callback(self._run.stop)
        self._run.start(max(window, READERS))

    def tend(self, book: Book) -> str | None:
        """While the disk can't be written to, paid answers exist only in this process, so it is slow to give up."""
        try:
            self._run.tend()
        except OSError as error:
            now = time.monotonic()
            first, last = self._disk_trouble or (now, now)
            self._disk_trouble = (first if now - last < _PATIENCE_SECONDS else now, now)
            if not sys.stderr.isatty() and now - self._disk_trouble[0] > _DISK_SECONDS:
                raise
            return f"Can't write to {book.path}: {error.strerror}. The book goes on when that is mended."
        return None

    def stop(self, book: Book, *, interrupted: bool) -> None:
        self._held.close()
        if self._settings.webhook_url and not interrupted and book.attempts.usage.calls:
            from novelq.cluster.webhook import Webhook

            webhook = Webhook(self._settings.webhook_url)
            with suppress(NovelqError, OSError):
                webhook.tell(book)
            webhook.wait(_WEBHOOK_SECONDS)


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._last_driven: float | None = None

    def check(self, run: Run, before: Run | None) -> None:
        from novelq.cluster.connection import require_redis

        require_redis(self._settings)

    def start(self, book: Book, window: int, begin: Callable[[Book], None]) -> None:
        with book.transaction():
            if book.run.driver == "embedded" and book.is_driven():
                raise _already_running(book)
            begin(book)
        self._last_driven = time.monotonic()

    def tend(self, book: Book) -> str | None:
        if self._last_driven and time.monotonic() - self._last_driven > _PATIENCE_SECONDS:
            self._last_driven = time.monotonic()
            if not book.is_driven():
                return f"No coordinator has taken the book. Run `novelq worker coordinator` on {book.path.parent}."
        return None

    def stop(self, book: Book, *, interrupted: bool) -> None:
        if self._last_driven:
            with book.transaction():  # which also waits for the coordinator to finish its own
                if interrupted:
                    operations.pause(book)


class AlreadyRunning(BadInput):
    pass


def _already_running(book: Book) -> BadInput:
    driver = "the pools" if book.run.driver == "cluster" else "another novelq process"
    return AlreadyRunning(
        f"{book.name} is already being written by {driver}. See: {wording.command('status', book.name)}"
    )
