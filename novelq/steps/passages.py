"""What is recalled of the book's own words, for whatever the records may have missed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import log

from novelq.steps.cues import Cue
from novelq.steps.packing import Note
from novelq.store.search import Place, Search
from novelq.story.ledgers import Ledgers
from novelq.story.measures import abridge, terms
from novelq.story.subjects import COMMON, Subject, by_turns

_NOTES = 90
_CUES = 14
_MATCHES = 12  # for each cue
_RANKED = 10
_RETURNING = 16
_SPELLINGS = 5
_TOKENS = 200


class Passages:
    def __init__(self, search: Search, ledgers: Ledgers, chapter: int) -> None:
        self._search = search
        self._ledgers = ledgers
        self._before = max(1, chapter - 1)  # the last chapter's own ending is in the brief

    def notes(self, on_stage: Sequence[Subject], cues: Iterable[Cue], focus: str) -> Iterator[Note]:
        """By turns: what the cues ask after, what was said of each minor figure, and what is like the whole chapter."""
        minor = [one for one in on_stage if not one.is_familiar][:_RETURNING]
        places = [
            self._cued(cues),
            by_turns(map(self._about, minor)),
            self._search.ranked(focus, self._before, _RANKED),
        ]
        wanted = list(islice(dict.fromkeys(by_turns(places)), _NOTES))
        texts = self._search.texts(wanted)
        return (Note(abridge(texts[at], _TOKENS), place=at, about=f"[{at.chapter}]") for at in wanted if texts.get(at))

    def _cued(self, cues: Iterable[Cue]) -> list[Place]:
        questions = dict.fromkeys(
            (names, cue.words)
            for cue in islice(cues, _CUES)
            for names in (self._names(cue.subject), *[()] * (not cue.named))
        )
        hits = [
            (score / (1 + rank / 12), place)
            for names, words in questions
            for rank, (place, score) in enumerate(self._search.saying(names, words, self._before, _MATCHES))
        ]
        return [place for _, place in sorted(hits, reverse=True)]

    def _about(self, subject: Subject) -> list[Place]:
        """A sentence is likelier to hold a fact the rarer its words are."""
        places = self._search.naming(self._names(subject), range(1, self._before))
        own = set(terms(" ".join((subject.name, *subject.aliases))))
        texts = self._search.texts(place for place in places if place.passage)
        words = {place: set(terms(text)) - own for place, text in texts.items()}
        counts = self._search.counts(set().union(*words.values()))
        return sorted(words, key=lambda place: -sum(log(COMMON / max(counts[word], 1)) for word in words[place]))

    def _names(self, subject: Subject) -> tuple[str, ...]:
        parts = self._ledgers.names.parts_of(subject.name, subject.key)
        return (*(parts or [subject.name]), *subject.aliases[-_SPELLINGS:])
