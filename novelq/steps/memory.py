"""What a brief recalls of the story before a chapter. Each section has a fixed budget of tokens."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from novelq.errors import Damaged
from novelq.store.contents import Contents
from novelq.store.scratchpad import Scratchpad
from novelq.story.editing import ArcSummary, Review, Verdict, VolumeSummary
from novelq.story.ledgers import Ledgers
from novelq.story.measures import abridge, letters, within

_SUMMARY = 400  # each
_OUTLINED = 700  # each; an outline is all there is of such a chapter
_CHAPTERS = 2400
_CAST = 400
_STATES = 1200
_KNOWLEDGE = 700
_RELATIONSHIPS = 400
_THREADS = 700
_TIMELINE = 350
_NOTES = 400
_ARC_OVERLAP = 3  # chapters that are recalled singly although a summary covers them
_NAME = re.compile(r"\b[A-Z][^\W\d_]{2,}")
_NOT_NAMES = frozenset({"The", "Old", "New", "Mrs", "Miss", "Lord", "Lady", "Captain", "Doctor"})


@dataclass(frozen=True, kw_only=True)
class Memory:
    files: list[str]
    summaries: list[str]
    chapters: list[str]
    has_gap: bool  # whether some earlier chapter has no facts yet
    cast: list[str]
    states: list[str]
    knowledge: list[str]
    relationships: list[str]
    threads: list[str]
    timeline: list[str]
    notes: list[str]


def recall(contents: Contents, chapter: int, focus: str) -> Memory:
    """The story before `chapter`. Of people, places and things, those that `focus` names come first."""
    scratchpad = Scratchpad.before(contents, chapter)
    ledgers = contents.ledgers(chapter)
    stage = _Stage(focus)
    summarised = max((span.last for span, _ in scratchpad.summaries), default=0)
    recent = range(chapter - 1, max(0, summarised - _ARC_OVERLAP), -1)
    return Memory(
        files=scratchpad.files,
        summaries=list(_summaries(contents, scratchpad)),
        chapters=within((line for n in recent if (line := _recap(contents, n))), _CHAPTERS)[::-1],
        has_gap=contents.past(chapter) is None,
        cast=within(_cast(ledgers, stage), _CAST),
        states=within(_states(ledgers, stage), _STATES),
        knowledge=within(_knowledge(ledgers, stage), _KNOWLEDGE),
        relationships=within(_relationships(ledgers, stage), _RELATIONSHIPS),
        threads=within(_threads(ledgers, stage), _THREADS),
        timeline=within((f"{event.when}: {event.what}" for event in reversed(ledgers.timeline)), _TIMELINE)[::-1],
        notes=within(_notes(contents, scratchpad, chapter), _NOTES),
    )


class _Stage:
    """Who and what a text mentions, in full or by part of a name."""

    def __init__(self, focus: str) -> None:
        self._letters = letters(focus)
        self._names = set(_NAME.findall(focus)) - _NOT_NAMES

    def holds(self, name: str) -> bool:
        return letters(name) in self._letters or not self._names.isdisjoint(_NAME.findall(name))

    def first(self, lines: Iterable[tuple[str, str]]) -> Iterator[str]:
        """The lines about what is on stage, then the rest."""
        rest = []
        for name, line in lines:
            if self.holds(name):
                yield line
            else:
                rest.append(line)
        yield from rest


def _summaries(contents: Contents, scratchpad: Scratchpad) -> Iterator[str]:
    for span, checkpoint in scratchpad.summaries:
        if checkpoint.step == "arc_summary":
            summary = contents.artifacts.value(checkpoint, ArcSummary).summary
        else:
            summary = contents.artifacts.value(checkpoint, VolumeSummary).summary
        yield f"Chapters {span.first} to {span.last}: {abridge(summary, _SUMMARY)}"


def _recap(contents: Contents, chapter: int) -> str | None:
    version = contents.version(chapter)
    if version and version.read:
        return f"Chapter {chapter}: {abridge(version.facts.summary, _SUMMARY)}"
    if not (entry := contents.entry(chapter)):
        return None
    return f"Chapter {chapter} (as outlined): {abridge(' '.join([*entry.events, entry.closing]), _OUTLINED)}"


def _cast(ledgers: Ledgers, stage: _Stage) -> Iterator[str]:
    people = reversed(ledgers.cast.values())
    return stage.first((one.name, f"{one.name}: {one.role} {one.speech}".strip()) for one in people)


def _states(ledgers: Ledgers, stage: _Stage) -> Iterator[str]:
    subjects = (list(islice(reversed(aspects.values()), 10)) for aspects in reversed(ledgers.states.values()))
    return stage.first(
        (states[0].subject, f"{states[0].subject}: " + "; ".join(f"{state.aspect}: {state.value}" for state in states))
        for states in subjects
    )


def _knowledge(ledgers: Ledgers, stage: _Stage) -> Iterator[str]:
    people = reversed(ledgers.knowledge.values())
    return stage.first((known[0].who, f"{known[0].who}: " + "; ".join(k.what for k in known[-6:])) for known in people)


def _relationships(ledgers: Ledgers, stage: _Stage) -> Iterator[str]:
    for tie in reversed(ledgers.relationships.values()):
        if stage.holds(tie.one) and stage.holds(tie.other):
            yield f"{tie.one} and {tie.other}: {tie.standing}"


def _threads(ledgers: Ledgers, stage: _Stage) -> Iterator[str]:
    return stage.first((thread.name, f"{thread.name}: {thread.note}") for thread in reversed(ledgers.threads.values()))


def _notes(contents: Contents, scratchpad: Scratchpad, chapter: int) -> Iterator[str]:
    """What the editor said of the last arc and the last chapters, without holding them back for it."""
    with suppress(Damaged):  # `verify` reports it, and a book can go on without advice
        if scratchpad.review:
            yield from contents.artifacts.value(scratchpad.review, Review).advice[:4]
        for commit in reversed(contents.history.commits[: chapter - 1][-2:]):
            if commit.basis:
                for note in contents.artifacts.value(contents.history.by_key[commit.basis], Verdict).notes:
                    yield f"{note.problem} {note.fix}".strip()
