"""What is recalled of the book's own words, for whatever the records may have missed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from novelq.steps.cues import Cue
from novelq.steps.packing import Note
from novelq.store.search import Place, Search
from novelq.story.ledgers import Ledgers
from novelq.story.measures import abridge, sentences, terms
from novelq.story.subjects import COMMON, Subject, by_turns

_NOTES = 90
_CUES = 24
_MATCHES = 3  # for each cue
_RANKED = 6
_RETURNING = 8
_FAMILIAR = 30  # appearances, after which a name alone says nothing of what to look for
_SPELLINGS = 5
_TOKENS = 200
_GOES_ON = re.compile(r"\W*(?:(?:he|she|it|they|his|her|its|their)\b|[他她它])", re.IGNORECASE)

_Found = tuple[Place, str]


class Passages:
    def __init__(self, search: Search, ledgers: Ledgers, chapter: int) -> None:
        self._search = search
        self._ledgers = ledgers
        self._before = max(1, chapter - 1)  # the last chapter's own ending is in the brief

    def notes(self, on_stage: Sequence[Subject], cues: Iterable[Cue], focus: str) -> Iterator[Note]:
        """By turns: what the cues ask after, what was said of each minor figure, and what is like the whole chapter."""
        minor = [one for one in on_stage if one.appearances < _FAMILIAR and not one.is_lead][:_RETURNING]
        ranked = ((place, self._search.text(place)) for place in self._search.ranked(focus, self._before)[:_RANKED])
        found = by_turns([self._cued(cues), by_turns(map(self._about, minor)), ranked])
        for place, text in islice(dict.fromkeys(found), _NOTES):
            if text:
                yield Note(abridge(text, _TOKENS), place=place, about=f"[{place.chapter}]")

    def _cued(self, cues: Iterable[Cue]) -> Iterator[_Found]:
        hits = [
            (score / (1 + rank / 2), place, cue)
            for cue in islice(cues, _CUES)
            for rank, (place, score) in enumerate(
                self._search.near(self._names(cue.subject), cue.words, self._before, _MATCHES)
            )
        ]
        for _, place, cue in sorted(hits, key=lambda hit: -hit[0]):
            yield place, " … ".join(self._naming(place, cue.subject, cue.words))

    def _about(self, subject: Subject) -> list[_Found]:
        """A sentence is likelier to hold a fact the rarer its words are."""
        names, chapters = self._names(subject), range(1, self._before)
        places = sorted({place for name in names for place in self._search.naming(name, chapters) if place.passage})
        found = [(place, text) for place in places for text in self._naming(place, subject)]
        rare = self._search.rare(" ".join(text for _, text in found))
        for term in terms(" ".join((subject.name, *subject.aliases))):
            rare.pop(term, None)
        return sorted(found, key=lambda one: -sum(1 - rare.get(term, COMMON) / COMMON for term in set(terms(one[1]))))

    def _naming(self, place: Place, subject: Subject, words: Sequence[str] = ()) -> Iterator[str]:
        """The sentences that have its name, each with those that seem to go on about it."""
        names = [" ".join(terms(name)).removeprefix("the ") for name in self._names(subject)]
        run: list[str] = []
        for sentence in (*sentences(self._search.text(place)), ""):
            said = f" {' '.join(terms(sentence))} "
            named = any(f" {name} " in said for name in names)
            if run and (named or not (_GOES_ON.match(sentence) or any(f" {word} " in said for word in words))):
                yield " ".join(run)
                run = []
            run += [sentence] * (named or bool(run) or any(f" {word} " in said for word in words))

    def _names(self, subject: Subject) -> list[str]:
        return [
            *(self._ledgers.names.parts_of(subject.name, subject.key) or [subject.name]),
            *subject.aliases[-_SPELLINGS:],
        ]
