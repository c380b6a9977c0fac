"""The commands that look at a book, or change it, without running it."""

import json
import time

from novelq.cli import shelf, wording
from novelq.errors import Damaged, NovelqError
from novelq.flow import operations, requeueing
from novelq.flow.repair import repair
from novelq.flow.status import Status, status_of
from novelq.flow.verify import verify
from novelq.store.book import Book
from novelq.store.chapters import edited_chapters

_MOST_FAULTS = 20


def show_status(name: str, *, as_json: bool) -> None:
    book = shelf.book(name)
    book.mend()
    status = _status(book)
    if as_json:
        print(status.model_dump_json(indent=2))
        return
    usage = status.usage
    print(f"{name}: {status.title or 'not yet titled'}{' (a rehearsal: placeholder text)' if status.rehearsal else ''}")
    print(f"State:    {status.state}{f' ({status.reason})' if status.reason else ''}")
    print(f"Progress: {wording.tally(status)}")
    print(f"Models:   {', '.join(dict.fromkeys(status.models.values()))}, at window {status.window}")
    print(
        f"Usage:    {wording.count(usage.calls, 'call')}, {usage.input_tokens:,} tokens in "
        f"({usage.cache_read_tokens:,} from the cache), {usage.output_tokens:,} out"
    )
    if status.budget:
        print(f"Budget:   {status.budget}")
    if len(status.written_by) > 1:
        print(f"Chapters: {', '.join(f'{count} by {model}' for model, count in status.written_by.items())}")
    if status.in_flight:
        print(f"Now:      {wording.in_flight(status)}")
    _show_troubles(book, status)


def _show_troubles(book: Book, status: Status) -> None:
    name = book.name
    if status.rewriting:
        print(f"Redoing:  {wording.numbers(status.rewriting)}")
    if edited := edited_chapters(book, at_a_glance=True):
        print(f"Edited:   {wording.numbers(edited)}. To take that in: {wording.command('sync', name)}")
    if status.flagged:
        print(wording.flagged_line(status))
    for waiting in status.waiting:
        print(wording.since(waiting), wording.waiting_line(waiting))
    for stuck in status.stuck:
        print(wording.since(stuck), wording.stuck_line(name, stuck))
    if status.awaiting:
        print(wording.awaiting_line(book, status.awaiting))
    elif status.state == "paused":
        print(f"To go on: {wording.resume_command(book)}")


def show_list(*, as_json: bool) -> None:
    library = shelf.library()
    rows: list[dict[str, object]] = []
    lines = []
    for name in library.names():
        try:
            status = _status(library.open(name))
        except (NovelqError, OSError) as error:
            rows.append({"name": name, "state": "damaged", "reason": str(error)})
            lines.append(f"{'damaged':9}{name}: {error}")
        else:
            rows.append(status.model_dump(mode="json"))
            title = f"{status.title or 'not yet titled'}{', a rehearsal' if status.rehearsal else ''}"
            why = f" Why: {status.reason}." if status.reason else ""
            why += f" Stuck: {', '.join(stuck.scope for stuck in status.stuck)}." if status.stuck else ""
            lines.append(f"{status.state:9}{name}: {title} ({wording.tally(status)}).{why}")
    print(
        json.dumps(rows, indent=2, ensure_ascii=False)
        if as_json
        else "\n".join(lines) or f"No books in {library.root}."
    )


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
    status = _status(book)
    for stuck in status.stuck:
        print(wording.stuck_line(name, stuck))
    if status.state == "paused":
        print(f"Nothing is running it. To go on: {wording.resume_command(book)}")


def pause(name: str) -> None:
    book = shelf.book(name)
    with book.transaction():
        operations.pause(book)
    print(f"{name} is paused. Calls that have begun will be recorded. To go on: {wording.command('resume', name)}")


def _status(book: Book) -> Status:
    return status_of(book, time.time(), driven=book.is_driven())
