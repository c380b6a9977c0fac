"""The guard: of the steps that the router finds ready, which may go, which must wait, and which are stuck."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from novelq.flow.ladder import Impasse
from novelq.flow.router import Situation, route
from novelq.llm.endpoints import provider_of
from novelq.settings import Choice
from novelq.steps import templates
from novelq.steps.step import ModelStep, Step
from novelq.store.book import Book
from novelq.store.records import Event
from novelq.story.shape import chapter_of
from novelq.story.values import Value

MOST_MISSES = 3
MOST_LOSSES = 8
_LONGEST_BACKOFF = 60  # seconds
_HICCUP = 10  # seconds


class Holdup(Value):
    scope: str
    step: str
    reason: str
    since: str


@dataclass
class Outlook:
    ready: list[Step] = field(default_factory=list)
    waiting: list[Holdup] = field(default_factory=list)
    stuck: list[Holdup] = field(default_factory=list)
    failed: list[Holdup] = field(default_factory=list)  # rewrites and notes, which are given up rather than left stuck
    held = False  # whether a commit waits for an edit to be taken in


def awaiting(book: Book) -> int | None:
    """The chapter that waits for the author's approval."""
    last, history = book.contents.committed, book.contents.history
    waits = book.run.approval and last >= book.run.approval and history.imported < last
    return last if waits and last not in history.rewrites.approved else None


def is_errand(book: Book, scope: str, step: str) -> bool:
    """Whether it is work on what the book already has, or on a note, rather than a part of writing on."""
    if not (chapter := chapter_of(scope)):
        return step in ("steer", "chore", "arc_summary", "volume_summary")
    version = book.contents.working(chapter)
    return chapter <= book.contents.committed or bool(version and version.is_authors)


def routed(book: Book) -> list[Step | Impasse]:
    return route(
        Situation(
            contents=book.contents,
            window=1 if book.run.approval else book.run.window,
            until=book.run.until if book.run.drafting else book.contents.committed + 1,
            drafting=book.run.drafting,
            awaiting=awaiting(book) is not None,
            polish=book.run.polish,
            pending=book.pending.chapter if book.pending else None,
            in_flight={(sent.scope, sent.step) for sent in book.attempts.open.values()},
            requeued_after=book.attempts.requeued_after,
            is_stuck=lambda step: bool(_why_stuck(step, book.attempts.troubles(step.scope, step.key))),
        )
    )


def survey(book: Book, now: float) -> Outlook:
    outlook = Outlook()
    for step in routed(book):
        order = book.contents.history.rewrites.open.get(chapter_of(step.scope) or 0)
        ended = outlook.failed if (order and order.step != "own") or step.name == "steer" else outlook.stuck
        if isinstance(step, Impasse):
            ended.append(Holdup(scope=step.scope, step=step.name, reason=step.reason, since=step.since))
            continue
        troubles = [] if book.pending else book.attempts.troubles(step.scope, step.key)
        if reason := _why_stuck(step, troubles):
            ended = outlook.stuck if reason.startswith(templates.FOLDER) else ended  # the author can mend that
            ended.append(Holdup(scope=step.scope, step=step.name, reason=reason, since=troubles[-1].at))
        elif isinstance(step, ModelStep) and not choose(book.run.models[step.role], troubles, now):
            failures = [event for event in troubles if event.retry_at]
            outlook.waiting.append(
                Holdup(scope=step.scope, step=step.name, reason=failures[-1].reason, since=failures[0].at)
            )
        elif not (
            step.name == "commit"
            and not book.pending
            and book.attempts.notices.get("edited")
            and not step.version.is_authors
        ):
            outlook.ready.append(step)
        else:
            outlook.held = True
    return outlook


def misses(troubles: Sequence[Event]) -> list[str]:
    return [event.reason for event in troubles if event.kind == "missed"]


def choose(choice: Choice, troubles: Sequence[Event], now: float) -> Choice | None:
    """The model to call now, if any may be. One hiccup is waited out, since a fallback has another voice."""
    for model in choice.models:
        failures = _failures(troubles, model)
        if not failures or failures[-1].retry_at <= now:
            same_provider = provider_of(model) == provider_of(choice.model)
            return Choice(model=model, effort=choice.effort if same_provider else "default", context=choice.context)
        if len(failures) == 1 and failures[0].retry_at < now + _HICCUP:
            break
    return None


def backoff(troubles: Sequence[Event], model: str | None) -> float:
    """Seconds to wait after one more failure of this model. They are spread, so that a window doesn't retry as one."""
    seconds = min(_LONGEST_BACKOFF, 0.25 * 2.0 ** min(len(_failures(troubles, model)), 10))
    return seconds * random.uniform(0.8, 1)


def _failures(troubles: Sequence[Event], model: str | None) -> list[Event]:
    return [event for event in troubles if event.retry_at and event.model == model]


def _why_stuck(step: Step, troubles: Sequence[Event]) -> str | None:
    if not troubles:
        return None
    if troubles[-1].kind == "refused":
        return troubles[-1].reason
    if len(reasons := misses(troubles)) >= MOST_MISSES:
        return f"its {step.name} was unusable {len(reasons)} times: {'; then '.join(dict.fromkeys(reasons))}"
    if sum(event.kind == "lost" for event in troubles) >= MOST_LOSSES:
        return f"its {step.name} was lost {MOST_LOSSES} times: {troubles[-1].reason}"
    return None
