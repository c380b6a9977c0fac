"""The commands that look into a story, and their flags."""

from typing import Annotated

import typer
from typer import Argument, Option

from novelq.cli.parameters import Chapter, Json, Name

app = typer.Typer()


@app.command()
def show(
    name: Name,
    what: Annotated[str, Argument(metavar="characters|threads|timeline|outline", show_default=False)],
    json: Json = False,
) -> None:
    """Show what a book has on record."""
    from novelq.cli import reading

    reading.show(name, what, as_json=json)


@app.command()
def report(name: Name, json: Json = False) -> None:
    """Show stale threads, vanished characters, scores and drift, with remedies."""
    from novelq.cli import reading

    reading.report(name, as_json=json)


@app.command()
def context(
    name: Name,
    chapter: Chapter,
    step: Annotated[str | None, Option("--step", metavar="STEP", help="plan, draft, polish, facts or check.")] = None,
    json: Json = False,
) -> None:
    """Show a chapter's brief, and what was left out of it."""
    from novelq.cli import reading

    reading.context(name, chapter, step, as_json=json)


@app.command()
def rules(name: Name) -> None:
    """Take in changes to a book's rules and templates, and show what is in force."""
    from novelq.cli import reading

    reading.rules(name)


@app.command()
def prompts(template: Annotated[str | None, Argument(metavar="[TEMPLATE]", help="Such as draft.")] = None) -> None:
    """List the prompt templates, or print one to start your own from."""
    from novelq.cli import reading

    reading.prompts(template)
