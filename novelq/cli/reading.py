"""The commands that show what a book remembers, and how it is doing as a story."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from novelq.cli import shelf, wording
from novelq.errors import BadInput
from novelq.flow import bible, guidance
from novelq.flow.context import context_of
from novelq.flow.report import report_of
from novelq.steps import templates
from novelq.store.contents import Contents
from novelq.story.editing import ASPECTS
from novelq.story.values import Value

_HEADINGS = {
    "flagged": "Chapters in doubt",
    "rewrite": "Rewrites that were not made",
    "thread": "Stale threads",
    "character": "Vanished characters",
    "score": "Scores",
    "length": "Length",
    "style": "Style",
}


def context(name: str, chapter: int, step: str | None, *, as_json: bool) -> None:
    shown = context_of(shelf.book(name), chapter, step)
    if as_json:
        print(shown.model_dump_json(indent=2))
        return
    print(f"{shown.system}\n\n{shown.user}\n\n{'=' * 40}")
    print(f"The {shown.step} brief of chapter {chapter}: about {shown.tokens:,} tokens, of {shown.budget:,}.")
    for section, lines in shown.left_out.items():
        print(f"\nLeft out of {section}:", *lines, sep="\n- ")
    if not shown.left_out:
        print("Nothing that was recalled was left out.")


def report(name: str, *, as_json: bool) -> None:
    found = report_of(shelf.book(name))
    if as_json:
        print(found.model_dump_json(indent=2))
        return
    chapters = wording.count(found.committed, "chapter")
    print(f"{name}: {chapters}, of {found.mean:,} {found.unit} on average. The target is {found.target:,}.")
    if found.trends:
        print(f"\n{'Chapters':11}{'length':>7}", *ASPECTS, sep="  ")
    for trend in found.trends:
        scores: dict[str, int] = {score.aspect: score.score for score in trend.scores}
        marks = (f"{scores.get(aspect, '-'):>{len(aspect)}}" for aspect in ASPECTS)
        print(f"{f'{trend.first}-{trend.last}':11}{trend.length:7,}", *marks, sep="  ")
    for kind, concerns in groupby(found.concerns, lambda concern: concern.kind):
        print(f"\n{_HEADINGS[kind]}", *(f"- {one.evidence}\n  Remedy: {one.remedy}" for one in concerns), sep="\n")
    if not found.concerns:
        print("\nNothing needs attention.")


def show(name: str, what: str, *, as_json: bool) -> None:
    if what not in _VIEWS:
        raise BadInput(f"Can't show {what!r}. Choose from: {', '.join(_VIEWS)}.")
    read, lines_of = _VIEWS[what]
    items = read(shelf.book(name).contents)
    if as_json:
        print(json.dumps([item.model_dump(mode="json") for item in items], indent=2, ensure_ascii=False))
    else:
        print("\n".join(line for item in items for line in lines_of(item)) or f"{name} has no {what} yet.")


def rules(name: str) -> None:
    book = shelf.book(name)
    with book.transaction():
        guidance.take_in(book, guidance.Given())
    taken = book.contents.guidance
    print(wording.guidance_line(book) or f"{name} has no rules yet.")
    if taken.banned:
        print(f"Banned: {', '.join(taken.banned)}")
    print(f"Rules are read from {book.path.parent / guidance.RULES} and {book.path / guidance.RULES}.")


def prompts(template: str | None) -> None:
    stock = templates.stock()
    if template is None:
        print("\n".join(stock))
    elif text := stock.get(template) or stock.get(template + templates.SUFFIX):
        print(text, end="")
    else:
        raise BadInput(f"There is no template named {template!r}. `novelq prompts` lists them.")


def _character(one: bible.Character) -> Iterator[str]:
    also = f" (also {', '.join(one.aliases)})" if one.aliases else ""
    seen = f"in {wording.count(one.appearances, 'chapter')}, {one.first} to {one.last}" if one.last else "not yet seen"
    yield f"{one.name}{also}: {seen}{f'; died in {one.died}' if one.died else ''}. {one.role}".strip()
    for fact in (*one.traits, *one.states, *one.relationships, *one.knows):
        yield f"    {fact.aspect}: {fact.value} [{fact.chapter}]"


def _thread(thread: bible.Thread) -> Iterator[str]:
    state = "closed" if thread.closed else f"open, due by {thread.due}" if thread.due else "let go"
    yield f"{thread.name} ({state}): chapters {thread.chapters[0]} to {thread.chapters[-1]}. {thread.note}"


def _moment(moment: bible.Moment) -> Iterator[str]:
    day = "" if moment.day is None else f", from day {moment.day}"
    yield f"Chapter {moment.chapter}{day}. {moment.when}: {moment.what}"


def _part(part: bible.Part) -> Iterator[str]:
    indent = "  " * part.scope.startswith("arc")
    yield f"{indent}{wording.subject(part.scope)}, chapters {part.first} to {part.last}: {part.title}"
    yield f"{indent}{part.story}"
    yield from (f"    {entry.number}. {entry.title}: {' '.join(entry.events)}" for entry in part.chapters)


_VIEWS: dict[str, tuple[Callable[[Contents], Sequence[Value]], Callable[[Any], Iterator[str]]]] = {
    "characters": (bible.characters, _character),
    "threads": (bible.threads, _thread),
    "timeline": (bible.timeline, _moment),
    "outline": (bible.outline, _part),
}
