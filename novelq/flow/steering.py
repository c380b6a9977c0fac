"""An author's note: leaving it for the architect, and acting on what the architect makes of it."""

from collections.abc import Iterator

from novelq.errors import BadInput
from novelq.flow import guidance, replanning
from novelq.flow.estimate import estimate
from novelq.flow.guidance import Given
from novelq.flow.rewriting import close_note
from novelq.flow.settling import settle
from novelq.store.book import Book
from novelq.story.shape import GLOBAL
from novelq.story.steering import Redo, Steered, Steering
from novelq.story.usage import Usage
from novelq.story.values import tidy

LONGEST_NOTE = 5000  # characters
_RECHECKED = 1.5  # a rewrite's cost against a chapter's, with the checks that follow it


def require_note(note: str) -> str:
    note = tidy(note.encode(errors="replace").decode())
    if not any(map(str.isalnum, note)):
        raise BadInput("The note is empty. Say what should change.")
    if len(note) > LONGEST_NOTE:
        raise BadInput(
            f"The note has {len(note):,} characters, and the limit is {LONGEST_NOTE:,}. Give it with --notes FILE."
        )
    return note


def leave(book: Book, note: str) -> str:
    """Call inside the book's transaction. Returns the note's key. One that is still waiting is not left twice."""
    note, contents = require_note(note), book.contents
    if not contents.is_founded:
        raise BadInput(f"{book.name} has no plan to steer yet. See: novelq status {book.name}")
    settle(book)
    if not (waiting := [line.key for line in contents.history.notes if contents.artifacts.text(line) == note]):
        book.add_decision(GLOBAL, "note", note.encode(), ".txt")
    return waiting[0] if waiting else contents.history.notes[-1].key


def outcome(book: Book, key: str) -> Steered | None:
    lines = (line for line in reversed(book.contents.history.trail(GLOBAL)) if line.step == "steered")
    return next((book.contents.artifacts.value(line, Steered) for line in lines if line.basis == key), None)


def act(book: Book) -> None:
    """Each part can be done twice, and no call goes out until the note is closed, so a crash does no harm."""
    contents = book.contents
    steering = contents.get(GLOBAL, "steer", Steering)
    done = [steering.reading]
    try:
        done += _changes(book, steering)
    except BadInput as error:
        close_note(book, done, failure=str(error).rstrip("."))
    else:
        proposed = {redo.chapter: redo for redo in steering.rewrites if 1 <= redo.chapter <= contents.committed}
        close_note(book, done, sorted(proposed.values(), key=lambda redo: redo.chapter))


def proposals(book: Book) -> list[Redo]:
    """The last note's, less those that have been ordered since or are locked."""
    history, last = book.contents.history, book.contents.history.latest(GLOBAL, "steered")
    if not last:
        return []
    ordered = {
        chapter for line in history.checkpoints[last.seq :] for chapter in line.orders or () if line.step == "order"
    }
    barred = ordered | set(history.rewrites.locked)
    proposed = book.contents.artifacts.value(last, Steered).proposed
    return [redo for redo in proposed if redo.chapter not in barred and redo.chapter <= book.contents.committed]


def cost_of_rewrites(book: Book, count: int) -> Usage:
    hundred = estimate(100, book.contents.guidance.words, book.contents.language, book.run).usage
    return hundred.scaled(count * _RECHECKED / 100)


def _changes(book: Book, steering: Steering) -> Iterator[str]:
    contents = book.contents
    first, unit = contents.committed + 1, contents.language.unit
    if rules := [*filter(None, [steering.rule]), *(f"Never use “{word}”." for word in steering.banned)]:
        guidance.add_rules(book, rules)
        yield from (f"Added to rules.md, from chapter {first}: {rule}" for rule in rules)
    if rules or steering.words:
        guidance.take_in(book, Given(words=steering.words))
    if steering.words:
        yield f"From chapter {first}, a chapter has {steering.words:,} {unit}."
    if steering.plan:
        guidance.direct(book, steering.plan)
        yield f"From chapter {first}, the plans follow this: {steering.plan}"
    if steering.chapters:
        replanning.resize(book, steering.chapters)
        yield f"The book has {steering.chapters:,} chapters."
    if steering.outlined and (again := replanning.replan(book, "replan", steering, steering.outlined)):
        yield f"To be outlined and written again: {', '.join(map(str, again))}. Other work in flight is kept."
