"""How the commands put a book's figures and troubles into words."""

import shlex
import time
from collections.abc import Iterator, Sequence
from datetime import datetime

from novelq.flow.guard import Holdup
from novelq.flow.status import Status
from novelq.store.book import Book
from novelq.story.notes import Notes
from novelq.story.shape import GLOBAL, chapter_of, ranges_written
from novelq.story.usage import Usage

_LISTED = 12


def command(verb: str, name: str, *flags: str) -> str:
    return " ".join(["novelq", verb, name if name.isalnum() else shlex.quote(name), *flags])


def resume_command(book: Book) -> str:
    return command("write", book.name, *(["--rehearse"] if book.spec.rehearsal else []))


def money(usage: Usage) -> str:
    if usage.unpriced_calls and not usage.cost_usd:
        return f"{usage.input_tokens + usage.output_tokens:,} tokens (the model's price is unknown)"
    unpriced = f" and {usage.unpriced_calls:,} calls of unknown price" if usage.unpriced_calls else ""
    return f"${usage.cost_usd:,.2f}{unpriced}"


def spend(status: Status) -> str:
    return "nothing spent" if status.rehearsal else money(status.usage)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tally(status: Status) -> str:
    return f"{status.committed} of {status.chapters or '?'} chapters, {status.length:,} {status.unit}, {spend(status)}"


def subject(scope: str) -> str:
    return "The book" if scope == GLOBAL else scope.replace(":", " ").capitalize()


def stuck_line(name: str, stuck: Holdup) -> str:
    chapter = chapter_of(stuck.scope)
    remedy = command("requeue", name, f"--chapter {chapter}" if chapter else f"--scope {stuck.scope}")
    afresh = " (or another premise, under a new name)" if stuck.scope == GLOBAL else ""
    return f"{subject(stuck.scope)} is stuck: {stuck.reason}. Try: {remedy}{afresh}"


def waiting_line(waiting: Holdup) -> str:
    return f"{subject(waiting.scope)} is waiting to try its {waiting.step} again: {waiting.reason}."


def numbers(chapters: Sequence[int]) -> str:
    shown = ", ".join(map(str, chapters[:_LISTED])) + (
        f" and {len(chapters) - _LISTED} more" * (len(chapters) > _LISTED)
    )
    return f"chapter{'s' * (len(chapters) != 1)} {shown}"


def flagged_line(status: Status) -> str:
    remedy = command("report", status.name)
    return f"A change to an earlier chapter has put {numbers(status.flagged)} in doubt. See: {remedy}"


def awaiting_line(book: Book, chapter: int) -> str:
    choices = f"{command('approve', book.name)}, or {command('reject', book.name, '--note TEXT')}"
    return f"Chapter {chapter} waits for you in {book.chapter_file(chapter)}. Then: {choices}"


def outline_lines(notes: Notes) -> Iterator[str]:
    for source in notes.sources:
        found = ranges_written(sorted((entry.first, entry.last) for entry in source.entries))
        chapters = f"chapter{'s' * (not found.isdigit())} {found}" if found else "no chapters"
        yield f"{source.name}: {chapters}, {count(len(source.volumes), 'volume')}."
    if missing := [(n, n) for n in range(1, notes.last + 1) if not notes.written(n)]:
        yield f"Left to the architect: chapters {ranges_written(missing)}."
    yield from (f"Conflict: {conflict}" for conflict in notes.conflicts())


def guidance_line(book: Book) -> str:
    """What was understood of the author's files, so that a misreading shows before it is paid for."""
    guidance = book.contents.guidance
    parts = [f"the {source}'s rules" for source in guidance.rules]
    parts += [count(len(guidance.banned), "banned word")] * bool(guidance.banned)
    parts += [f"the {guidance.genre} preset"] * bool(guidance.genre)
    parts += ["a learned voice"] * bool(guidance.voice)
    parts += [f"its own {', '.join(guidance.prompts)}"] * bool(guidance.prompts)
    if not parts and guidance.words == book.spec.words:
        return ""
    return f"In force: {'; '.join([*parts, f'{guidance.words:,} {book.contents.language.unit} a chapter'])}."


def since(holdup: Holdup) -> str:
    began = datetime.fromisoformat(holdup.since)
    return f"Since {began.astimezone():%Y-%m-%d %H:%M} ({duration(time.time() - began.timestamp())}):"


def in_flight(status: Status) -> str:
    """Such as `draft 13 14, check 12`."""
    steps: dict[str, list[str]] = {}
    for call in status.in_flight:
        steps.setdefault(call.step, []).append(call.scope.partition(":")[2])
    return ", ".join(" ".join([step, *scopes]).strip() for step, scopes in steps.items())
