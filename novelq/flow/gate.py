"""The gate. Every brief passes it, and is noted in the book before it goes out."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from novelq.clock import timestamp
from novelq.flow.guard import misses, survey
from novelq.llm.calls import Brief
from novelq.llm.prices import priced
from novelq.steps.briefs import brief_for
from novelq.steps.catalogue import STEPS
from novelq.steps.step import ModelStep
from novelq.store.book import Book
from novelq.store.records import Event
from novelq.story.measures import tokens
from novelq.story.usage import Usage


@dataclass(frozen=True, kw_only=True)
class Dispatch:
    sent: list[tuple[Event, Brief]]
    withdrawn: list[str]
    commit: bool
    idle: bool  # nothing will happen until someone changes the book


def release(book: Book, now: float) -> Dispatch:
    """Call off what is no longer wanted, and let out what is ready."""
    stale = [sent for sent in book.attempts.open.values() if not _is_current(book, sent)]
    book.note(*(sent.then("withdrawn", timestamp(), presumed=True, reason="its inputs changed") for sent in stale))
    outlook = survey(book, now)
    calls = [step for step in outlook.ready if isinstance(step, ModelStep)]
    commit = len(calls) < len(outlook.ready)
    held = is_held(book)
    sent = [] if held else [_attempt(book, step) for step in calls]
    book.note(*(event for event, _ in sent))
    return Dispatch(
        sent=sent,
        withdrawn=[event.attempt for event in stale if event.attempt],
        commit=commit,
        idle=not (book.attempts.open or commit or (outlook.waiting and not held)),
    )


def is_held(book: Book) -> bool:
    return book.run.paused or book.attempts.halted is not None


def give_up(
    book: Book, attempts: Iterable[str], kind: Literal["lost", "withdrawn"], reason: str, *, called: bool
) -> None:
    """Close attempts that nobody will report on. If they were `called`, their briefs are presumed paid for."""
    events = []
    for sent in filter(None, map(book.attempts.open.get, attempts)):
        usage = None
        if called and sent.reserved and sent.model:
            usage = priced(Usage(calls=1, estimated_calls=1, input_tokens=sent.reserved.input_tokens), sent.model)
        events.append(sent.then(kind, timestamp(), presumed=True, reason=reason, usage=usage))
    book.note(*events)


def step_of(book: Book, sent: Event) -> ModelStep:
    """The attempt's step, on the book as it is now. Its key is another if its inputs have changed."""
    return STEPS[sent.step](book.contents, sent.scope, sent.basis)


def _is_current(book: Book, sent: Event) -> bool:
    return sent.key not in book.contents.history.by_key and step_of(book, sent).key == sent.key


def _attempt(book: Book, step: ModelStep) -> tuple[Event, Brief]:
    choice = book.run.models[step.role]
    brief = brief_for(step, choice, misses(book.attempts.troubles(step.scope, step.key)))
    most = Usage(calls=1, input_tokens=tokens(brief.system) + tokens(brief.user), output_tokens=brief.max_tokens)
    event = Event(
        kind="sent",
        at=timestamp(),
        scope=step.scope,
        step=step.name,
        key=step.key,
        basis=step.basis,
        attempt=secrets.token_hex(8),
        model=choice.model,
        reserved=priced(most, choice.model),
    )
    return event, brief
