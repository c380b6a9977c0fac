"""The story as the committed chapters have it: its people, threads and timeline, and the outline ahead."""

from collections.abc import Iterable

from novelq.store.contents import Contents
from novelq.story.ledgers import Ledgers
from novelq.story.plans import Entry
from novelq.story.shape import Span
from novelq.story.subjects import Noted
from novelq.story.values import Value

_KNOWN = 8  # of what someone has learned, the latest


class Fact(Value):
    chapter: int
    aspect: str
    value: str


class Character(Value):
    name: str
    aliases: list[str]
    role: str
    lead: bool
    first: int  # 0 for a lead who has not yet appeared
    last: int
    appearances: int
    died: int | None
    traits: list[Fact]
    states: list[Fact]
    relationships: list[Fact]
    knows: list[Fact]


class Thread(Value):
    name: str
    note: str
    chapters: list[int]  # that moved it
    closed: bool
    due: int | None  # None once it is closed, or let go


class Moment(Value):
    chapter: int
    day: int | None  # on which its chapter opens
    when: str
    what: str


class Part(Value):
    """A volume, or an arc."""

    scope: str
    title: str
    story: str
    first: int
    last: int
    chapters: list[Entry]  # of an arc that has been outlined


def characters(contents: Contents, part: slice = slice(None)) -> list[Character]:
    """The leads, and then the others by how often they appear."""
    people = [one for one in _ledgers(contents).subjects.values() if one.is_person]
    return [
        Character(
            name=one.name,
            aliases=list(one.aliases),
            role=one.role,
            lead=one.is_lead,
            first=one.first,
            last=one.last,
            appearances=one.appearances,
            died=one.died,
            traits=_facts(one.traits.values()),
            states=_facts(one.states.values()),
            relationships=_facts(one.ties.values()),
            knows=_facts(one.knowledge[-_KNOWN:]),
        )
        for one in sorted(people, key=lambda one: (not one.is_lead, -one.appearances))[part]
    ]


def threads(contents: Contents) -> list[Thread]:
    """The open ones first, and the oldest first."""
    ledgers, last = _ledgers(contents), contents.chapters
    intentions = contents.intentions(last)
    found = [
        Thread(
            name=strand.name,
            note=strand.note,
            chapters=list(strand.chapters),
            closed=key in ledgers.closed,
            due=None if key in ledgers.closed else intentions.due(strand, last),
        )
        for key, strand in (ledgers.threads | ledgers.closed).items()
    ]
    return sorted(found, key=lambda thread: (thread.closed, thread.chapters[0]))


def timeline(contents: Contents, part: slice = slice(None)) -> list[Moment]:
    return [Moment(**moment._asdict()) for moment in _ledgers(contents).timeline[part]]


def outline(contents: Contents, volumes: Iterable[Span] | None = None) -> list[Part]:
    """Each volume, followed by its arcs."""
    return [
        Part(**vars(span), chapters=[e for n in span.chapters if span is not volume and (e := contents.entry(n))])
        for volume in volumes or contents.volumes
        for span in (volume, *contents.arcs_of(volume))
    ]


def _ledgers(contents: Contents) -> Ledgers:
    return contents.ledgers(contents.committed + 1)


def _facts(record: Iterable[Noted]) -> list[Fact]:
    return [Fact(chapter=noted.chapter, aspect=noted.aspect, value=noted.value) for noted in record]
