"""The commands on books, and their flags."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from novelq import VERSION
from novelq.cli import author_commands, fleet_commands, manuscript_commands, story_commands
from novelq.cli.parameters import Detach, Dollars, Json, Model, Name, Rehearse, Tokens, Tongue, Yes
from novelq.errors import BadInput

app = typer.Typer(
    help="Write a long novel from a premise, unattended.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

RoleModel = Annotated[str | None, Option(metavar="MODEL", help="The model for this role alone.")]
RoleEffort = Annotated[str | None, Option(metavar="LEVEL", help="The effort for this role alone.")]
RoleFallback = Annotated[str | None, Option(metavar="MODELS", help="The fallbacks for this role alone.")]


def _show_version(asked: bool) -> None:
    if asked:
        print(f"novelq {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


@app.command("plan", help="Make the foundation and the next outline, and stop for you to read them.")
@app.command()
def write(
    call: typer.Context,
    name: Name,
    premise: Annotated[str | None, Argument(help="What the book is about.", metavar="[PREMISE]")] = None,
    notes: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A premise or an outline. May be repeated.")
    ] = None,
    note: Annotated[str | None, Option(metavar="TEXT", help="Have the plan redone from this.")] = None,
    chapters: Annotated[int | None, Option(metavar="N", help="Default: the architect sizes the book.")] = None,
    words: Annotated[
        int | None, Option(metavar="N", help="A chapter's words, or Chinese characters. Default: 3000.")
    ] = None,
    language: Tongue = None,
    genre: Annotated[str | None, Option(metavar="NAME", help="A preset, such as mystery or xianxia.")] = None,
    rules: Annotated[Path | None, Option(metavar="FILE", help="This book's rules, in Markdown.")] = None,
    prompts: Annotated[Path | None, Option(metavar="FOLDER", help="Templates that replace novelq's.")] = None,
    polish: Annotated[bool | None, Option(help="Pay for a line edit of each draft.", show_default=False)] = None,
    rewrites: Annotated[int | None, Option(metavar="N", help="The most that a review may order. Default: 2.")] = None,
    brief_tokens: Annotated[int | None, Option(metavar="N", help="A draft's brief. Default: 16000.")] = None,
    context: Annotated[int | None, Option(metavar="N", help="The tokens that a small model can hold.")] = None,
    window: Annotated[int | None, Option(metavar="N", help="Chapters in flight at once. Default: 4.")] = None,
    until: Annotated[int | None, Option(metavar="N", help="Stop when this chapter is committed.")] = None,
    more: Annotated[int | None, Option("--next", metavar="N", help="Write this many more chapters.")] = None,
    approve: Annotated[bool | None, Option(help="Wait for you after each chapter.", show_default=False)] = None,
    model: Model = None,
    effort: Annotated[str | None, Option(metavar="LEVEL", help="How hard the model thinks: low to max.")] = None,
    fallback: Annotated[
        str | None, Option(metavar="MODELS", help="For when the model is busy; commas between.")
    ] = None,
    architect_model: RoleModel = None,
    architect_effort: RoleEffort = None,
    architect_fallback: RoleFallback = None,
    writer_model: RoleModel = None,
    writer_effort: RoleEffort = None,
    writer_fallback: RoleFallback = None,
    editor_model: RoleModel = None,
    editor_effort: RoleEffort = None,
    editor_fallback: RoleFallback = None,
    budget: Dollars = None,
    budget_tokens: Tokens = None,
    rehearse: Rehearse = False,
    detach: Detach = False,
    yes: Yes = False,
) -> None:
    """Start a book, or resume it."""
    from novelq import settings
    from novelq.cli import writing
    from novelq.flow.guidance import brought
    from novelq.flow.opening import BudgetChange, Request

    request = Request(
        name=name,
        premise=premise,
        notes=writing.notes_from(premise, notes or []),
        note=note,
        more=more,
        approve=approve,
        drafting=call.info_name != "plan",
        chapters=chapters,
        language=language,
        until=until,
        rehearse=rehearse,
        budget=BudgetChange(budget, budget_tokens),
        files=brought(rules, prompts),
        settings=settings.load(),
        flags=settings.from_flags(
            words=words,
            genre=genre,
            polish=polish,
            rewrites=rewrites,
            brief_tokens=brief_tokens,
            context=context,
            window=window,
            model=model,
            effort=effort,
            fallback=fallback,
            architect_model=architect_model,
            architect_effort=architect_effort,
            architect_fallback=architect_fallback,
            writer_model=writer_model,
            writer_effort=writer_effort,
            writer_fallback=writer_fallback,
            editor_model=editor_model,
            editor_effort=editor_effort,
            editor_fallback=editor_fallback,
        ),
    )
    if (book := writing.write(request, detach=detach, ask=not yes)) and not (request.drafting or detach):
        from novelq.cli.planning import show_plan

        show_plan(book)


@app.command()
def status(name: Name, json: Json = False) -> None:
    """Show where a book stands."""
    from novelq.cli import books

    books.show_status(name, as_json=json)


@app.command("list")
def list_books(json: Json = False) -> None:
    """List the books in the library."""
    from novelq.cli import books

    books.show_list(as_json=json)


@app.command()
def verify(
    name: Name,
    repair: Annotated[bool, Option("--repair", help="First rebuild whatever can be derived.")] = False,
) -> None:
    """Check a book's files against its log."""
    from novelq.cli import mending

    mending.show_verdict(name, mend=repair)


@app.command()
def requeue(
    name: Name,
    chapter: Annotated[int | None, Option(metavar="N", help="This chapter, and any plan that it waits for.")] = None,
    scope: Annotated[
        str | None, Option("--scope", metavar="SCOPE", help="Such as global, volume:2 or arc:v1a3.")
    ] = None,
    stuck: Annotated[bool, Option("--stuck", help="Every stuck step.")] = False,
    step: Annotated[str | None, Option("--from", metavar="STEP", help="Pay for a new take of this step.")] = None,
    accept: Annotated[bool, Option("--accept", help="Overrule the editor, and pass the chapter as it is.")] = False,
) -> None:
    """Give a stuck or waiting step a fresh start."""
    if [chapter is not None, scope is not None, stuck].count(True) != 1:
        raise BadInput("Say what to requeue: one of --chapter N, --scope SCOPE and --stuck.")
    if [step is not None, accept, stuck].count(True) > 1:
        raise BadInput("Give only one of --from, --accept and --stuck. The first two need --chapter or --scope.")
    from novelq.cli import mending

    mending.requeue(name, scope if chapter is None else f"chapter:{chapter}", step=step, accept=accept)


@app.command()
def pause(name: Name) -> None:
    """Send no more of a book's calls. Those that have begun are recorded."""
    from novelq.cli import mending

    mending.pause(name)


@app.command()
def resume(name: Name) -> None:
    """Go on with a paused book: on the pools if NOVELQ_REDIS_URL is set, and otherwise here."""
    from novelq.cli import writing

    writing.resume(name)


@app.command(hidden=True)
def drive(name: Name) -> None:
    """What `novelq web` runs for each of its books."""
    from novelq.cli import writing

    writing.drive(name)


@app.command()
def cost(name: Name, json: Json = False) -> None:
    """Show what a book has cost, by step and model, and what the rest will."""
    from novelq.cli import spending

    spending.show_cost(name, as_json=json)


@app.command()
def budget(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="The book.")] = None,
    daily: Annotated[bool, Option("--daily", help="The whole library's, for each day in UTC.")] = False,
    usd: Annotated[str | None, Option(metavar="AMOUNT", help="In dollars, or `none`.")] = None,
    tokens: Annotated[str | None, Option(metavar="N", help="In tokens, or `none`.")] = None,
) -> None:
    """Show or change a budget. Raising one resumes what it had stopped."""
    if daily == (name is not None):
        raise BadInput("Say whose budget: either a book's name or --daily.")
    from novelq.cli import spending
    from novelq.flow.opening import BudgetChange

    change = BudgetChange(usd, tokens)
    if name is None:
        spending.daily_budget(change)
    else:
        spending.book_budget(name, change)


app.add_typer(author_commands.app)
app.add_typer(manuscript_commands.app)
app.add_typer(story_commands.app)
app.add_typer(fleet_commands.app)
