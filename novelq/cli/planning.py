"""The `plan` command: what is shown once the foundation and the next outline are made."""

from novelq.cli import wording
from novelq.flow import plan_file
from novelq.store.book import Book


def show_plan(book: Book) -> None:
    with book.transaction():
        plan_file.write(book)
    contents = book.contents
    if not (outline := contents.outline_at(contents.committed + 1)):
        return
    foundation = contents.foundation
    print(f"\n{foundation.title}\n\n{foundation.synopsis}\n")
    print(*(f"{lead.name}: {lead.role}" for lead in foundation.cast), "", sep="\n")
    print(*(f"Chapters {one.first} to {one.last}: {one.title}" for one in contents.volumes), "", sep="\n")
    for entry in (entry for entry in outline.chapters if entry.number > contents.committed):
        source = f" [from {contents.notes.source_of(entry.number)}]" if contents.notes.written(entry.number) else ""
        print(f"{entry.number}. {entry.title}{source}: {' '.join(entry.events)}")
    for conflict in (*foundation.conflicts, *outline.conflicts):
        print(f"Conflict: {conflict}")
    rehearse = ["--rehearse"] * book.spec.rehearsal
    print(f"\nAll of it is in {book.path / plan_file.PLAN}, which you can edit.")
    print(f"To have it redone: {wording.command('plan', book.name, *rehearse, '--note TEXT')}")
