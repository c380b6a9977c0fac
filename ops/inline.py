"""Writing a real book in this thread, one answer at a time, with no Celery and no HTTP."""

from collections import deque
from collections.abc import Callable, Iterator

from novelq.flow import operations
from novelq.flow.gate import release
from novelq.flow.record import record
from novelq.flow.settling import settle
from novelq.llm.calls import Answer, Brief
from novelq.simulator.answers import answer
from novelq.store.book import Book


def simulated(brief: Brief) -> str:
    return answer(brief.label, f"{brief.system}\n\n{brief.user}")


def drive(book: Book, respond: Callable[[Brief], str] = simulated) -> Iterator[Brief]:
    """Yields each brief once its answer is recorded, until the book comes to rest."""
    flying: deque[tuple[str, Brief]] = deque()

    def turn(change: Callable[..., object], *arguments: object) -> bool:
        with book.transaction():
            change(book, *arguments)
            dispatch = release(book, 0)
        flying.extend((event.attempt or "", brief) for event, brief in dispatch.sent)
        return bool(dispatch.commit)

    ready = turn(settle)
    while ready or flying:
        if ready:
            ready = turn(operations.commit, 0)
            continue
        attempt, brief = flying.popleft()
        ready = turn(record, attempt, Answer(outcome="answered", text=respond(brief)), 0)
        yield brief
