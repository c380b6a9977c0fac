"""Where a book stands, for people and for programs."""

from typing import Literal

from novelq.flow.guard import Holdup, awaiting, is_errand, survey
from novelq.store import files
from novelq.store.book import Book
from novelq.story.budget import Budget
from novelq.story.shape import Role, chapter_of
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
    awaiting: int | None  # the chapter that waits for approval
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
    notices = book.attempts.notices
    return (
        book.attempts.halted.reason if book.attempts.halted else notices.get("spent") or notices.get("edited") or None
    )


def has_errands(book: Book, now: float) -> bool:
    """Whether any of what the author has asked for can still be done."""
    outlook = survey(book, now)
    steps = [(step.scope, step.name) for step in outlook.ready]
    steps += [(one.scope, one.step) for one in (*outlook.waiting, *outlook.failed)]
    steps += [(sent.scope, sent.step) for sent in book.attempts.open.values()]
    return any(is_errand(book, scope, step) for scope, step in steps)


def _why_at_rest(book: Book) -> str | None:
    if chapter := awaiting(book):
        return f"chapter {chapter} waits for your approval"
    if book.contents.committed == book.contents.chapters:
        return None
    return f"it has reached chapter {book.run.until}, as asked" if book.run.drafting else "its plan is ready to be read"


def status_of(book: Book, now: float, *, driven: bool) -> Status:
    """`driven` says whether anything is running the book. The cluster keeps its books while it is down."""
    contents, run, attempts = book.contents, book.run, book.attempts
    outlook = survey(book, now)
    alive = driven or (run.driver == "cluster" and book.is_at_home)
    state: Literal["writing", "paused", "stuck", "complete"] = "paused"
    reason = None
    if not (attempts.open or outlook.ready or outlook.waiting or outlook.failed or outlook.held):
        reason = None if outlook.stuck else _why_at_rest(book)
        state = "stuck" if outlook.stuck else "paused" if reason else "complete"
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
        title=contents.title,
        state=state,
        reason=reason,
        chapters=contents.chapters,
        committed=contents.committed,
        awaiting=awaiting(book),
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
