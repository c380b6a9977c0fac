"""The gate. Every brief passes it, and is noted in the book before it goes out."""

import json
import secrets
from dataclasses import dataclass

from novelq.clock import timestamp
from novelq.errors import Damaged, Miss
from novelq.flow.guard import choose, misses, survey
from novelq.llm.calls import Brief
from novelq.llm.prices import priced
from novelq.steps.briefs import brief_for
from novelq.steps.catalogue import STEPS
from novelq.steps.step import ModelStep, Step
from novelq.store import files
from novelq.store.book import Book
from novelq.store.records import Event, Kept, Stored
from novelq.story.measures import tokens
from novelq.story.usage import Usage
from novelq.story.values import digest


@dataclass(frozen=True, kw_only=True)
class Dispatch:
    sent: list[tuple[Event, Brief]]
    withdrawn: list[str]
    commit: bool
    idle: bool  # nothing will happen until someone changes the book


def release(book: Book, now: float) -> Dispatch:
    """Call off what is no longer wanted, and let out what is ready."""
    stale = [sent for sent in book.attempts.open.values() if not is_current(book, sent)]
    book.note(*(sent.then("withdrawn", timestamp(), presumed=True, reason="its inputs changed") for sent in stale))
    outlook = survey(book, now)
    while any(_adopt(book, step) for step in outlook.ready):
        outlook = survey(book, now)
    calls = [step for step in outlook.ready if isinstance(step, ModelStep)]
    commit = len(calls) < len(outlook.ready)
    held = is_held(book)
    sent = [] if held else [_attempt(book, step, now) for step in calls]
    book.note(*(event for event, _ in sent))
    return Dispatch(
        sent=sent,
        withdrawn=[event.attempt for event in stale if event.attempt],
        commit=commit,
        idle=not (book.attempts.open or commit or (outlook.waiting and not held)),
    )


def is_held(book: Book) -> bool:
    return book.run.paused or book.attempts.halted is not None


def step_of(book: Book, sent: Event) -> ModelStep:
    """The attempt's step, on the book as it is now. Its key is another if its inputs have changed."""
    return STEPS[sent.step](book.contents, sent.scope, sent.basis)


def is_current(book: Book, sent: Event) -> bool:
    history = book.contents.history
    return sent.after <= history.seq and sent.key not in history.by_key and step_of(book, sent).key == sent.key


def _adopt(book: Book, step: Step) -> bool:
    """An artifact under this step's key is its answer, whose checkpoint a crash or an older log has left out."""
    if not isinstance(step, ModelStep) or not (content := files.read(book.path / step.artifact)):
        return False
    try:
        if not (json.loads(content) if step.answer else step.accept(content.decode()) == content):
            return False
    except (ValueError, Miss):
        return False
    stored = Stored(artifact=step.artifact, digest=digest(content))
    book.add_checkpoint(stored, scope=step.scope, step=step.name, key=step.key, basis=step.basis)
    return True


def go_on_from(step: ModelStep, kept: Kept | None) -> bool:
    """Returns False if the kept text has been damaged. The draft can then begin again."""
    try:
        step.begun = step.contents.artifacts.text(kept) if kept else ""
    except Damaged:
        return False
    return True


def _attempt(book: Book, step: ModelStep, now: float) -> tuple[Event, Brief]:
    troubles = book.attempts.troubles(step.scope, step.key)
    choice = choose(book.run.models[step.role], troubles, now)
    assert choice, "the guard holds a step back while it has no model"
    kept = book.attempts.kept.get(step.key)
    kept = kept if go_on_from(step, kept) else None
    brief = brief_for(step, choice, misses(troubles))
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
        after=book.contents.history.seq,
        kept=kept,
    )
    return event, brief
