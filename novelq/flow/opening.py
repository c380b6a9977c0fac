"""Turning an author's request into a new book, or into new settings for one that exists."""

import re
import secrets
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import ValidationError

from novelq.errors import BadInput
from novelq.settings import DEFAULT_WINDOW, DEFAULT_WORDS, Settings
from novelq.store.book import Book
from novelq.store.records import Driver, Run, Spec
from novelq.story.budget import Budget
from novelq.story.language import Language
from novelq.story.shape import MOST_CHAPTERS
from novelq.story.values import printable

LONGEST_PREMISE = 200_000  # characters
_THOUSANDS = re.compile(r",(?=\d{3}\b)")


class BudgetChange(NamedTuple):
    """As typed: an amount, or `none` to lift the limit."""

    usd: str | None = None
    tokens: str | None = None

    def applied_to(self, budget: Budget) -> Budget:
        said = {unit: typed.strip().lower() for unit, typed in self._asdict().items() if typed is not None}
        amounts = {
            unit: None if typed == "none" else _THOUSANDS.sub("", typed).removeprefix("$")
            for unit, typed in said.items()
        }
        try:
            return Budget.model_validate(budget.model_dump() | amounts)
        except ValidationError as error:
            typed = said[str(error.errors()[0]["loc"][0])]
            raise BadInput(
                f"{typed!r} is not a budget. Give a number above 0, such as 25 or 2000000, or `none`."
            ) from None


@dataclass(frozen=True, kw_only=True)
class Request:
    """None means that the author didn't say."""

    name: str
    premise: str | None = None
    chapters: int | None = None
    language: str | None = None
    until: int | None
    rehearse: bool
    budget: BudgetChange = field(default_factory=BudgetChange)
    flags: Settings = field(default_factory=Settings)  # given with this request
    settings: Settings  # standing, from the environment and the file

    def __post_init__(self) -> None:
        for flag, number in (("--chapters", self.chapters), ("--until", self.until)):
            if number is not None and not 1 <= number <= MOST_CHAPTERS:
                raise BadInput(f"{flag} should be from 1 to {MOST_CHAPTERS}, not {number}.")

    @property
    def driver(self) -> Driver:
        """A rehearsal never reaches the pools, whose workers hold real keys."""
        return "cluster" if self.settings.redis_url and not self.rehearse else "embedded"


def new_book(request: Request) -> tuple[Spec, Run]:
    if request.premise is None:
        raise BadInput(f"There is no book named {request.name} yet. To start it, give a premise, or --notes FILE.")
    premise, settings = _tidy(request.premise), request.flags.over(request.settings)
    spec = Spec(
        id=secrets.token_hex(8),
        premise=premise,
        language=(Language.named(request.language) if request.language else Language.of_premise(premise)).tag,
        chapters=request.chapters,
        words=settings.words or DEFAULT_WORDS,
        rehearsal=request.rehearse,
    )
    window = settings.window or DEFAULT_WINDOW
    return spec, Run(
        driver=request.driver,
        name=request.name,
        window=window,
        until=request.until,
        budget=request.budget.applied_to(Budget()),
        models=settings.choices({}),
    )


def next_run(request: Request, book: Book) -> Run:
    """A book keeps its models and window until a flag changes them, so it can't change voice by accident."""
    spec, name = book.spec, book.name
    if spec.rehearsal and not request.rehearse:
        raise BadInput(f"{name} is a rehearsal, and can't become a real book. Use another name, or add --rehearse.")
    if request.rehearse and not spec.rehearsal:
        raise BadInput(f"{name} is a real book, and placeholder text can't go into it. Rehearse under another name.")
    if request.premise is not None and _tidy(request.premise).split() != spec.premise.split():
        raise BadInput(f"{name} was begun from another premise. Leave the premise out to resume it, or use a new name.")
    fixed = (
        ("--chapters", request.chapters, book.contents.chapters or "left to the architect"),
        ("--words", request.flags.words, spec.words),
        ("--language", request.language and Language.named(request.language).tag, spec.language),
    )
    for flag, asked, standing in fixed:
        if asked not in (None, standing):
            hint = " To stop early, use --until." if flag == "--chapters" else ""
            raise BadInput(
                f"{name} was begun with {flag} {standing}, which can't change. Leave it out to resume.{hint}"
            )
    return Run(
        driver=request.driver,
        window=request.flags.window or book.run.window,
        until=request.until,
        budget=request.budget.applied_to(book.run.budget),
        models=request.flags.choices(book.run.models),
    )


def _tidy(premise: str) -> str:
    """The same premise, however it was typed or saved."""
    if len(premise) > LONGEST_PREMISE:
        raise BadInput(f"The premise has {len(premise):,} characters, and the limit is {LONGEST_PREMISE:,}.")
    if any(unicodedata.category(mark) == "Cs" for mark in set(premise)):
        raise BadInput(
            "The premise holds bytes that aren't text in this terminal's encoding. Give it with --notes FILE."
        )
    lines = (printable(line).replace("\xa0", " ").rstrip() for line in premise.splitlines())
    tidy = unicodedata.normalize("NFC", re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip())
    if not any(mark.isalpha() for mark in tidy):
        raise BadInput("The premise is empty. Say in a sentence or more what the book is about.")
    return tidy
