"""Turning an author's request into a new book, or into new settings for one that exists."""

import re
import secrets
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pydantic import ValidationError

from novelq.errors import BadInput
from novelq.flow import authoring, guidance, operations, outlining, replanning
from novelq.flow.guidance import Given
from novelq.flow.outlining import LONGEST_PREMISE
from novelq.flow.purse import require_countable
from novelq.flow.steering import require_note
from novelq.settings import DEFAULT_WINDOW, DEFAULT_WORDS, LONGEST_WORDS, SHORTEST_WORDS, Settings
from novelq.store import daybook
from novelq.store.book import Book
from novelq.store.chapters import edited_chapters
from novelq.store.library import Library
from novelq.store.records import Driver, Guidance, Run, Spec
from novelq.story.budget import Budget
from novelq.story.language import Language
from novelq.story.lengths import length_in
from novelq.story.notes import Notes
from novelq.story.shape import MOST_CHAPTERS
from novelq.story.values import tidy

_SAMPLED = 50  # entries, by which the language is told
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
    notes: Mapping[str, str] = field(default_factory=dict)  # by the file's name
    until: int | None = None
    more: int | None = None  # chapters to write before stopping
    approve: bool | None = None
    drafting: bool = True
    by_web: bool = False
    note: str | None = None  # from which the plan is to be made again
    rehearse: bool
    budget: BudgetChange = field(default_factory=BudgetChange)
    files: Mapping[str, str] = field(default_factory=dict)  # rules and templates, by their paths in the book
    flags: Settings = field(default_factory=Settings)  # given with this request
    settings: Settings  # standing, from the environment and the file

    def __post_init__(self) -> None:
        for flag, number in (("--chapters", self.chapters), ("--until", self.until), ("--next", self.more)):
            if number is not None and not 1 <= number <= MOST_CHAPTERS:
                raise BadInput(f"{flag} should be from 1 to {MOST_CHAPTERS}, not {number}.")
        if self.until and self.more:
            raise BadInput("Give either --until or --next, not both.")

    @property
    def driver(self) -> Driver:
        """A rehearsal never reaches the pools, whose workers hold real keys."""
        return "cluster" if self.settings.redis_url and not self.rehearse else "embedded"


@dataclass(frozen=True, kw_only=True)
class Opening:
    """All that a request changes in a book. It has been checked, and nothing has been done yet."""

    spec: Spec
    run: Run
    given: Given
    notes: Notes
    chapters: int | None = None  # a new length
    note: str | None = None

    def apply(self, book: Book, *, is_running: bool = False) -> None:
        """Call inside the book's transaction."""
        if (book.path / "plan.yaml").exists():
            from novelq.flow import plan_file

            plan_file.take_in(book)
        authoring.sync(book)
        self.furnish(book)
        if is_running and self.run.driver == book.run.driver:  # its calls in flight are still good
            book.set_run(self.run)
            operations.lift_holds(book)
        else:
            operations.resume(book, self.run)

    def furnish(self, book: Book) -> None:
        outlining.take_in(book, self.notes)
        guidance.take_in(book, self.given)
        if self.chapters:
            replanning.resize(book, self.chapters)
        if self.note:
            _send_back(book, self.note)

    def require_countable(self, library: Library) -> None:
        models = self.run.models.values()
        require_countable(self.run.budget, models, "--budget-tokens N")
        if not self.spec.rehearsal:
            require_countable(daybook.load(library.root).budget, models, "novelq budget --daily --tokens N")

    def changes(self, book: Book) -> bool:
        """Whether it gives a finished book anything to do."""
        return bool(self.chapters or self.notes.sources != book.contents.notes.sources or edited_chapters(book))


def new_book(request: Request) -> Opening:
    if request.premise is None and not request.notes:
        raise BadInput(f"There is no book named {request.name} yet. To start it, give a premise, or --notes FILE.")
    notes = outlining.with_notes(Notes(sources=[], has_premise=request.premise is None), request.notes, {})
    general = [*([] if request.premise is None else [_tidy(request.premise)]), *(one.general for one in notes.sources)]
    said = _tidy("\n\n".join([*general, *notes.within(range(1, _SAMPLED))])[:LONGEST_PREMISE])
    if request.premise is None and len(notes.sources) == 1 and not notes.last:  # it is only a premise
        notes = Notes(sources=[])
    if request.chapters and request.chapters < notes.last:
        raise BadInput(f"The notes go up to chapter {notes.last}, past --chapters. To stop early, use --until.")
    stated = length_in("\n".join(general)) or 0
    opening = blank_book(
        request, Language.named(request.language) if request.language else Language.of_premise(said), stated
    )
    premise = _tidy(request.premise) if request.premise is not None else general[0]
    note = request.note and require_note(request.note)
    return replace(opening, spec=opening.spec.model_copy(update={"premise": premise}), notes=notes, note=note)


def blank_book(request: Request, language: Language, stated: int) -> Opening:
    """`stated` is the length of a chapter that the premise or a manuscript gives."""
    settings, library = request.flags.over(request.settings), Library(request.settings.library)
    given = Given(
        words=request.flags.words, genre=settings.genre, files={**guidance.for_new_books(library.root), **request.files}
    )
    weakest = Guidance(words=stated if SHORTEST_WORDS <= stated <= LONGEST_WORDS else settings.words or DEFAULT_WORDS)
    spec = Spec(
        id=secrets.token_hex(8),
        premise="",
        language=language.tag,
        chapters=request.chapters,
        words=guidance.gather(library.path(request.name), "", weakest, given).words,
        own_length=request.flags.words is not None,
        rehearsal=request.rehearse,
    )
    blank = Run(driver=request.driver, name=request.name, window=DEFAULT_WINDOW, models={})
    return Opening(spec=spec, run=_run(request, settings, blank, 0), given=given, notes=Notes(sources=[]))


def going_on(request: Request, book: Book) -> Opening:
    """A book keeps its settings until a flag changes them. Its first command line, repeated, takes back nothing."""
    spec, name, contents, flags = book.spec, book.name, book.contents, request.flags
    if spec.rehearsal and not request.rehearse:
        raise BadInput(f"{name} is a rehearsal, and can't become a real book. Use another name, or add --rehearse.")
    if request.rehearse and not spec.rehearsal:
        raise BadInput(f"{name} is a real book, and placeholder text can't go into it. Rehearse under another name.")
    if request.premise is not None and _tidy(request.premise).split() != spec.premise.split():
        raise BadInput(f"{name} was begun from another premise. Leave the premise out to resume it, or use a new name.")
    if request.language and Language.named(request.language).tag != spec.language:
        raise BadInput(f"{name} was begun with --language {spec.language}, which can't change. Leave it out to resume.")
    notes = outlining.revised_notes(book, request.notes)
    repeated = request.premise is not None or (bool(request.notes) and notes.sources == contents.notes.sources)
    given = Given(
        words=None if repeated and flags.words == spec.words else flags.words, genre=flags.genre, files=request.files
    )
    guidance.gather(book.path, contents.premise, contents.guidance, given)
    chapters = (
        None
        if request.chapters == contents.chapters or (repeated and request.chapters == spec.chapters)
        else request.chapters
    )
    if request.more and not chapters and contents.is_founded and contents.committed == contents.chapters:
        chapters = contents.committed + request.more
    if chapters:
        replanning.require_size(book, chapters)
    run = _run(request, flags, book.run, max(contents.committed, contents.history.imported))
    return Opening(
        spec=spec,
        run=run,
        given=given,
        notes=notes,
        chapters=chapters,
        note=request.note and require_note(request.note),
    )


def _send_back(book: Book, note: str) -> None:
    """Before any prose, the foundation is made again. After that, only the outlines are."""
    contents = book.contents
    if note in [direction.text for direction in contents.guidance.directions[-1:]] and not contents.outlined(
        contents.committed + 1
    ):
        return  # the command is being repeated
    guidance.direct(book, note)
    if contents.committed == contents.history.imported and contents.is_founded:
        replanning.refound(book)
    elif contents.is_founded:
        ahead = replanning.outlined_after(contents, contents.committed)
        replanning.replan(
            book, "replan", contents.guidance, ahead, replanning.plans_after(contents, contents.committed + 1)
        )


def _run(request: Request, said: Settings, standing: Run, committed: int) -> Run:
    changed = said.model_dump(include={"window", "polish", "rewrites", "brief_tokens"}, exclude_none=True)
    return standing.model_copy(
        update={
            **changed,
            "driver": request.driver,
            "paused": False,
            "errands": False,
            "by_web": request.by_web,
            "drafting": request.drafting,
            "approval": standing.approval
            if request.approve is None
            else (standing.approval or committed + 1)
            if request.approve
            else None,
            "until": committed + request.more if request.more else request.until,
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
