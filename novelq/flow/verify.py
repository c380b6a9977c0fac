"""Checking that a book's files are what its log says, and that every chapter earned its commit. It only reads."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from novelq.errors import Damaged
from novelq.steps.check import CheckChapter
from novelq.store.book import Book
from novelq.store.chapters import chapter_state
from novelq.store.contents import Contents
from novelq.store.history import History
from novelq.store.records import Checkpoint, Stored


@dataclass
class Report:
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def verify(book: Book) -> Report:
    """The log's own order and lines were checked when the book was opened."""
    report = Report(list(_log_faults(book)))
    for checkpoint, _, damage in damaged_artifacts(book):
        if checkpoint in book.contents.history.trail(checkpoint.scope):
            report.faults.append(str(damage))
        else:
            report.notes.append(f"{damage} It is an earlier take, and nothing rests on it.")
    report.faults += _unearned(book)
    for chapter, commit in enumerate(book.contents.history.commits, 1):
        path, state = book.chapter_file(chapter), chapter_state(book, chapter)
        if state == "edited":
            report.notes.append(
                f"chapters/{path.name} has been edited, and not synced. As committed, it is in {commit.artifact}."
            )
        elif state != "as committed" and not book.contents.history.files_behind:
            report.faults.append(f"{path} is {state}. Its committed text is in {commit.artifact}.")
    _check_saga(book, report)
    if not report.faults:
        report.notes += [f"meta/{path.name} was missing or out of date." for path in book.outdated()]
    return report


def damaged_artifacts(book: Book) -> Iterator[tuple[Checkpoint, Stored, Damaged]]:
    for checkpoint in book.contents.history.checkpoints:
        for stored in filter(None, (checkpoint, checkpoint.facts)):
            try:
                book.contents.artifacts.text(stored)
            except Damaged as damage:
                yield checkpoint, stored, damage


def _unearned(book: Book) -> Iterator[str]:
    """The log is gone through again, since a commit was checked against the past and the rules of its own day."""
    then = Contents(book.spec, History(), book.contents.artifacts)
    for checkpoint in list(book.contents.history.checkpoints):
        then.history.add(checkpoint)
        basis = then.history.by_key.get(checkpoint.basis or "")
        if checkpoint.step == "commit" and not (basis and (basis.step, basis.digest) == ("own", checkpoint.digest)):
            with suppress(Damaged):  # already among the faults
                check = CheckChapter(then, checkpoint.scope)
                if check.ruling != checkpoint.basis or not check.verdict or check.verdict.blocking:
                    yield f"Chapter {check.chapter} has no passed check of its text against the chapters before it."


def _log_faults(book: Book) -> Iterator[str]:
    history = book.contents.history
    if book.attempts.furthest_seq > history.seq + 1:  # one line may have been torn
        yield (
            f"The checkpoint log ends at {history.seq}, and had reached {book.attempts.furthest_seq}. "
            "`novelq write` takes the missing steps back from artifacts/, without paying for them again."
        )
    for checkpoint in history.checkpoints:
        if history.by_key[checkpoint.key] is not checkpoint:
            yield f"{checkpoint.scope}/{checkpoint.step} is in the log twice with the key {checkpoint.key}."
        if checkpoint.basis and checkpoint.basis not in history.by_key:
            yield f"{checkpoint.scope}/{checkpoint.step} rests on a check that is not in the log."


def _check_saga(book: Book, report: Report) -> None:
    committed = book.contents.committed
    if pending := book.pending:
        report.notes.append(
            f"The commit of chapter {pending.chapter} stands at {pending.stage}. The next run deals with it."
        )
    present = {path.name for path in book.path.glob("chapters/[0-9]*.md")}
    book.refresh()  # it may be being written
    known = max(book.contents.committed, book.pending.chapter if book.pending else committed)
    if strays := sorted(present - {book.chapter_file(number).name for number in range(known + 1)}):
        report.notes.append(f"chapters/ has {len(strays)} file(s) that the log has no commit for, from {strays[0]} on.")
