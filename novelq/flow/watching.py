"""What there is to see of a book as it is written: each chapter's step, the prose in flight, and what has happened."""

from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from novelq.errors import Damaged
from novelq.flow.estimate import estimate
from novelq.flow.status import Status
from novelq.steps.check import CheckChapter
from novelq.steps.verdicts import verdict_of
from novelq.store import in_flight
from novelq.store.book import Book
from novelq.story.editing import Finding
from novelq.story.shape import chapter_of, chapter_scope
from novelq.story.wrapping import bare_prose

_RECENT = 40  # commits, by which the pace is told
_BREAK = 1800  # seconds between two, past which the book was not running


class Happening(NamedTuple):
    at: str
    scope: str
    step: str
    trouble: str = ""


def steps_of(book: Book, status: Status, chapters: range) -> dict[int, str]:
    """The step that each is at, or `committed`, `flagged`, `awaiting`, `stuck`, `drafted`, `outlined` or `ahead`."""
    contents = book.contents
    marks = dict.fromkeys(status.flagged, "flagged") | ({status.awaiting: "awaiting"} if status.awaiting else {})
    marks |= {chapter_of(call.scope) or 0: call.step for call in status.in_flight}
    marks |= {chapter_of(stuck.scope) or 0: "stuck" for stuck in status.stuck}

    def at_rest(chapter: int) -> str:
        if chapter <= contents.committed:
            return "committed"
        return "drafted" if contents.working(chapter) else "outlined" if contents.outlined(chapter) else "ahead"

    return {chapter: marks.get(chapter) or at_rest(chapter) for chapter in chapters}


def streaming(book: Book) -> dict[int, str]:
    """The whole paragraphs of the drafts that are being written."""
    texts = in_flight.load(book)
    drafts = {
        chapter_of(sent.scope) or 0: texts.get(attempt, "")
        for attempt, sent in book.attempts.open.items()
        if sent.step == "draft"
    }
    return {chapter: bare_prose(text, "") for chapter, text in sorted(drafts.items()) if text}


def happenings(book: Book, most: int) -> list[Happening]:
    """The latest first."""
    done = [Happening(line.at, line.scope, line.step) for line in book.contents.history.checkpoints[-most:]]
    failed = [Happening(event.at, event.scope, event.step, event.reason) for event in book.attempts.setbacks]
    return sorted(done + failed, key=lambda happening: happening.at)[::-1][:most]


def seconds_left(book: Book, status: Status) -> float | None:
    """By the pace of the last commits, or else by the estimate."""
    left = min(status.chapters, status.until or status.chapters) - status.committed
    if status.state != "writing" or left <= 0:
        return None
    times = sorted(datetime.fromisoformat(commit.at).timestamp() for commit in book.contents.history.commits[-_RECENT:])
    gaps = [later - earlier for earlier, later in pairwise(times) if later - earlier < _BREAK]
    if len(gaps) >= min(status.window, _RECENT // 2):
        return left * sum(gaps) / len(gaps)
    return (
        None
        if status.rehearsal
        else estimate(left, book.contents.guidance.words, book.contents.language, book.run).seconds
    )


def findings_on(book: Book, chapter: int) -> list[Finding]:
    """What the editor has said of the chapter as it now stands."""
    contents, history = book.contents, book.contents.history
    keys: list[str | None] = []
    if chapter <= contents.committed:
        flag, basis = (
            history.rewrites.flagged.get(chapter),
            history.by_key.get(history.commits[chapter - 1].basis or ""),
        )
        keys = [flag.key if flag else None, basis.key if basis and basis.step != "own" else None]
    elif (
        (version := contents.version(chapter))
        and version.read
        and not version.is_authors
        and contents.past(chapter) is not None
    ):
        keys = [CheckChapter(contents, chapter_scope(chapter)).ruling]
    with suppress(Damaged):
        verdicts = [verdict_of(contents, key, chapter) for key in keys if key]
        return [finding for verdict in verdicts for finding in (*verdict.blocking, *verdict.notes)]
    return []
