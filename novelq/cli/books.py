"""The commands that say where books stand."""

import gc
import json
import time

from novelq.cli import shelf, wording
from novelq.errors import NovelqError
from novelq.flow.status import Status, status_of
from novelq.store.book import Book
from novelq.store.chapters import edited_chapters


def show_status(name: str, *, as_json: bool) -> None:
    gc.disable()  # it is over before any garbage could matter
    book = shelf.book(name)
    book.mend()
    status = status_now(book)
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
            status = status_now(library.open(name))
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


def status_now(book: Book) -> Status:
    return status_of(book, time.time(), driven=book.is_driven())
