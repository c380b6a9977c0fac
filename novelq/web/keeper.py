"""Running the books that no cluster runs. Each gets a process of its own, so that no page can slow the writing."""

import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from typing import IO

from novelq.errors import NovelqError
from novelq.flow import bible
from novelq.flow.guard import survey
from novelq.flow.report import report_of
from novelq.flow.status import has_errands, needs_author
from novelq.settings import Settings
from novelq.web.shelf import Shelf

_PERIOD_SECONDS = 0.2
_WATCHABLE_PACE = 10  # of a rehearsal
_PARTING_SECONDS = 10

log = logging.getLogger(__name__)


class Keeper:
    def __init__(self, shelf: Shelf, settings: Settings) -> None:
        self.failures: dict[str, str] = {}  # by book: why its process ended
        self._shelf = shelf
        pace = _WATCHABLE_PACE if settings.rehearsal_pace is None else settings.rehearsal_pace
        self._env = os.environ | {"NOVELQ_LIBRARY": str(shelf.library.root), "NOVELQ_REHEARSAL_PACE": str(pace)}
        self._due: set[str] = set()
        self._running: dict[str, tuple[subprocess.Popen[bytes], IO[bytes]]] = {}
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)

    def start(self) -> None:
        self._thread.start()
        threading.Thread(target=self._take_stock, daemon=True).start()

    def stop(self) -> None:
        """Nothing is spent once nobody can see it. The books go on at the next start."""
        self._stopped.set()
        self._thread.join()
        for process, _ in self._running.values():
            process.terminate()
        for process, _ in self._running.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(_PARTING_SECONDS)

    def tend(self, name: str) -> None:
        """The book may have something new to do."""
        self.failures.pop(name, None)
        self._due.add(name)

    def is_starting(self, name: str) -> bool:
        return name in self._due or name in self._running

    def _take_stock(self) -> None:
        """Every book is read once now, so that no page has to wait for that."""
        for deeply in (False, True):
            for name in self._shelf.library.names():
                with suppress(NovelqError, OSError), self._shelf.reading(name) as book:
                    if deeply:
                        bible.threads(book.contents)
                        report_of(book)
                    elif book.run.by_web and book.is_at_home and not needs_author(book):
                        self.tend(name)
                    self._shelf.status(name)

    def _keep(self) -> None:
        while not self._stopped.wait(_PERIOD_SECONDS):
            for name, (process, said) in list(self._running.items()):
                if process.poll() is not None:
                    self._ended(name, process.returncode, said)
            for name in self._due - self._running.keys():
                try:
                    self._start_if_needed(name)
                except (NovelqError, OSError) as error:
                    self.failures[name] = str(error)

    def _start_if_needed(self, name: str) -> None:
        self._due.discard(name)
        with self._shelf.reading(name) as book:
            if book.run.driver != "embedded" or not (book.run.by_web or book.run.errands):
                return
            if book.is_driven():  # by a process that may be about to end
                self._due.add(name)
                return
            outlook = survey(book, time.time())
            has_work = outlook.ready or outlook.waiting or outlook.failed or book.attempts.open
            if (book.run.errands and has_errands(book, time.time())) if book.run.paused else has_work:
                said = tempfile.TemporaryFile()  # noqa: SIM115 - closed when the process has ended
                command = [sys.executable, "-m", "novelq", "drive", name]
                quiet = subprocess.DEVNULL
                self._running[name] = (
                    subprocess.Popen(command, env=self._env, stdin=quiet, stdout=quiet, stderr=said),
                    said,
                )

    def _ended(self, name: str, status: int, said: IO[bytes]) -> None:
        del self._running[name]
        with said:
            said.seek(0)
            last = said.read().decode(errors="replace").strip().rpartition("\n")[2]
        if status not in (0, 130) and " is stuck" not in last:
            self.failures[name] = last or f"Its process ended with status {status}."
            log.warning("%s: %s", name, self.failures[name])
