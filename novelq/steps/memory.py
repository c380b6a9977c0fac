"""What a brief can recall of the story before a chapter. Each method is a section, with its notes in order of worth."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from novelq.errors import Damaged
from novelq.steps import habits, promises, stage
from novelq.steps.backdrop import Backdrop, in_brief, summaries
from novelq.steps.cues import Cue, cues_in, echoes_in
from novelq.steps.lessons import lessons
from novelq.steps.packing import Memory, Note, pack
from novelq.steps.passages import Passages
from novelq.store.contents import Contents
from novelq.store.scratchpad import Scratchpad
from novelq.story.editing import ArcSummary, Review, Verdict
from novelq.story.names import Keys
from novelq.story.plans import Entry
from novelq.story.subjects import Subject
from novelq.story.values import quoted

_ARC_OVERLAP = 3  # chapters that are recalled singly although a summary covers them
_RECENT = 24  # chapters
_MOMENTS = 6
_TICS = 6
_SOUGHT = ("stage", "passages")


class Recall:
    """`focus` is the texts that say what the step is about, the weightiest first."""

    def __init__(
        self,
        contents: Contents,
        chapter: int,
        focus: Sequence[str],
        entry: Entry | None = None,
        *,
        closely: bool = True,
    ) -> None:
        self.contents = contents
        self.chapter = chapter
        self.focus = focus
        self.closely = closely  # or else only whom the texts name matters, and not what they say
        self.entry = entry  # None for a step that looks further ahead than a chapter
        self.ledgers = contents.ledgers(chapter)
        self._told, self._chapters = range(0), _RECENT
        self._said: set[stage.Said] = set()  # the entries of records that it has so far

    def packed(self, shares: Mapping[str, int], room: int) -> Memory:
        return pack({section: getattr(self, section)() for section in shares}, shares, room)

    def over(self, backdrop: Backdrop, shares: Mapping[str, int], sought: int, rest: int, chapters: int) -> Memory:
        """The backdrop, and whatever it doesn't have. Records and passages can't crowd out a secret or a thread."""
        self._told, self._chapters = backdrop.told, chapters
        self._said |= backdrop.said
        others = {name: share for name, share in shares.items() if name not in (*_SOUGHT, "summaries")}
        found = self.packed({name: shares[name] for name in _SOUGHT if name in shares}, sought)
        return found | self.packed(others, rest) | backdrop.memory

    @cached_property
    def _scratchpad(self) -> Scratchpad:
        return Scratchpad.before(self.contents, self.chapter)

    @cached_property
    def _newcomers(self) -> dict[str, set[Keys]]:
        """Those of the cast who have no record, each with their namesakes."""
        names = self.entry.cast if self.entry else ()
        return {name: namesakes for name in names if (namesakes := self.ledgers.names.namesakes(name))}

    @cached_property
    def _known_cast(self) -> str:
        return "; ".join(
            name for name in (self.entry.cast if self.entry else self.ledgers.leads) if name not in self._newcomers
        )

    @cached_property
    def _namesakes(self) -> set[Keys]:
        """Whom a part of a newcomer's name would bring to mind, unless the cast has them too."""
        return set().union(*self._newcomers.values()) - set(self.ledgers.names.mentions(self._known_cast))

    @cached_property
    def _cast(self) -> list[Subject]:
        return self.ledgers.mentioned(self._known_cast, "; ".join(self._newcomers), but=self._namesakes)

    @cached_property
    def _on_stage(self) -> list[Subject]:
        return self.ledgers.mentioned("; ".join(one.name for one in self._cast), *self.focus, but=self._namesakes)

    @cached_property
    def _cues(self) -> list[Cue]:
        events = " ; ".join(self.entry.events if self.entry else ())
        return (
            list(cues_in(f"{events} ; {self.focus[0]}", self.ledgers, self._cast, self._namesakes))
            if self.closely
            else []
        )

    def summaries(self) -> Iterator[Note]:
        return summaries(self.contents, self._scratchpad.summaries)

    def chapters(self) -> Iterator[Note]:
        summarised = max((span.last for span, _ in self._scratchpad.summaries), default=0) - _ARC_OVERLAP
        for chapter in range(self.chapter - 1, max(0, summarised, self.chapter - 1 - self._chapters), -1):
            if chapter not in self._told and (line := in_brief(self.contents, chapter)):
                yield Note(line, must=chapter == self.chapter - 1, place=(chapter,))

    def timeline(self) -> Iterator[Note]:
        for age, moment in enumerate(islice(reversed(self.ledgers.timeline), _MOMENTS)):
            opened = "" if moment.day is None else f", which opens on day {moment.day}"
            yield Note(f"{moment.when}: {moment.what}", place=(-age,), about=f"Chapter {moment.chapter}{opened}")

    def stage(self) -> Iterator[Note]:
        echoes = (cue for text in self.focus[1:] if self.closely for cue in echoes_in(text, self._on_stage))
        needed = {one.key for one in self._cast} if self.entry else set()
        return stage.records(self._on_stage, needed, self._cues, echoes, self._said)

    def passages(self) -> Iterator[Note]:
        return Passages(self.contents.search, self.ledgers, self.chapter).notes(
            self._on_stage, self._cues, self.focus[0], self._said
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
