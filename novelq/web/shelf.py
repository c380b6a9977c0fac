"""The library's books, kept open from one request to the next, and what has been worked out from them."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from novelq.flow.status import Status, status_of
from novelq.store.book import Book, is_driven
from novelq.store.library import Library

T = TypeVar("T")


class Shelf:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._books: dict[str, Book] = {}
        self._locks: defaultdict[str, threading.RLock] = defaultdict(threading.RLock)
        self._known: dict[tuple[str, str], tuple[object, object]] = {}

    @contextmanager
    def reading(self, name: str) -> Iterator[Book]:
        """A Book serves one thread at a time."""
        with self._locks[name]:
            if name not in self._books:
                self._books[name] = self.library.open(name)
            self._books[name].refresh()
            yield self._books[name]

    @contextmanager
    def changing(self, name: str) -> Iterator[Book]:
        with self.reading(name) as book, book.transaction():
            yield book
            self._known = {key: known for key, known in self._known.copy().items() if key[0] != name}

    def shared(self, name: str, what: str, sign: object, work_out: Callable[[], T]) -> T:
        """Worked out once for all tabs, until the sign changes."""
        with self._locks[name]:
            if self._known.get((name, what), (None,))[0] != sign:
                self._known[name, what] = (sign, work_out())
            return cast(T, self._known[name, what][1])

    def status(self, name: str) -> Status:
        if not self.library.has(name):
            self.library.open(name)  # for its error, before a lock can make the directory
        driven = is_driven(self.library.path(name))

        def work_out() -> Status:
            with self.reading(name) as book:
                return status_of(book, time.time(), driven=driven)

        return self.shared(name, "status", (self.library.stamp(name), driven), work_out)
