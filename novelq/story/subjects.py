"""All that is on record about one person, place or object."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from heapq import heappop, heappush, nlargest
from itertools import chain, islice, zip_longest
from math import log
from operator import attrgetter, itemgetter
from typing import TypeVar

from novelq.story.measures import stems

T = TypeVar("T")

_LATEST = 4  # states that are given whatever the chapter is about
_FAMILIAR = 30  # appearances
_FEW, _ECHOED = 20, 4  # entries that have a word, and such words of one sentence
_LOOKED_AT = 200  # entries for one cue, so that it takes no longer as the book grows
_ANSWERED = 0.93
COMMON = 200  # entries, past which a word says nothing of what to look for

_worth = attrgetter("worth")


@dataclass(frozen=True, eq=False, slots=True)
class Noted:
    chapter: int
    aspect: str  # empty for something that happened
    value: str
    worth: float  # what lasts and is particular has the most, since that is what a chapter can get wrong

    @property
    def stems(self) -> set[str]:
        return stems(f"{self.aspect} {self.value}")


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
    events: tuple[Noted, ...] = ()  # and whatever else names it

    @cached_property
    def _by_stem(self) -> dict[str, tuple[Noted, ...]]:
        """Made when it is first needed, and from then on kept up."""
        index: defaultdict[str, list[Noted]] = defaultdict(list)
        record = chain(self.traits.values(), self.states.values(), self.ties.values(), self.knowledge, self.events)
        for noted in sorted(record, key=lambda noted: noted.chapter):
            for stem in noted.stems:
                index[stem].append(noted)
        return {stem: tuple(having[:COMMON]) for stem, having in index.items()}

    @property
    def is_familiar(self) -> bool:
        """Whether there is so much of it that its name alone says nothing of what to look for."""
        return self.is_lead or self.appearances >= _FAMILIAR

    def copy(self) -> "Subject":
        other = copy(self)
        other.traits, other.states, other.ties = dict(self.traits), dict(self.states), dict(self.ties)
        other._by_stem = dict(self._by_stem)
        return other

    def renew(self, ledger: dict[str, Noted], key: str, noted: Noted) -> None:
        """`ledger` is one of its own."""
        self._index(noted)
        if old := ledger.pop(key, None):
            index = self._by_stem
            for stem in (stem for stem in old.stems if len(index.get(stem, ())) < COMMON):
                index[stem] = tuple(other for other in index.get(stem, ()) if other is not old)
        ledger[key] = noted

    def learn(self, noted: Noted) -> None:
        self._index(noted)
        self.knowledge += (noted,)

    def figure_in(self, noted: Noted) -> None:
        self._index(noted)
        self.events += (noted,)

    def _index(self, noted: Noted) -> None:
        index = self._by_stem
        for stem in noted.stems:
            if len(having := index.get(stem, ())) < COMMON:
                index[stem] = (*having, noted)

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
                self.renew(mine, aspect, noted)
        for noted in other.knowledge + other.events:
            self._index(noted)
        self.knowledge = tuple(sorted(self.knowledge + other.knowledge, key=lambda noted: noted.chapter))
        self.events = tuple(sorted(self.events + other.events, key=lambda noted: noted.chapter))

    def touching(self, cues: Set[str], most: int) -> list[tuple[Noted, float]]:
        found = best_matches(rarest({stem: self._by_stem.get(stem, ()) for stem in cues}, _LOOKED_AT), 2 * most)
        return nlargest(most, ((noted, score * noted.worth) for noted, score in found), key=itemgetter(1))

    def echoing(self, cues: Set[str]) -> tuple[Noted, float] | None:
        """The one entry that has the most of the cues, of those that few entries have. It is quick."""
        scores: dict[Noted, float] = {}
        index = self._by_stem
        few = sorted((count, stem) for stem in cues if 0 < (count := len(index.get(stem, ()))) <= _FEW)
        for _, stem in few[:_ECHOED]:
            weight = log(1 + COMMON / len(having := index[stem]))
            for noted in reversed(having):
                scores[noted] = scores.get(noted, 0) + weight * noted.worth
        return max(scores.items(), key=itemgetter(1), default=None)

    def lasting(self) -> Iterable[Noted]:
        """What later chapters won't make untrue: its traits, and the most particular of what it learned and did."""
        past = nlargest(COMMON, chain(reversed(self.knowledge), reversed(self.events)), key=_worth)
        return chain(self.traits.values(), past)

    def standing(self, company: Iterable[str]) -> Iterable[Noted]:
        """Its record, whatever a chapter is about: how it stands now and its traits, and then the rest.

        One that is seldom seen has little that is current, so the rest of it goes by worth.
        """
        states = reversed(self.states.values())
        ties = [self.ties[key] for key in company if key in self.ties]
        if not self.is_familiar:
            record = chain(self.traits.values(), self.states.values(), ties, self.events, self.knowledge)
            return chain(islice(states, _LATEST // 2), sorted(record, key=_worth, reverse=True))
        current = by_turns([islice(states, _LATEST), ties, self.knowledge[:-4:-1]])
        rest = by_turns([states, reversed(self.events), reversed(self.knowledge)])
        return chain(by_turns([current, reversed(self.traits.values())]), rest)


def rarest(having: Mapping[str, Sequence[T]], most: int) -> dict[str, Sequence[T]]:
    """`having` gives what has each word. These are the rarest words, until that comes to `most` in all."""
    counts = sorted((len(found), word) for word, found in having.items() if found)
    return {word: having[word] for count, word in counts if count < COMMON and (most := most - count) >= 0}


def best_matches(having: Mapping[str, Sequence[T]], most: int) -> list[tuple[T, float]]:
    """`having` gives what has each word. A word counts for more the less has it, and for less each time that it has
    been answered, so that one phrase of a question can't take all the room. Of equals, the latest comes first."""
    weights = {word: log(1 + COMMON / len(found)) for word, found in having.items() if 0 < len(found) < COMMON}
    words_of: defaultdict[T, tuple[str, ...]] = defaultdict(tuple)
    for word in weights:
        for one in having[word]:
            words_of[one] += (word,)
    alike: defaultdict[tuple[str, ...], list[T]] = defaultdict(list)
    for one, words in words_of.items():
        alike[words].append(one)
    best: list[tuple[T, float]] = []
    queue = sorted((-sum(map(weights.__getitem__, words)), words) for words in alike)
    while queue and len(best) < most:
        hoped, words = heappop(queue)  # weights only fall, so one that has kept its score is the best
        if (score := sum(map(weights.__getitem__, words))) == -hoped:
            best.append((alike[words].pop(), score))
            for word in words:
                weights[word] *= _ANSWERED
        if alike[words]:
            heappush(queue, (-score, words))
    return best


def by_turns(queues: Iterable[Iterable[T]]) -> Iterable[T]:
    return (item for turn in zip_longest(*queues) for item in turn if item is not None)
