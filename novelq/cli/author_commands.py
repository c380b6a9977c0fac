"""The commands with which an author directs a book, and their flags."""

from typing import Annotated

import typer
from typer import Argument, Option

from novelq.cli.parameters import AnyChapters, Chapter, Chapters, Json, Name, span

app = typer.Typer()

Waiting = Annotated[int | None, Option(metavar="N", help="Make sure that this is the one that waits.")]


@app.command()
def steer(
    name: Name,
    note: Annotated[str, Argument(metavar="NOTE", help="What should change.", show_default=False)],
    yes: Annotated[bool, Option("--yes", "-y", help="Order any rewrites that it proposes.")] = False,
) -> None:
    """Tell the architect what to change from here on."""
    from novelq.cli import directing

    directing.steer(name, note, yes=yes)


@app.command()
def rewrite(
    name: Name,
    chapters: AnyChapters = None,
    note: Annotated[str | None, Option(metavar="TEXT", help="What should be different.")] = None,
    proposed: Annotated[bool, Option("--proposed", help="Those that the last steer proposed.")] = False,
    lightly: Annotated[bool, Option("--lightly", help="Mend passages, and keep the rest.")] = False,
) -> None:
    """Have committed chapters written again."""
    from novelq.cli import directing

    directing.rewrite(name, None if chapters is None else span(chapters), note, proposed=proposed, lightly=lightly)


@app.command()
def approve(name: Name, chapter: Waiting = None) -> None:
    """Approve the chapter that waits, and write the next."""
    from novelq.cli import directing

    directing.approve(name, chapter)


@app.command()
def reject(
    name: Name,
    note: Annotated[str, Option(metavar="TEXT", help="What should be different.", show_default=False)],
    chapter: Waiting = None,
) -> None:
    """Have the chapter that waits written again."""
    from novelq.cli import directing

    directing.reject(name, chapter, note)


@app.command("unlock", help="Let locked chapters be changed again.")
@app.command()
def lock(call: typer.Context, name: Name, chapters: Chapters) -> None:
    """Keep chapters from any rewrite."""
    from novelq.cli import directing

    directing.lock(name, span(chapters), locked=call.info_name == "lock")


@app.command()
def sync(name: Name) -> None:
    """Take in your edits to chapters/, and list the later chapters that they contradict."""
    from novelq.cli import directing

    directing.sync(name)


@app.command()
def history(
    name: Name,
    chapter: Chapter,
    version: Annotated[int | None, Option(metavar="V", help="Print this one's text.")] = None,
    json: Json = False,
) -> None:
    """List every version of a chapter."""
    from novelq.cli import revisiting

    revisiting.history(name, chapter, version, as_json=json)


@app.command()
def diff(
    name: Name,
    chapter: Chapter,
    old: Annotated[int | None, Option("--from", metavar="V", help="Default: the one before.")] = None,
    new: Annotated[int | None, Option("--to", metavar="V", help="Default: the latest.")] = None,
) -> None:
    """Show how two versions of a chapter differ."""
    from novelq.cli import revisiting

    revisiting.diff(name, chapter, old, new)


@app.command()
def restore(
    name: Name,
    chapter: Chapter,
    version: Annotated[int, Option(metavar="V", help="From `history`.", show_default=False)],
) -> None:
    """Put an earlier version of a chapter back."""
    from novelq.cli import revisiting

    revisiting.restore(name, chapter, version)


@app.command()
def rewind(
    name: Name,
    last: Annotated[int | None, Option("--to", metavar="N", help="The last chapter to keep.")] = None,
    undo: Annotated[bool, Option("--undo", help="Take back the last rewind.")] = False,
) -> None:
    """Go back to an earlier chapter, to write on from there."""
    from novelq.cli import revisiting

    revisiting.rewind(name, last, undo=undo)
