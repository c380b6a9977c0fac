"""Finding passages anywhere in a book, with SQLite's full-text search.

The index is derived, and holds no text. It says only where to look, so a damaged one can't put a word into a brief.
"""

import json
import sqlite3
import weakref
import zlib
from array import array
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from itertools import accumulate, filterfalse, groupby, islice, pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from novelq.store.history import History
from novelq.store.version import Version
from novelq.story.measures import cuts, letters, sentences, terms, tokens
from novelq.story.names import key_of
from novelq.story.shape import chapter_of
from novelq.story.subjects import COMMON, best_matches, by_turns, rarest

T = TypeVar("T")

INDEX = "meta/search-2.sqlite"  # numbered, since a row means a passage only as one version of novelq cuts them
_SCHEMA = """
    PRAGMA page_size = 1024;
    PRAGMA auto_vacuum = FULL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS versions (id INTEGER PRIMARY KEY, mark TEXT UNIQUE, lengths BLOB);
    CREATE TABLE IF NOT EXISTS sentences (hash INTEGER, version INTEGER, PRIMARY KEY (hash, version)) WITHOUT ROWID;
    CREATE VIRTUAL TABLE IF NOT EXISTS passages
        USING fts5(body, content = '', columnsize = 0, tokenize = 'porter unicode61');
"""
_MATCHING = """
    SELECT json_group_array(id)
    FROM (SELECT rowid AS id FROM passages WHERE passages MATCH ? AND rowid BETWEEN ? AND ? LIMIT ?)
"""
_PLACES = 4096  # a passage's rowid is its version's id times this, plus its place in the chapter
_LONGEST = 0xFFFF  # characters of a passage
_REMEMBERED = 8000  # queries
_MATCHES = 600  # A search uses only its rarest words, up to this many, and so takes no longer as the book grows.
_MENTIONS = 40  # of a name, from each end of the book
_SUMMARIES = 2  # of a ranking. They are long, so they would otherwise fill it.
# A third of English prose is these words, so the index goes without them.
_FILLERS = "a an and as at for had he her his in it of on she that the to was with"
_UNSOUGHT = frozenset(_FILLERS.split())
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
        self._newest = 0  # the rowid past the last that this reader knows of
        self._matches: OrderedDict[str, tuple[array[int], int]] = OrderedDict()

    def ranked(self, about: str, before: int, most: int) -> list[Place]:
        """The passages that share the most rare words with this text, the best first."""

        def look(database: sqlite3.Connection) -> list[Place]:
            words = set(terms(about)) - _UNSOUGHT
            having = rarest({term: self._having(database, f'"{term}"') for term in words}, _MATCHES)

            def best(*, prose: bool, most: int) -> Iterator[Place]:
                kind = {term: self._earlier(rows, before, prose=prose) for term, rows in having.items()}
                return self._places((row for row, _ in best_matches(kind, most)), range(1, before))

            return list(by_turns([best(prose=True, most=most - _SUMMARIES), best(prose=False, most=_SUMMARIES)]))

        return self._ask(look)

    def naming(self, names: Iterable[str], chapters: range) -> list[Place]:
        """The first and the last passages in these chapters that have one of the names, in order."""

        def look(database: sqlite3.Connection) -> list[Place]:
            found: set[Place] = set()
            for order in ("ASC", "DESC"):
                query = f"SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rowid {order}"
                with closing(database.execute(query, [either])) as rows:
                    found.update(islice(self._places((row for (row,) in rows), chapters), _MENTIONS))
            return sorted(found)

        return self._ask(look) if (either := _any_of(names)) else []

    def saying(self, names: Iterable[str], words: Sequence[str], before: int, most: int) -> list[tuple[Place, float]]:
        """The passages that have one of the names and the most of the words. With no name, pairs of them count too."""

        def look(database: sqlite3.Connection) -> list[tuple[Place, float]]:
            having = {query: self._earlier(self._having(database, query), before, prose=True) for query in queries}
            best = best_matches(having, most)
            return [(place, score) for row, score in best for place in self._places([row], range(1, before))]

        either = _any_of(names)
        pairs = [(f"({either})", word) for word in words] if either else [(f'"{a}"', b) for a, b in pairwise(words)]
        queries = [f'{first} AND "{word}"' for first, word in pairs]
        queries += [] if either else [f'"{word}"' for word in words]
        return self._ask(look)

    def counts(self, words: Iterable[str]) -> dict[str, int]:
        """How many passages have each word, up to the number at which it is common."""
        return self._ask(
            lambda database: {
                word: COMMON if word in _UNSOUGHT else len(self._having(database, f'"{word}"')) for word in words
            }
        )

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

    def texts(self, places: Iterable[Place]) -> dict[Place, str]:
        def look(database: sqlite3.Connection) -> dict[Place, str]:
            found = {}
            for chapter, group in groupby(wanted, lambda place: place.chapter):
                version = self._version(chapter)
                row = database.execute("SELECT lengths FROM versions WHERE id = ?", [self._ids.get(chapter)]).fetchone()
                if version and row:
                    edges = [0, *accumulate(array("H", row[0]))]
                    for place in group:
                        cut = edges[place.passage - 1 : place.passage + 1]
                        text = version.text[slice(*cut)] if place.passage else version.facts.summary
                        found[place] = " ".join(text.split())
            return found

        wanted = sorted(places)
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
        self._newest, self._matches = 0, OrderedDict()
        database.executescript(_SCHEMA)
        for other in set(self._path.parent.glob("search-*.sqlite")) - {self._path}:
            with suppress(OSError):
                other.unlink()
        return database

    def _close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _caught_up(self, database: sqlite3.Connection) -> sqlite3.Connection:
        news = self._history.checkpoints[self._seq :]
        chapters = {chapter_of(line.scope) or 0 for line in news}
        if self._history.reshaped > self._seq:
            chapters.update(self._ids, range(1, self._history.furthest + 1))
        for chapter in sorted(chapters):
            self._chapters.pop(self._ids.pop(chapter, 0), None)
            if (version := self._version(chapter)) and version.read:
                self._ids[chapter] = _entered(database, version)
                self._chapters[self._ids[chapter]] = chapter
                self._newest = max(self._newest, (self._ids[chapter] + 1) * _PLACES)
        self._seq += len(news)
        return database

    def _having(self, database: sqlite3.Connection, query: str) -> Sequence[int]:
        """The rows that match, until they are common. Rows are only added, so only the new ones are looked through."""
        rows, seen = self._matches.pop(query, (array("q"), 0))
        if seen < self._newest and len(rows) < COMMON:
            found = database.execute(_MATCHING, [query, seen, self._newest - 1, COMMON - len(rows)])
            rows.extend(json.loads(found.fetchone()[0]))
        self._matches[query] = (rows, self._newest)
        if len(self._matches) > _REMEMBERED:
            self._matches.popitem(last=False)
        return rows

    def _earlier(self, rows: Sequence[int], before: int, *, prose: bool) -> list[int]:
        """Those of the prose, or else of the summaries, before a chapter. None, if their word is common."""
        if len(rows) >= COMMON:
            return []
        chapter = self._chapters.get
        return [row for row in rows if bool(row % _PLACES) == prose and chapter(row // _PLACES, before) < before]

    def _places(self, rows: Iterable[int], chapters: range) -> Iterator[Place]:
        """Without those of versions that have been replaced."""
        for row in rows:
            if (chapter := self._chapters.get(row // _PLACES, 0)) in chapters:
                yield Place(chapter, row % _PLACES)


def _any_of(names: Iterable[str]) -> str:
    phrases = (_indexed(terms(name)[-len(key_of(name).split()) :]) for name in names)
    return " OR ".join(f'"{phrase}"' for phrase in phrases if phrase)


def _indexed(words: Iterable[str]) -> str:
    return " ".join(filterfalse(_UNSOUGHT.__contains__, words))


def _entered(database: sqlite3.Connection, version: Version) -> int:
    for (known,) in database.execute("SELECT id FROM versions WHERE mark = ?", [version.mark]).fetchall():
        return int(known)
    text, edges = version.text, cuts(version.text)[:_PLACES]
    passages = [_indexed(terms(part)) for part in (version.facts.summary, *(text[a:b] for a, b in pairwise(edges)))]
    with database:
        row = [version.mark, array("H", (min(end - start, _LONGEST) for start, end in pairwise(edges))).tobytes()]
        new = database.execute("INSERT INTO versions (mark, lengths) VALUES (?, ?)", row).lastrowid or 0
        # One statement for all rows, since every step of one hands the interpreter to the other threads.
        statement = "INSERT INTO passages (rowid, body) SELECT ? + key, value FROM json_each(?)"
        database.execute(statement, [new * _PLACES, json.dumps(passages, ensure_ascii=False)])
        statement = "INSERT INTO sentences SELECT value, ? FROM json_each(?)"
        database.execute(statement, [new, json.dumps(sorted(_fingerprints(text)))])
    return new


@lru_cache(maxsize=64)
def _fingerprints(text: str) -> dict[int, int]:
    """Of each sentence that is long enough to tell, with its size."""
    sizes = ((sentence, tokens(sentence)) for sentence in sentences(text))
    return {zlib.crc32(letters(sentence).encode()) - 2**31: size for sentence, size in sizes if size >= _DISTINCT}
