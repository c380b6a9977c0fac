"""All that is on record about one person, place or object."""

from collections import Counter
from collections.abc import Iterable, Set
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from math import log
from typing import TypeVar

from novelq.story.measures import stems

T = TypeVar("T")

_LATEST = 4  # states that are given whatever the chapter is about


@dataclass(frozen=True, eq=False)
class Noted:
    chapter: int
    aspect: str  # empty for something that happened
    value: str

    @cached_property
    def stems(self) -> tuple[str, ...]:
        return tuple(stems(f"{self.aspect} {self.value}"))


@dataclass(kw_only=True)
class Subject:
    """Its mappings run from the least to the most recently changed."""

    key: str
    name: str
    aliases: tuple[str, ...] = ()
    role: str = ""
    speech: str = ""
    is_person: bool = False
    is_lead: bool = False
    first: int = 0  # the chapters in which it was first and last on the page
    last: int = 0
    appearances: int = 0
    died: int | None = None
    traits: dict[str, Noted] = field(default_factory=dict)
    states: dict[str, Noted] = field(default_factory=dict)
    ties: dict[str, Noted] = field(default_factory=dict)  # by the other's key
    knowledge: tuple[Noted, ...] = ()
    events: tuple[Noted, ...] = ()

    def copy(self) -> "Subject":
        other = copy(self)
        other.traits, other.states, other.ties = dict(self.traits), dict(self.states), dict(self.ties)
        return other

    def appear(self, chapter: int) -> None:
        if chapter != self.last:
            self.first, self.last, self.appearances = self.first or chapter, chapter, self.appearances + 1

    def absorb(self, other: "Subject") -> None:
        """Take in the record that was kept under another of its names."""
        self.aliases = tuple(dict.fromkeys((*self.aliases, other.name, *other.aliases)))
        self.role, self.speech = self.role or other.role, self.speech or other.speech
        self.is_person, self.is_lead = self.is_person or other.is_person, self.is_lead or other.is_lead
        self.first = min(self.first or other.first, other.first or self.first)
        self.died = self.died or other.died
        self.last, self.appearances = max(self.last, other.last), self.appearances + other.appearances
        for mine, theirs in ((self.traits, other.traits), (self.states, other.states), (self.ties, other.ties)):
            both = sorted([*theirs.items(), *mine.items()], key=lambda item: item[1].chapter)
            for aspect, noted in both:
                renew(mine, aspect, noted)
        self.knowledge = tuple(sorted(self.knowledge + other.knowledge, key=lambda noted: noted.chapter))
        self.events = tuple(sorted(self.events + other.events, key=lambda noted: noted.chapter))

    def recalled(self, cues: Set[str], company: Iterable[str]) -> Iterable[Noted]:
        """Its record, the most useful first: by turns what the cues touch, how it stands now, and its traits."""
        states = list(reversed(self.states.values()))
        ties = [self.ties[key] for key in company if key in self.ties]
        current = by_turns([states[:_LATEST], ties, self.knowledge[:-4:-1]])
        lasting = [*self.traits.values(), *states]
        passing = [*self.knowledge, *self.events, *self.ties.values()]
        first = by_turns([_touched(lasting, cues), current, self.traits.values(), _touched(passing, cues)])
        return dict.fromkeys(chain(first, states, by_turns([self.knowledge[::-1], self.events[::-1]])))


def _touched(record: list[Noted], cues: Set[str]) -> list[Noted]:
    """What shares words with the cues. A word counts for more the less of the record has it."""
    shared = {noted: words for noted in record if (words := [stem for stem in noted.stems if stem in cues])}
    counts = Counter(chain.from_iterable(shared.values()))
    weights = {stem: log(1 + len(record) / count) ** 2 for stem, count in counts.items()}
    return sorted(shared, key=lambda noted: -sum(map(weights.__getitem__, shared[noted])) / len(noted.stems) ** 0.5)


def by_turns(queues: Iterable[Iterable[T]]) -> Iterable[T]:
    return (item for turn in zip_longest(*queues) for item in turn if item is not None)


def renew(ledger: dict[str, T], key: str, value: T) -> None:
    ledger.pop(key, None)
    ledger[key] = value
