"""Finding passages anywhere in a book, with SQLite's full-text search.

The index is derived, and holds no text. It says only where to look, so a damaged one can't put a word into a brief.
"""

import json
import sqlite3
import weakref
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from novelq.store.history import History
from novelq.store.version import Version
from novelq.story.measures import cuts, letters, sentences, terms, tokens
from novelq.story.names import key_of
from novelq.story.shape import chapter_of
from novelq.story.subjects import COMMON, best_matches

T = TypeVar("T")

INDEX = "meta/search-1.sqlite"  # numbered, since a row means a passage only as one version of novelq cuts them
_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS versions (id INTEGER PRIMARY KEY, mark TEXT UNIQUE, cuts TEXT);
    CREATE TABLE IF NOT EXISTS sentences (hash INTEGER, version INTEGER, PRIMARY KEY (hash, version)) WITHOUT ROWID;
    CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(body, content = '', tokenize = 'porter unicode61');
"""
_PLACES = 1024  # a passage's rowid is its version's id times this, plus its place in the chapter
_PASSAGE_TOKENS = 70
_NEAR = 10  # words
_MATCHES = 600  # A search uses only its rarest words, up to this many, and so takes no longer as the book grows.
_MENTIONS = 40  # of a name, from each end of the book
_DISTINCT = 8  # tokens. A shorter sentence may well be said twice.


class Place(NamedTuple):
    chapter: int
    passage: int  # 0 is the chapter's summary


class Search:
    """Covers every chapter whose facts have been read, committed or not."""

    def __init__(self, root: Path, history: History, version: Callable[[int], Version | None]) -> None:
        self._path = root / INDEX
        self._history = history
        self._version = version
        self._database: sqlite3.Connection | None = None
        self._seq = 0
        self._ids: dict[int, int] = {}  # by chapter
        self._chapters: dict[int, int] = {}  # by id
        self._common: set[str] = set()

    def ranked(self, about: str, before: int) -> list[Place]:
        """The passages that share rare words with this text, the best first, by BM25."""

        def look(database: sqlite3.Connection) -> list[Place]:
            if not (words := " OR ".join(f'"{term}"' for term in self._rarest(database, about))):
                return []
            rows = database.execute("SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rank", [words])
            return list(self._places(rows, range(1, before)))

        return self._ask(look)

    def naming(self, name: str, chapters: range) -> list[Place]:
        """The first and the last passages in these chapters that have this name, in order."""

        def look(database: sqlite3.Connection) -> list[Place]:
            found: set[Place] = set()
            for order in ("ASC", "DESC"):
                query = f"SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rowid {order}"
                with closing(database.execute(query, [phrase])) as rows:
                    found.update(islice(self._places(rows, chapters), _MENTIONS))
            return sorted(found)

        return self._ask(look) if (phrase := _phrase(name)) else []

    def near(self, names: Iterable[str], words: Iterable[str], before: int, most: int) -> list[tuple[Place, float]]:
        """The passages that have the most of these words beside one of the names."""

        def having(database: sqlite3.Connection, word: str) -> list[Place]:
            either = " OR ".join(f'NEAR({phrase} "{word}", {_NEAR})' for phrase in phrases)
            rows = database.execute(f"SELECT rowid FROM passages WHERE passages MATCH ? LIMIT {COMMON}", [either])
            return list(self._places(found, range(1, before))) if len(found := rows.fetchall()) < COMMON else []

        phrases = list(filter(None, map(_phrase, names)))
        return self._ask(lambda base: best_matches({w: having(base, w) for w in words}, most)) if phrases else []

    def rare(self, text: str) -> dict[str, int]:
        """For each of its words that is not common in the book, how many passages have it."""
        return self._ask(lambda database: self._counts(database, text))

    def sharing_sentences(self, text: str, before: int) -> Counter[int]:
        """For each earlier chapter, about how many tokens of this text's sentences it has too."""

        def look(database: sqlite3.Connection) -> Counter[int]:
            query = "SELECT hash, version FROM sentences WHERE hash IN (SELECT value FROM json_each(?))"
            shared: Counter[int] = Counter()
            for fingerprint, version in database.execute(query, [json.dumps(list(sizes))]):
                if self._chapters.get(version, before) < before:
                    shared[self._chapters[version]] += sizes[fingerprint]
            return shared

        sizes = _fingerprints(text)
        return self._ask(look)

    def text(self, place: Place) -> str:
        def look(database: sqlite3.Connection) -> str:
            version = self._version(place.chapter)
            rows = database.execute("SELECT cuts FROM versions WHERE id = ?", [self._ids.get(place.chapter)])
            if not (version and (row := rows.fetchone())):
                return ""
            if not place.passage:
                return version.facts.summary
            return " ".join(version.text[slice(*json.loads(row[0])[place.passage - 1 : place.passage + 1])].split())

        return self._ask(look)

    def _ask(self, look: Callable[[sqlite3.Connection], T]) -> T:
        """A damaged index is built again. One that can't be written is built in memory."""
        for _ in range(2):
            try:
                return look(self._caught_up(self._database or self._open(self._path)))
            except sqlite3.DatabaseError as error:
                self._close()
                if getattr(error, "sqlite_errorname", "").startswith(
                    ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
                ):
                    with suppress(OSError):
                        self._path.unlink()
        return look(self._caught_up(self._open(":memory:")))

    def _open(self, path: Path | str) -> sqlite3.Connection:
        self._database = database = sqlite3.connect(path, timeout=1, check_same_thread=False)
        weakref.finalize(self, database.close)
        self._seq, self._ids, self._chapters = 0, {}, {}
        database.executescript(_SCHEMA)
        return database

    def _close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _caught_up(self, database: sqlite3.Connection) -> sqlite3.Connection:
        news = self._history.checkpoints[self._seq :]
        chapters = {chapter_of(line.scope) or 0 for line in news}
        chapters.update(self._ids if any(line.redo for line in news) else ())
        for chapter in sorted(chapters):
            self._chapters.pop(self._ids.pop(chapter, 0), None)
            if (version := self._version(chapter)) and version.read:
                self._ids[chapter] = _entered(database, version)
                self._chapters[self._ids[chapter]] = chapter
        self._seq += len(news)
        return database

    def _counts(self, database: sqlite3.Connection, text: str) -> dict[str, int]:
        query = f"SELECT count(*) FROM (SELECT 1 FROM passages WHERE passages MATCH ? LIMIT {COMMON})"
        counts = {term: database.execute(query, [f'"{term}"']).fetchone()[0] for term in {*terms(text)} - self._common}
        self._common.update(term for term, count in counts.items() if count == COMMON)
        return {term: count for term, count in counts.items() if 0 < count < COMMON}

    def _rarest(self, database: sqlite3.Connection, text: str) -> Iterator[str]:
        room = _MATCHES
        for count, term in sorted((count, term) for term, count in self._counts(database, text).items()):
            if (room := room - count) >= 0:
                yield term

    def _places(self, rows: Iterable[Sequence[int]], chapters: range) -> Iterator[Place]:
        """Without those of versions that have been replaced."""
        for (row,) in rows:
            if (chapter := self._chapters.get(row // _PLACES, 0)) in chapters:
                yield Place(chapter, row % _PLACES)


def _phrase(name: str) -> str:
    words = terms(name)[-len(key_of(name).split()) :]  # without its article
    return f'"{" ".join(words)}"' if words else ""


def _entered(database: sqlite3.Connection, version: Version) -> int:
    for (known,) in database.execute("SELECT id FROM versions WHERE mark = ?", [version.mark]).fetchall():
        return int(known)
    text, edges = version.text, cuts(version.text, _PASSAGE_TOKENS)[:_PLACES]
    passages = [" ".join(terms(part)) for part in (version.facts.summary, *(text[a:b] for a, b in pairwise(edges)))]
    with database:
        row = [version.mark, json.dumps(edges, separators=(",", ":"))]
        new = database.execute("INSERT INTO versions (mark, cuts) VALUES (?, ?)", row).lastrowid or 0
        database.executemany("INSERT INTO passages (rowid, body) VALUES (?, ?)", enumerate(passages, new * _PLACES))
        database.executemany("INSERT INTO sentences VALUES (?, ?)", ((one, new) for one in _fingerprints(version.text)))
    return new


def _fingerprints(text: str) -> dict[int, int]:
    """Of each sentence that is long enough to tell, with its size."""
    sizes = ((sentence, tokens(sentence)) for sentence in sentences(text))
    return {zlib.crc32(letters(sentence).encode()) - 2**31: size for sentence, size in sizes if size >= _DISTINCT}
