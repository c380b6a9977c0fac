"""The gate. Every brief passes it, and is noted in the book before it goes out."""

import math
import secrets
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Literal

from novelq.clock import timestamp
from novelq.errors import Damaged
from novelq.flow.adoption import adopt
from novelq.flow.guard import Holdup, choose, is_errand, misses, survey
from novelq.flow.purse import DAILY, most_for, purse_of
from novelq.flow.rewriting import abandon_failed, spare_protected
from novelq.llm.calls import Brief
from novelq.settings import Choice
from novelq.steps.briefs import brief_for
from novelq.steps.catalogue import STEPS
from novelq.steps.packing import Memory
from novelq.steps.step import ModelStep
from novelq.steps.templates import BadTemplate
from novelq.store.book import Book
from novelq.store.records import Event, Kept
from novelq.story.shape import ROLES, Role
from novelq.story.usage import Usage

_WIND_DOWN_SECONDS = 5  # in which a worker hangs up a withdrawn call, and says what it cost


@dataclass(frozen=True, kw_only=True)
class Room:
    """What the pools have room for."""

    calls: Mapping[Role, int] = field(default_factory=dict)  # that one book may have out; any number if not named
    unserved: Set[Role] | None = frozenset()  # the pools with no worker, or None while that isn't known
    of_version: str = ""  # for the reason, if workers of another version were passed over


@dataclass(frozen=True, kw_only=True)
class Dispatch:
    sent: list[tuple[Event, Brief]]
    withdrawn: list[str]
    commit: str | None  # the label of a commit, or of a chore, that is ready
    idle: bool  # nothing will happen until someone changes the book
    demand: Counter[Role]  # the calls that it would have out, given the room
    stuck: list[Holdup]


def release(book: Book, now: float, room: Room = Room()) -> Dispatch:
    """Call off what is no longer wanted, and let out what is ready, fits the budgets and has room."""
    spare_protected(book)
    stale = [sent for sent in book.attempts.open.values() if not is_current(book, sent)]
    ending = {"presumed": True, "reason": "its inputs changed", "retry_at": now + _WIND_DOWN_SECONDS}
    book.note(*(sent.then("withdrawn", timestamp(), **ending) for sent in stale))
    outlook = survey(book, now)
    while abandon_failed(book, outlook.failed) or any(adopt(book, step) for step in outlook.ready):
        spare_protected(book)
        outlook = survey(book, now)
    commit = next((step.label for step in outlook.ready if not isinstance(step, ModelStep)), None)
    calls = [] if is_held(book) else [step for step in outlook.ready if isinstance(step, ModelStep)]
    if book.run.paused or book.attempts.notices.get("edited"):
        calls = [step for step in calls if is_errand(book, step.scope, step.name)]
    out = Counter(STEPS[sent.step].role for sent in book.attempts.open.values())
    demand = out + Counter(step.role for step in calls)
    sent = []
    with purse_of(book, now) as purse:
        for step in calls:
            if out[step.role] < room.calls.get(step.role, math.inf):
                try:
                    event, brief = _attempt(book, step, now)
                except BadTemplate as error:
                    about = {"scope": step.scope, "step": step.name, "key": step.key}
                    book.note(
                        Event.model_validate({"kind": "refused", "at": timestamp(), "reason": str(error), **about})
                    )
                    continue
                if not purse.reserve(event.reserved or Usage(), brief.choice.model):
                    break  # what is less urgent doesn't get the money instead
                out[step.role] += 1
                sent.append((event, brief))
    book.note(*(event for event, _ in sent))
    spent = "" if book.attempts.open or commit else purse.refusal
    notice(book, "spent", spent)
    if purse.crowded and not (spent or book.attempts.open):
        notice(book, "unserved", "the rest of the budget is reserved for calls that are still running")
    elif room.unserved is not None:
        empty = " or ".join(role for role in ROLES if demand[role] and role in room.unserved)
        notice(book, "unserved", empty and f"no {empty} worker{room.of_version} is running")
    waits = (outlook.waiting and not is_held(book)) or (calls and (not spent or spent.startswith(DAILY)))
    return Dispatch(
        sent=sent,
        withdrawn=[event.attempt for event in stale if event.attempt],
        commit=commit,
        idle=not (book.attempts.open or commit or waits),
        demand=demand,
        stuck=outlook.stuck,
    )


def notice(book: Book, kind: Literal["spent", "unserved", "edited"], reason: str) -> None:
    if reason != book.attempts.notices.get(kind, ""):
        book.note(Event(kind=kind, at=timestamp(), reason=reason))


def is_held(book: Book) -> bool:
    return (book.run.paused and not book.run.errands) or book.attempts.halted is not None


def step_of(book: Book, sent: Event) -> ModelStep:
    """The attempt's step, on the book as it is now. Its key is another if its inputs have changed."""
    return STEPS[sent.step](book.contents, sent.scope, sent.basis)


def is_current(book: Book, sent: Event) -> bool:
    history = book.contents.history
    if sent.after > history.seq or sent.key in history.by_key:
        return False
    given_up = history.latest(sent.scope, "abandon")
    if given_up and given_up.seq > sent.after and sent.step != "recheck":
        return False
    return step_of(book, sent).key == sent.key


def go_on_from(step: ModelStep, kept: Kept | None) -> bool:
    """Returns False if the kept text has been damaged. The draft can then begin again."""
    try:
        step.begun = step.contents.artifacts.text(kept) if kept else ""
    except Damaged:
        return False
    return True


def brief_of(book: Book, step: ModelStep, choice: Choice) -> tuple[Brief, Memory]:
    missed = misses(book.attempts.troubles(step.scope, step.key))
    return brief_for(step, choice, missed, book.run.brief_tokens, book.attempts.ceilings.get(choice.model))


def _attempt(book: Book, step: ModelStep, now: float) -> tuple[Event, Brief]:
    troubles = book.attempts.troubles(step.scope, step.key)
    choice = choose(book.run.models[step.role], troubles, now)
    assert choice, "the guard holds a step back while it has no model"
    kept = book.attempts.kept.get(step.key)
    kept = kept if go_on_from(step, kept) else None
    brief, _ = brief_of(book, step, choice)
    event = Event(
        kind="sent",
        at=timestamp(),
        scope=step.scope,
        step=step.name,
        key=step.key,
        basis=step.basis,
        attempt=secrets.token_hex(8),
        model=choice.model,
        reserved=most_for(brief),
        after=book.contents.history.seq,
        kept=kept,
        asked=step.asked(),
    )
    return event, brief
