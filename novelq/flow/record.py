"""How an attempt ends. This is the fence: the first good answer for a wanted key is kept, and any other dropped."""

from collections.abc import Iterable
from typing import Literal

from novelq.clock import timestamp
from novelq.errors import Miss
from novelq.flow.gate import go_on_from, is_current, step_of
from novelq.flow.guard import MOST_MISSES, backoff, misses, routed
from novelq.flow.purse import TOKENISER_MARGIN
from novelq.llm.calls import Answer
from novelq.llm.prices import priced
from novelq.steps.step import ModelStep
from novelq.store import in_flight
from novelq.store.artifacts import artifact_path
from novelq.store.book import Book
from novelq.store.records import Checkpoint, Event, Kept
from novelq.story.measures import tokens
from novelq.story.usage import Usage
from novelq.story.wrapping import is_all_there

_BAD_FALLBACK_SECONDS = 3600


def record(book: Book, attempt: str, answer: Answer, now: float) -> Checkpoint | Event | None:
    """Returns the line that it added. Recording the same attempt again adds none."""
    if not (sent := book.attempts.unanswered.get(attempt)):
        return None
    step = _wanted(book, sent)
    if step and answer.outcome == "answered":
        try:
            _checkpoint(book, sent, step, answer)
        except Miss as miss:
            answer = answer.model_copy(update={"outcome": "missed", "reason": str(miss)})
        else:
            return book.contents.history.checkpoints[-1]
    if step and attempt in book.attempts.open:
        event = _setback(book, sent, step, answer, now)
    else:
        event = sent.then("dropped", timestamp(), usage=answer.usage)
    book.note(event)
    return event


def give_up(
    book: Book, attempts: Iterable[str], kind: Literal["lost", "withdrawn"], reason: str, *, called: bool
) -> None:
    """Close attempts that nobody will report on. If they were `called`, they are presumed paid for."""
    texts = in_flight.load(book)
    for sent in [book.attempts.open[attempt] for attempt in attempts if attempt in book.attempts.open]:
        text, usage = texts.get(sent.attempt or "", ""), None
        if (called or text) and sent.reserved and sent.model:
            guess = Usage(
                calls=1,
                estimated_calls=1,
                input_tokens=sent.reserved.input_tokens // TOKENISER_MARGIN,
                output_tokens=tokens(text),
            )
            usage = priced(guess, sent.model)
        step = _wanted(book, sent) if text else None
        kept = (step and _salvage(book, sent, step, text)) or sent.kept
        book.note(sent.then(kind, timestamp(), presumed=True, reason=reason, usage=usage, kept=kept))


def _wanted(book: Book, sent: Event) -> ModelStep | None:
    """An attempt that was given up on may still bring the answer, unless another has taken its place."""
    if sent.attempt in book.attempts.open:
        step = step_of(book, sent) if is_current(book, sent) else None
    else:
        step = next((step for step in routed(book) if isinstance(step, ModelStep) and step.key == sent.key), None)
    return step if step and go_on_from(step, sent.kept) else None


def _checkpoint(book: Book, sent: Event, step: ModelStep, answer: Answer) -> None:
    content = step.accept(answer.text)
    stored = book.contents.artifacts.put(step.artifact, content)
    if not step.answer and not is_all_there(answer.text, content.decode()):
        _keep_unused(book, sent, answer.text)
    identity = sent.model_dump(include={"scope", "step", "key", "basis", "attempt", "model", "asked"}) | dict(
        step.marks(content)
    )
    book.add_checkpoint(
        stored, usage=answer.usage, writers=_writers(sent) if step.role == "writer" else None, **identity
    )


def _setback(book: Book, sent: Event, step: ModelStep, answer: Answer, now: float) -> Event:
    troubles = book.attempts.troubles(sent.scope, sent.key)
    size = sent.reserved.input_tokens // TOKENISER_MARGIN if answer.outcome == "oversize" and sent.reserved else None
    if size and any(event.size and event.size <= size and event.model == sent.model for event in troubles):
        reason = f"its {step.name} needs a brief of about {size:,} tokens at the least, and {answer.reason}"
        answer = answer.model_copy(update={"outcome": "refused", "reason": reason})
    if answer.outcome in ("halted", "refused") and sent.model != book.run.models[step.role].model:
        # A fallback is there to help. Its own trouble must not stop a book that could have waited.
        answer = answer.model_copy(update={"outcome": "waiting", "retry_after": _BAD_FALLBACK_SECONDS})
    outcome = answer.outcome
    kept = _salvage(book, sent, step, answer.text) if outcome in ("cut", "lost", "withdrawn", "halted") else None
    if not kept:
        outcome = "missed" if outcome == "cut" else outcome
        # What was kept may be why no ending fits, so the last try starts afresh.
        kept = None if outcome == "missed" and len(misses(troubles)) + 2 == MOST_MISSES else sent.kept
        if answer.text.strip():
            _keep_unused(book, sent, answer.text)
    retry_at = 0.0
    if outcome in ("waiting", "unreachable", "lost"):
        retry_at = now + max(answer.retry_after, backoff(troubles, sent.model))
    return sent.then(
        outcome, timestamp(), usage=answer.usage, reason=answer.reason, retry_at=retry_at, kept=kept, size=size
    )


def _salvage(book: Book, sent: Event, step: ModelStep, reply: str) -> Kept | None:
    if not (prose := step.salvage(reply)):
        return None
    path = artifact_path("artifacts/begun", sent.scope, sent.attempt or "", ".md")
    return Kept(**book.contents.artifacts.put(path, prose.encode()).model_dump(), writers=_writers(sent))


def _writers(sent: Event) -> list[str]:
    return sorted({*(sent.kept.writers if sent.kept else ()), sent.model or ""})


def _keep_unused(book: Book, sent: Event, text: str) -> None:
    """It was paid for, and novelq's judgement of it may be wrong."""
    book.contents.artifacts.put(
        artifact_path(f"unused/{sent.step}", sent.scope, sent.attempt or "", ".txt"), text.encode()
    )
