"""Where a book stands, for people and for programs."""

from typing import Literal

from novelq.flow.guard import Holdup, survey
from novelq.store import files
from novelq.store.book import Book
from novelq.story.budget import Budget
from novelq.story.shape import GLOBAL, Role, chapter_of
from novelq.story.usage import Usage
from novelq.story.values import Value


class Call(Value):
    scope: str
    step: str
    since: str


class Status(Value):
    name: str
    title: str | None
    state: Literal["writing", "paused", "stuck", "complete"]
    reason: str | None  # why it is paused, or held up as a whole
    chapters: int  # 0 until the architect has sized the book
    committed: int
    drafted: int  # written, and not yet committed
    rewriting: list[int]  # committed chapters
    flagged: list[int]  # that a rewrite of an earlier chapter has put in doubt
    length: int
    unit: str
    language: str
    window: int
    until: int | None
    rehearsal: bool
    models: dict[Role, str]
    written_by: dict[str, int]  # how many committed chapters each model had a hand in
    in_flight: list[Call]
    waiting: list[Holdup]
    stuck: list[Holdup]
    usage: Usage
    budget: Budget


def needs_author(book: Book) -> str | None:
    """Why no call can go out, whoever is running the book."""
    return book.attempts.halted.reason if book.attempts.halted else book.attempts.notices.get("spent") or None


def status_of(book: Book, now: float, *, driven: bool) -> Status:
    """`driven` says whether anything is running the book. The cluster keeps its books while it is down."""
    contents, run, attempts = book.contents, book.run, book.attempts
    outlook = survey(book, now)
    alive = driven or (run.driver == "cluster" and book.is_at_home)
    state: Literal["writing", "paused", "stuck", "complete"] = "paused"
    reason = None
    if not (attempts.open or outlook.ready or outlook.waiting or outlook.failed):
        state = "stuck" if outlook.stuck else "complete" if contents.committed == contents.chapters else "paused"
        reason = f"it has reached chapter {run.until}, as asked" if state == "paused" else None
    elif obstacle := needs_author(book):
        reason = obstacle
    elif run.paused or not alive:
        reason = "it was stopped"
    else:
        unserved = attempts.notices.get("unserved") if driven else "no coordinator has taken it"
        state, reason = "writing", files.obstacle(book.path / "meta") or unserved or None
    in_window = range(contents.committed + 1, contents.history.furthest + 1)
    calls = sorted(attempts.open.values() if alive else (), key=lambda sent: chapter_of(sent.scope) or 0)
    return Status(
        name=book.name,
        title=contents.foundation.title if contents.has(GLOBAL, "foundation") else None,
        state=state,
        reason=reason,
        chapters=contents.chapters,
        committed=contents.committed,
        drafted=sum(contents.version(chapter) is not None for chapter in in_window),
        rewriting=sorted(contents.history.rewrites.open),
        flagged=sorted(contents.history.rewrites.flagged),
        length=contents.history.length,
        unit=contents.language.unit,
        language=contents.language.tag,
        window=run.window,
        until=run.until,
        rehearsal=book.spec.rehearsal,
        models={role: choice.model for role, choice in run.models.items()},
        written_by=dict(contents.history.writers),
        in_flight=[Call(scope=sent.scope, step=sent.step, since=sent.at) for sent in calls],
        waiting=outlook.waiting,
        stuck=outlook.stuck,
        usage=attempts.usage,
        budget=run.budget,
    )
