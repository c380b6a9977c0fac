"""What a brief can recall of the story before a chapter. Each method is a section, with its notes in order of worth."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from novelq.errors import Damaged
from novelq.steps import habits, promises, stage
from novelq.steps.cues import Cue, cues_in
from novelq.steps.lessons import lessons
from novelq.steps.packing import Memory, Note, pack
from novelq.steps.passages import Passages
from novelq.store.contents import Contents
from novelq.store.scratchpad import Scratchpad
from novelq.story.editing import ArcSummary, Review, Verdict, VolumeSummary
from novelq.story.measures import abridge
from novelq.story.plans import Entry
from novelq.story.shape import Span
from novelq.story.subjects import Subject, by_turns
from novelq.story.values import quoted

_SUMMARY = 400  # tokens, each
_OLD_SUMMARY = 150
_OUTLINED = 700  # an outline is all there is of such a chapter
_ARC_OVERLAP = 3  # chapters that are recalled singly although a summary covers them
_RECENT = 24  # chapters
_MOMENTS = 10
_TICS = 6


class Recall:
    """`focus` is the texts that say what the step is about, the weightiest first."""

    def __init__(self, contents: Contents, chapter: int, focus: Sequence[str], entry: Entry | None = None) -> None:
        self.contents = contents
        self.chapter = chapter
        self.focus = focus
        self.entry = entry  # None for a step that looks further ahead than a chapter
        self.ledgers = contents.ledgers(chapter)

    def packed(self, shares: Mapping[str, int], room: int) -> Memory:
        return pack({section: getattr(self, section)() for section in shares}, shares, room)

    @cached_property
    def _scratchpad(self) -> Scratchpad:
        return Scratchpad.before(self.contents, self.chapter)

    @cached_property
    def _cast(self) -> list[Subject]:
        cast = self.entry.cast if self.entry else [one.name for one in self.ledgers.subjects.values() if one.is_lead]
        return self.ledgers.mentioned("; ".join(cast))

    @cached_property
    def _on_stage(self) -> list[Subject]:
        return self.ledgers.mentioned("; ".join(one.name for one in self._cast), *self.focus)

    @cached_property
    def _cues(self) -> list[Cue]:
        events = " ; ".join(self.entry.events if self.entry else ())
        return list(cues_in(f"{events} ; {self.focus[0]}", self.ledgers, self._cast))

    def summaries(self) -> Iterator[Note]:
        arcs = []
        volumes: list[tuple[Span, str, int]] = []
        for span, checkpoint in reversed(self._scratchpad.summaries):
            if checkpoint.step == "arc_summary":
                arcs.append((span, self.contents.artifacts.value(checkpoint, ArcSummary).summary, _SUMMARY))
            else:
                summary = self.contents.artifacts.value(checkpoint, VolumeSummary).summary
                volumes.append((span, summary, _OLD_SUMMARY if volumes else _SUMMARY))
        for span, summary, size in by_turns([arcs, volumes]):
            yield Note(
                f"Chapters {span.first} to {span.last}: {abridge(summary, size)}", place=(span.first, -span.last)
            )

    def chapters(self) -> Iterator[Note]:
        summarised = max((span.last for span, _ in self._scratchpad.summaries), default=0)
        for chapter in range(self.chapter - 1, max(0, summarised - _ARC_OVERLAP, self.chapter - _RECENT), -1):
            version, entry = self.contents.version(chapter), self.contents.entry(chapter)
            if version and version.read:
                line = f"Chapter {chapter}: {abridge(version.facts.summary, _SUMMARY)}"
            elif entry:
                line = (
                    f"Chapter {chapter} (as outlined): {abridge(' '.join([*entry.events, entry.closing]), _OUTLINED)}"
                )
            else:
                continue
            yield Note(line, must=chapter == self.chapter - 1, place=(chapter,))

    def timeline(self) -> Iterator[Note]:
        for age, moment in enumerate(islice(reversed(self.ledgers.timeline), _MOMENTS)):
            opened = "" if moment.day is None else f", which opens on day {moment.day}"
            yield Note(f"{moment.when}: {moment.what}", place=(-age,), about=f"Chapter {moment.chapter}{opened}")

    def stage(self) -> Iterator[Note]:
        echoes = (cue for text in self.focus[1:] for cue in cues_in(text, self.ledgers, []))
        needed = {one.key for one in self._cast} if self.entry else set()
        return stage.records(self._on_stage, needed, self._cues, echoes)

    def passages(self) -> Iterator[Note]:
        return Passages(self.contents.search, self.ledgers, self.chapter).notes(
            self._on_stage, self._cues, self.focus[0]
        )

    def secrets(self) -> Iterator[Note]:
        intentions = self.contents.intentions(self.chapter)
        return promises.secrets(intentions, self.ledgers, self.chapter, self._on_stage, " ".join(self.focus))

    def threads(self) -> Iterator[Note]:
        intentions = self.contents.intentions(self.chapter)
        named = self.entry.threads if self.entry else None
        return promises.threads(intentions, self.ledgers, self.chapter, self.contents.chapters, named)

    def departures(self) -> Iterator[Note]:
        recent = self.contents.versions_read(range(self.chapter - 1, max(0, self.chapter - _RECENT), -1))
        for chapter, version in recent:
            yield from (Note(f"Chapter {chapter}: {line}", place=(chapter,)) for line in version.facts.departures)

    def cast(self) -> Iterator[Note]:
        for _, checkpoint in [one for one in self._scratchpad.summaries if one[1].step == "arc_summary"][-1:]:
            for one in self.contents.artifacts.value(checkpoint, ArcSummary).cast:
                yield Note(f"{one.name}: {one.standing}")

    def notes(self) -> Iterator[Note]:
        """What the editor said of the last arc and the last chapters, without holding them back for it."""
        contents = self.contents
        with suppress(Damaged):  # `verify` reports it, and a book can go on without advice
            if self._scratchpad.review:
                yield from map(Note, contents.artifacts.value(self._scratchpad.review, Review).advice[:4])
            for commit in reversed(contents.history.commits[: self.chapter - 1][-2:]):
                if commit.basis and contents.history.by_key[commit.basis].step != "own":
                    for note in contents.artifacts.value(contents.history.by_key[commit.basis], Verdict).notes:
                        yield Note(f"{note.problem} {note.fix}".strip())

    def edits(self) -> Iterator[Note]:
        return (
            Note(f"{quoted(was)} became {quoted(now)}" if now else f"{quoted(was)} was cut")
            for was, now in lessons(self.contents, self.chapter)
        )

    def tics(self) -> Iterator[Note]:
        worst = habits.before(self.contents, self.chapter)[:_TICS]
        return (Note(f"{tic.advice} ({tic.evidence})") for tic in worst)
