"""Turning an author's request into a new book, or into new settings for one that exists."""

import re
import secrets
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import ValidationError

from novelq.errors import BadInput
from novelq.flow import guidance, operations
from novelq.flow.guidance import Given
from novelq.settings import DEFAULT_WINDOW, DEFAULT_WORDS, LONGEST_WORDS, SHORTEST_WORDS, Settings
from novelq.store.book import Book
from novelq.store.library import Library
from novelq.store.records import Driver, Guidance, Run, Spec
from novelq.story.budget import Budget
from novelq.story.language import Language
from novelq.story.lengths import length_in
from novelq.story.shape import MOST_CHAPTERS
from novelq.story.values import tidy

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
    files: Mapping[str, str] = field(default_factory=dict)  # rules and templates, by their paths in the book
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
    stated = length_in(premise) or 0
    weakest = Guidance(words=stated if SHORTEST_WORDS <= stated <= LONGEST_WORDS else settings.words or DEFAULT_WORDS)
    path = Library(request.settings.library).path(request.name)
    spec = Spec(
        id=secrets.token_hex(8),
        premise=premise,
        language=(Language.named(request.language) if request.language else Language.of_premise(premise)).tag,
        chapters=request.chapters,
        words=guidance.gather(path, premise, weakest, given_by(request, None)).words,
        own_length=request.flags.words is not None,
        rehearsal=request.rehearse,
    )
    blank = Run(driver=request.driver, name=request.name, window=DEFAULT_WINDOW, models={})
    return spec, _run(request, settings, blank)


def given_by(request: Request, spec: Spec | None) -> Given:
    """`spec` is that of a book that exists. Its first command line, repeated, takes back nothing said since."""
    flags = request.flags
    if not spec:
        return Given(words=flags.words, genre=flags.over(request.settings).genre, files=request.files)
    repeated = request.premise is not None and flags.words == spec.words
    return Given(words=None if repeated else flags.words, genre=flags.genre, files=request.files)


def go_on(book: Book, run: Run, given: Given) -> None:
    """Call inside the book's transaction."""
    guidance.take_in(book, given)
    operations.resume(book, run)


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
        ("--language", request.language and Language.named(request.language).tag, spec.language),
    )
    for flag, asked, standing in fixed:
        if asked not in (None, standing):
            hint = " To stop early, use --until." if flag == "--chapters" else ""
            raise BadInput(
                f"{name} was begun with {flag} {standing}, which can't change. Leave it out to resume.{hint}"
            )
    guidance.gather(book.path, spec.premise, book.contents.guidance, given_by(request, spec))  # for its errors
    return _run(request, request.flags, book.run)


def _run(request: Request, said: Settings, standing: Run) -> Run:
    changed = said.model_dump(include={"window", "polish", "rewrites", "brief_tokens"}, exclude_none=True)
    return standing.model_copy(
        update={
            **changed,
            "driver": request.driver,
            "paused": False,
            "until": request.until,
            "budget": request.budget.applied_to(standing.budget),
            "models": said.choices(standing.models),
        }
    )


def _tidy(premise: str) -> str:
    """The same premise, however it was typed or saved."""
    if len(premise) > LONGEST_PREMISE:
        raise BadInput(f"The premise has {len(premise):,} characters, and the limit is {LONGEST_PREMISE:,}.")
    if any(unicodedata.category(mark) == "Cs" for mark in set(premise)):
        raise BadInput(
            "The premise holds bytes that aren't text in this terminal's encoding. Give it with --notes FILE."
        )
    if not any(mark.isalpha() for mark in premise):
        raise BadInput("The premise is empty. Say in a sentence or more what the book is about.")
    return tidy(premise)
