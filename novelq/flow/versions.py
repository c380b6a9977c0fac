"""Every text that a chapter has had, and going back: to one of them, or to an earlier chapter of the book."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

from novelq.errors import BadInput
from novelq.flow import authoring, replanning
from novelq.flow.requeueing import withdraw
from novelq.flow.settling import settle
from novelq.store.book import Book
from novelq.store.chapters import authors_copy, chapter_state
from novelq.store.version import Version
from novelq.story.chapter import Chapter
from novelq.story.measures import SENTENCE
from novelq.story.shape import GLOBAL
from novelq.story.values import Value

_HOW = {"draft": "drafted", "polish": "line-edited", "revise": "revised", "own": "yours", "commit": "committed"}


class Take(Value):
    number: int
    key: str
    at: str
    how: str
    model: str | None
    title: str
    text: str
    length: int
    committed: bool = False  # whether it has been in the book
    stands: bool = False  # whether it is now


def takes_of(book: Book, chapter: int) -> list[Take]:
    """The oldest first. An edit that has not been taken in is the last."""
    contents = book.contents
    if not (lines := contents.history.texts.get(chapter)):
        raise BadInput(f"Chapter {chapter} of {book.name} has not been written yet.")
    takes: list[Take] = []

    def add(text: Chapter, key: str, at: str, how: str, model: str | None = None) -> None:
        size = contents.language.length(text.prose)
        takes.append(
            Take(
                number=len(takes) + 1,
                key=key,
                at=at,
                how=how,
                model=model,
                title=text.title,
                text=text.prose,
                length=size,
            )
        )

    for line in lines:
        version = Version(contents.artifacts, line, None)
        title = contents.title_of(chapter) if version.title is None else version.title
        same = next((take for take in reversed(takes) if take.text == version.text), None)
        if line.step != "commit" or not same:
            add(
                Chapter(title, version.text),
                line.key,
                line.at,
                "restored" if line.step == "own" and line.basis else _HOW[line.step],
                line.model,
            )
        if line.step == "commit":
            take, stands = same or takes[-1], line in contents.history.commits[chapter - 1 : chapter]
            takes[take.number - 1] = take.model_copy(
                update={"title": title, "committed": True, "stands": stands or take.stands}
            )
    if (
        chapter <= contents.committed
        and chapter_state(book, chapter) == "edited"
        and (copy := authors_copy(book, chapter))
    ):
        add(copy, "", "", "yours, not yet synced")
    return takes


def take_of(takes: list[Take], number: int) -> Take:
    if not 1 <= number <= len(takes):
        raise BadInput(f"The chapter has versions 1 to {len(takes)}, and not {number}. `novelq history` lists them.")
    return takes[number - 1]


def differences(before: str, after: str) -> Iterator[tuple[Literal["same", "cut", "added"], str]]:
    """Sentence by sentence."""
    was, now = SENTENCE.findall(before), SENTENCE.findall(after)
    for how, a, b, c, d in SequenceMatcher(
        None, list(map(str.strip, was)), list(map(str.strip, now)), autojunk=False
    ).get_opcodes():
        if how == "equal":
            yield "same", "".join(now[c:d])
        else:
            yield "cut", "".join(was[a:b])
            yield "added", "".join(now[c:d])


def restore(book: Book, chapter: int, number: int) -> None:
    """Call inside the book's transaction. The first uncommitted chapter can be put back too, as after a rewind."""
    settle(book)
    take = take_of(takes_of(book, chapter), number)
    if chapter > min(book.contents.committed + 1, book.contents.chapters):
        raise BadInput(f"Chapter {chapter} can't be put back before chapter {chapter - 1} is committed.")
    authoring.require_unlocked(book, range(chapter, chapter + 1))
    authoring.put(book, chapter, Chapter(take.title, take.text), take.key or None)


def rewind(book: Book, last: int) -> None:
    """Call inside the book's transaction. The outline of the arc that it lands in is kept, and later plans are not."""
    settle(book)
    contents = book.contents
    if not contents.is_founded:
        raise BadInput(f"{book.name} has no foundation yet, so there is nothing to write on from.")
    if not 0 <= last < contents.committed:
        raise BadInput(f"{book.name} has {contents.committed} committed chapters, so --to must be below that.")
    _clear_the_way(book, last)
    closing = (("review", contents.arcs), ("arc_summary", contents.arcs), ("volume_summary", contents.volumes))
    redo = [
        f"{one.scope}/{step}"
        for step, spans in closing
        for one in spans
        if one.last > last and contents.has(one.scope, step)
    ]
    redo += replanning.plans_after(contents, last + 1)
    book.add_decision(GLOBAL, "rewind", str(last).encode(), ".txt", rewind_to=last, redo=redo or None)
    settle(book)


def undo_rewind(book: Book) -> None:
    """Call inside the book's transaction. This can be undone in its turn."""
    settle(book)
    if not (last := book.contents.history.rewind):
        raise BadInput(f"{book.name} has not been rewound.")
    _clear_the_way(book, last.rewind_to or 0)
    book.add_decision(GLOBAL, "rewind", b"undone", ".txt", rewind_to=last.rewind_to, as_of=last.seq - 1)
    settle(book)
    authoring.sync(book)  # edits since then to the chapters that stayed


def _clear_the_way(book: Book, last: int) -> None:
    authoring.require_unlocked(book, range(last + 1, book.contents.committed + 1))
    authoring.sync(book)
    if book.run.approval:
        book.set_run(book.run.model_copy(update={"approval": min(book.run.approval, last + 1)}))
    withdraw(book, {sent.scope for sent in book.attempts.open.values()})
