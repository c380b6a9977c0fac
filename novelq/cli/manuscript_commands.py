"""The commands that bring things into a library or take them out, and their flags."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from novelq.cli.parameters import AnyChapters, Detach, Dollars, Json, Model, Name, Rehearse, Tokens, Tongue, Yes, span

app = typer.Typer()
style = typer.Typer(help="Work with an author's voice.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(style, name="style")


@app.command("import")
def import_manuscript(
    name: Name,
    file: Annotated[Path, Argument(metavar="FILE", help=".txt, .md, .docx, .epub, or a folder of chapters.")],
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the chapters that were found.")] = False,
    json: Json = False,
    yes: Yes = False,
    language: Tongue = None,
    model: Model = None,
    budget: Dollars = None,
    budget_tokens: Tokens = None,
    rehearse: Rehearse = False,
    detach: Detach = False,
) -> None:
    """Make a book of a manuscript, to write on from."""
    from novelq import settings
    from novelq.cli import manuscripts
    from novelq.flow.opening import BudgetChange, Request

    request = Request(
        name=name,
        language=language,
        rehearse=rehearse,
        budget=BudgetChange(budget, budget_tokens),
        settings=settings.load(),
        flags=settings.from_flags(model=model),
    )
    manuscripts.take_in(request, file, dry_run=dry_run, as_json=json, ask=not yes, detach=detach)


@app.command()
def export(
    name: Name,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help=".epub, .docx, .md or .txt.")] = None,
    chapters: AnyChapters = None,
    author: Annotated[str, Option(metavar="NAME", help="For the title page.", show_default=False)] = "",
    cover: Annotated[Path | None, Option(metavar="FILE", help="A JPEG, PNG or GIF.")] = None,
    more: Annotated[int | None, Option("--next", metavar="N", help="The next unpublished ones, into a folder.")] = None,
) -> None:
    """Put the committed chapters into one file."""
    from novelq.cli import manuscripts
    from novelq.manuscript.edition import Imprint

    manuscripts.export(name, output, None if chapters is None else span(chapters), more, Imprint(author, cover))


@app.command()
def init(
    provider: Annotated[
        str | None, Option(metavar="NAME", help="anthropic, openai, deepseek, openrouter, ollama, other.")
    ] = None,
    model: Annotated[str | None, Option(metavar="ID", help="The model's name at that provider.")] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="In place of the preset's address.")] = None,
) -> None:
    """Choose a provider, test it, and save it in novelq.toml."""
    from novelq.cli import setup

    setup.init(provider, model, base_url)


@style.command()
def learn(
    files: Annotated[list[Path], Argument(metavar="FILES", help="Sample prose.", show_default=False)],
    book: Annotated[str | None, Option(metavar="NAME", help="For this book. Default: for all new books.")] = None,
) -> None:
    """Derive a voice profile from sample prose."""
    from novelq.cli import setup

    setup.learn_style(files, book)
