"""The guard: of the steps that the router finds ready, which may go, which must wait, and which are stuck."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from novelq.flow.ladder import Impasse
from novelq.flow.router import Situation, route
from novelq.steps.step import Step
from novelq.store.book import Book
from novelq.store.records import Event
from novelq.story.values import Value

MOST_MISSES = 3
MOST_LOSSES = 8
_LONGEST_BACKOFF = 60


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


def routed(book: Book) -> list[Step | Impasse]:
    return route(
        Situation(
            contents=book.contents,
            window=book.run.window,
            until=book.run.until,
            pending=book.pending.chapter if book.pending else None,
            in_flight={(sent.scope, sent.step) for sent in book.attempts.open.values()},
            requeued_after=book.attempts.requeued_after,
            is_stuck=lambda step: bool(_why_stuck(step, book.attempts.troubles(step.scope, step.key))),
        )
    )


def survey(book: Book, now: float) -> Outlook:
    outlook = Outlook()
    for step in routed(book):
        if isinstance(step, Impasse):
            outlook.stuck.append(Holdup(scope=step.scope, step=step.name, reason=step.reason, since=step.since))
            continue
        troubles = [] if book.pending else book.attempts.troubles(step.scope, step.key)
        if reason := _why_stuck(step, troubles):
            outlook.stuck.append(Holdup(scope=step.scope, step=step.name, reason=reason, since=troubles[-1].at))
        elif troubles and troubles[-1].retry_at > now:
            outlook.waiting.append(
                Holdup(scope=step.scope, step=step.name, reason=troubles[-1].reason, since=troubles[0].at)
            )
        else:
            outlook.ready.append(step)
    return outlook


def misses(troubles: Sequence[Event]) -> list[str]:
    return [event.reason for event in troubles if event.kind == "missed"]


def backoff(troubles: Sequence[Event]) -> float:
    """Seconds to wait after one more failure of the provider."""
    return float(min(_LONGEST_BACKOFF, 0.25 * 2 ** min(sum(event.retry_at > 0 for event in troubles), 10)))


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
