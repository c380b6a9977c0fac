"""Recording an answer. This is the fence: the first good answer for a wanted key is kept, and any other dropped."""

from novelq.clock import timestamp
from novelq.errors import Miss
from novelq.flow.gate import step_of
from novelq.flow.guard import backoff, routed
from novelq.llm.calls import Answer
from novelq.steps.step import ModelStep
from novelq.store.artifacts import artifact_path
from novelq.store.book import Book
from novelq.store.records import Event
from novelq.story.wrapping import is_all_there


def record(book: Book, attempt: str, answer: Answer, now: float) -> None:
    """Recording the same attempt again changes nothing."""
    if not (sent := book.attempts.unanswered.get(attempt)):
        return
    step = _wanted(book, sent)
    if step and answer.outcome == "answered":
        try:
            content = step.accept(answer.text)
        except Miss as miss:
            answer = answer.model_copy(update={"outcome": "missed", "reason": str(miss)})
        else:
            path = artifact_path(f"artifacts/{step.name}", step.scope, step.key, ".json" if step.answer else ".md")
            stored = book.contents.artifacts.put(path, content)
            if not step.answer and not is_all_there(answer.text, content.decode()):
                _keep_unused(book, sent, answer.text)
            identity = sent.model_dump(include={"scope", "step", "key", "basis", "attempt", "model"})
            book.add_checkpoint(stored, usage=answer.usage, **identity)
            return
    if not step or attempt not in book.attempts.open:
        book.note(sent.then("dropped", timestamp(), usage=answer.usage))
        return
    if answer.text.strip():
        _keep_unused(book, sent, answer.text)
    retry_at = 0.0
    if answer.outcome in ("waiting", "unreachable", "lost"):
        retry_at = now + max(answer.retry_after, backoff(book.attempts.troubles(sent.scope, sent.key)))
    book.note(sent.then(answer.outcome, timestamp(), usage=answer.usage, reason=answer.reason, retry_at=retry_at))


def _keep_unused(book: Book, sent: Event, text: str) -> None:
    """It was paid for, and novelq's judgement of it may be wrong."""
    book.contents.artifacts.put(
        artifact_path(f"unused/{sent.step}", sent.scope, sent.attempt or "", ".txt"), text.encode()
    )


def _wanted(book: Book, sent: Event) -> ModelStep | None:
    """An attempt that was given up on may still bring the answer that the book is waiting for."""
    if sent.key in book.contents.history.by_key:
        return None
    if any(other.key == sent.key for other in book.attempts.open.values()):
        step = step_of(book, sent)
        return step if step.key == sent.key else None
    return next((step for step in routed(book) if isinstance(step, ModelStep) and step.key == sent.key), None)
