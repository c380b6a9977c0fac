"""The commands that check a book, move it on or stop it, without running it."""

import time

from novelq.cli import shelf, wording
from novelq.cli.books import status_now
from novelq.errors import Damaged
from novelq.flow import operations, requeueing
from novelq.flow.repair import repair
from novelq.flow.verify import verify

_MOST_FAULTS = 20


def show_verdict(name: str, *, mend: bool) -> None:
    library = shelf.library()
    if mend and library.has(name):
        for line in repair(library.path(name)):
            print(line)
    book = library.open(name)
    report = verify(book)
    for note in report.notes:
        print(f"Note: {note}")
    if report.faults:
        raise Damaged(
            "\n".join([*report.faults[:_MOST_FAULTS], f"{name} has {wording.count(len(report.faults), 'fault')}."])
        )
    book.mend()
    checkpoints, chapters = book.contents.history.seq, book.contents.committed
    print(
        f"{name} is sound: {wording.count(chapters, 'chapter')} and {wording.count(checkpoints, 'checkpoint')} checked."
    )


def requeue(name: str, scope: str | None, *, step: str | None, accept: bool) -> None:
    book = shelf.book(name)
    with book.transaction():
        if scope and step is not None:
            requeueing.retake(book, scope, step)
            lines = [f"{wording.subject(scope)} will be redone from its {step}. Earlier takes stay in artifacts/."]
        elif scope and accept:
            overruled = requeueing.overrule(book, scope)
            lines = [f"Overruled: {finding.problem}" for finding in overruled.blocking] if overruled else []
            lines += [f"{wording.subject(scope)} is accepted as it stands."] if overruled else []
        else:
            lines = [f"Requeued {freed.scope}/{freed.step}." for freed in requeueing.requeue(book, scope, time.time())]
    idle = f"The editor has no objection to {scope}" if accept else f"Nothing is holding {scope or name} back"
    print("\n".join(lines) or f"{idle}, so nothing was changed.")
    status = status_now(book)
    for stuck in status.stuck:
        print(wording.stuck_line(name, stuck))
    if status.state == "paused":
        print(f"Nothing is running it. To go on: {wording.resume_command(book)}")


def pause(name: str) -> None:
    book = shelf.book(name)
    with book.transaction():
        operations.pause(book)
    print(f"{name} is paused. Calls that have begun will be recorded. To go on: {wording.command('resume', name)}")
