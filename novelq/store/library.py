"""The directory that holds the books."""

import re
import secrets
import shutil
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from novelq.errors import BadInput, Damaged
from novelq.store import files
from novelq.store.book import CHECKPOINTS, JOURNAL, RUN, SPEC, Book, is_driven
from novelq.store.records import Driver, Run, Spec

_LONGEST_NAME = 200  # bytes; file systems allow 255
_RESERVED_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


class Library:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().absolute()

    def names(self) -> list[str]:
        found = (spec.parent.parent.name for spec in self.root.glob(f"*/{SPEC}"))
        return sorted(name for name in found if not name.startswith("."))

    def has(self, name: str) -> bool:
        return (self.path(name) / SPEC).exists()

    def open(self, name: str) -> Book:
        return Book(self.path(name))

    def driver(self, name: str) -> Driver | None:
        """Who the book is meant for, without the cost of opening it."""
        run = files.load(self.path(name) / RUN, Run)
        return run.driver if run and run.name == name else None

    def is_abandoned(self, name: str) -> bool:
        """Whether no call of this book's can still be running: it is gone, or its embedded run is."""
        with suppress(Damaged):
            return not self.has(name) or (self.driver(name) == "embedded" and not is_driven(self.path(name)))
        return False

    def stamp(self, name: str) -> object:
        """A value that changes whenever the book may have something new to do."""
        statuses = ((self.path(name) / file).stat() for file in (RUN, CHECKPOINTS, JOURNAL))
        return [(status.st_ino, status.st_mtime_ns, status.st_size) for status in statuses]

    def path(self, name: str) -> Path:
        """Where the book is. A name must be one directory's name on every system, since books get moved."""
        if not (
            0 < len(name.encode(errors="replace")) <= _LONGEST_NAME
            and not any(mark in '/\\:*?"<>|' or unicodedata.category(mark).startswith("C") for mark in name)
            and name == name.strip().strip(".")
            and not name.startswith("-")
            and not _RESERVED_ON_WINDOWS.fullmatch(name)
        ):
            raise BadInput(
                f"{name[:60]!r} can't name a book. Use a short folder name, such as tide or 潮汐, "
                'with none of / \\ : * ? " < > | and no dot or space at either end.'
            )
        return self.root / name

    def create(self, name: str, spec: Spec, run: Run, furnish: Callable[[Book], None] | None = None) -> Book:
        """The book is made aside and renamed into place, so that it is there whole or not at all."""
        path, aside = self.path(name), self._aside()
        try:
            files.save(aside / SPEC, spec)
            files.save(aside / RUN, run)
            for log in (CHECKPOINTS, JOURNAL):
                files.replace(aside / log, b"")
            if furnish:
                with (book := Book(aside)).transaction():
                    furnish(book)
            files.rename(aside, path)
        except OSError as error:
            shutil.rmtree(aside, ignore_errors=True)
            if self.has(name):
                raise BadInput(f"Another run has just started {name}. See: novelq status {name}") from None
            if path.exists():
                raise BadInput(f"{path} already exists and is not a book. Choose another name.") from None
            raise BadInput(f"Can't make a book in {self.root}: {error.strerror}.") from None
        return Book(path)

    def discard(self, book: Book) -> None:
        aside = self._aside()
        files.rename(book.path, aside)
        shutil.rmtree(aside, ignore_errors=True)

    def _aside(self) -> Path:
        return self.root / f".{secrets.token_hex(8)}.tmp"
