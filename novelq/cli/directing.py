"""The commands with which an author changes a book that is under way."""

from collections.abc import Sequence

from novelq.cli import shelf, wording, writing
from novelq.cli.following import agrees, attend
from novelq.errors import BadInput, NeedsAuthor
from novelq.flow import authoring, steering
from novelq.flow.report import flags_of
from novelq.flow.rewriting import Abandoned
from novelq.store.book import Book
from novelq.story.steering import Redo


def steer(name: str, note: str, *, yes: bool) -> None:
    book = shelf.book(name)
    with book.transaction():
        key = steering.leave(book, note)
    attend(book)
    steered = steering.outcome(book, key)
    assert steered, "the note was attended to"
    print(*steered.done, sep="\n")
    if steered.failure:
        raise NeedsAuthor(f"The note could not be acted on: {steered.failure}.")
    if locked := [redo.chapter for redo in steered.proposed if redo.chapter in book.contents.history.rewrites.locked]:
        print(f"It would also touch {wording.numbers(locked)}, which you have locked.")
    if proposed := steering.proposals(book):
        _preview(book, proposed)
        if yes or agrees("Rewrite them?", unasked=False):
            _rewrite(book, proposed)
        else:
            print(f"Nothing is rewritten. If you want that: {wording.command('rewrite', name, '--proposed')}")


def rewrite(name: str, chapters: range | None, note: str | None, *, proposed: bool, lightly: bool) -> None:
    book = shelf.book(name)
    if proposed == (note is not None) or not (proposed or chapters):
        raise BadInput("Give either --chapter N with --note TEXT, or --proposed.")
    if note is not None:
        wishes = [authoring.wish(chapter, note) for chapter in authoring.require_committed(book, chapters or range(0))]
    elif not (wishes := [redo for redo in steering.proposals(book) if not chapters or redo.chapter in chapters]):
        raise BadInput(f"The last note to {name} has no such rewrite left to order.")
    with book.transaction():
        authoring.require_rewritable(book, wishes)
    _preview(book, wishes, lightly=lightly)
    _rewrite(book, wishes, lightly=lightly)


def approve(name: str, chapter: int | None) -> None:
    book = shelf.book(name)
    with book.transaction():
        approved = authoring.approve(book, chapter)
    print(f"Chapter {approved} is approved.")
    writing.resume(name)


def reject(name: str, chapter: int | None, note: str) -> None:
    book = shelf.book(name)
    with book.transaction():
        waiting = authoring.require_awaiting(book, chapter)
    _rewrite(book, [authoring.wish(waiting, note)])
    print(wording.awaiting_line(book, waiting))


def lock(name: str, chapters: range, *, locked: bool) -> None:
    book = shelf.book(name)
    with book.transaction():
        authoring.lock(book, chapters, locked=locked)
    print(f"{'Locked' if locked else 'Unlocked'} {wording.numbers(chapters)}.")


def sync(name: str) -> None:
    book = shelf.book(name)
    with book.transaction():
        edited = authoring.sync(book)
    print(f"Taking in your edits to {wording.numbers(edited)}." if edited else "No chapter's file has a new edit.")
    see_through(book)


def see_through(book: Book) -> None:
    """Until the changed chapters are committed, and the later ones that they touch are checked."""
    seq = book.contents.history.seq
    attend(book)
    again = sorted(
        {
            int(line.scope.partition(":")[2])
            for line in book.contents.history.checkpoints[seq:]
            if line.step == "recheck"
        }
    )
    flags = list(flags_of(book.contents))
    for flag in flags:
        print(flag.evidence if flag.chapters[0] in again else f"Still in doubt: {flag.evidence}")
    if again and not any(flag.chapters[0] in again for flag in flags):
        print(f"Checked {wording.numbers(again)} again, and found no contradiction.")


def _preview(book: Book, wishes: Sequence[Redo], *, lightly: bool = False) -> None:
    print(
        *(f"Rewrite chapter {one.chapter}, {book.contents.title_of(one.chapter)}: {one.reason}" for one in wishes),
        sep="\n",
    )
    price = wording.money(steering.cost_of_rewrites(book, len(wishes)))
    print(f"That {'should cost less than' if lightly else 'will cost roughly'} {price}.")


def _rewrite(book: Book, wishes: Sequence[Redo], *, lightly: bool = False) -> None:
    with book.transaction():
        authoring.order(book, wishes, "polish" if lightly else "rewrite")
    see_through(book)
    abandoned = book.contents.history.rewrites.abandoned
    failed = {
        one.chapter: book.contents.artifacts.value(abandoned[one.chapter], Abandoned)
        for one in wishes
        if one.chapter in abandoned
    }
    if done := [one.chapter for one in wishes if one.chapter not in failed]:
        print(f"Rewrote {wording.numbers(done)}. `novelq history` has the earlier versions.")
    if failed:
        raise NeedsAuthor("\n".join(f"Chapter {n} stands as it was, since {end.reason}." for n, end in failed.items()))
