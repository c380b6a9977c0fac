"""What is recalled of the book's own words, for whatever the records may have missed."""

from collections.abc import Iterable, Iterator, Sequence, Set
from heapq import nlargest, nsmallest
from itertools import islice
from math import log

from novelq.steps.cues import Cue
from novelq.steps.packing import Note
from novelq.steps.stage import Said
from novelq.store.search import Place, Search
from novelq.story.ledgers import Ledgers
from novelq.story.measures import abridge, stems
from novelq.story.subjects import COMMON, Subject, by_turns
from novelq.story.vocabulary import unheard_of

_NOTES = 90
_CUES = 14
_MATCHES = 12  # for each cue
_WEIGHED = 60  # of those matches
_RARE_WORDS = 3  # of a passage, that are weighed
_RANKED = 12
_RETURNING = 16
_SPELLINGS = 5
_TOKENS = 200
_TOLD, _TOLD_WORDS = 0.85, 3  # of an entry's words, in a passage that tells the same


class Passages:
    def __init__(self, search: Search, ledgers: Ledgers, chapter: int) -> None:
        self._search = search
        self._ledgers = ledgers
        self._texts: dict[Place, str] = {}
        self._before = max(1, chapter - 1)  # the last chapter's own ending is in the brief

    def notes(self, on_stage: Sequence[Subject], cues: Iterable[Cue], focus: str, said: Set[Said]) -> Iterator[Note]:
        """By turns: what the cues ask after, what was said of each minor figure, and what is like the whole chapter.

        One that only tells again what a record has `said` waits until the end.
        """
        minor = [one for one in on_stage if not one.is_familiar][:_RETURNING]
        places = [
            self._cued(cues),
            by_turns(map(self._about, minor)),
            self._search.ranked(focus, self._before, _RANKED),
        ]
        again = []
        for at in islice(dict.fromkeys(by_turns(places)), _NOTES):
            if text := self._texts.get(at) or self._search.texts([at]).get(at):
                note = Note(abridge(text, _TOKENS), place=at, about=f"[{at.chapter}]")
                if at.passage and _tells_again(text, [entry for chapter, entry, _ in said if chapter == at.chapter]):
                    again.append(note)
                else:
                    yield note
        yield from again

    def _cued(self, cues: Iterable[Cue]) -> list[Place]:
        questions = dict.fromkeys(
            (names, cue.words)
            for cue in islice(cues, _CUES)
            for names in (self._names(cue.subject), *[()] * (not cue.named))
        )
        hits = nlargest(
            _WEIGHED,
            (
                (score / (1 + rank / 30), place)
                for names, words in questions
                for rank, (place, score) in enumerate(self._search.saying(names, words, self._before, _MATCHES))
            ),
        )
        rarities = self._rarities(place for _, place in hits)
        return [place for _, place in sorted(hits, key=lambda hit: -hit[0] * (1 + rarities.get(hit[1], 0)) ** 2)]

    def _about(self, subject: Subject) -> list[Place]:
        places = self._search.naming(self._names(subject), range(1, self._before))
        rarities = self._rarities(place for place in places if place.passage)
        return sorted(rarities, key=lambda place: -rarities[place])

    def _rarities(self, places: Iterable[Place]) -> dict[Place, float]:
        """A sentence is likelier to hold a fact the rarer its words are."""
        self._texts |= (texts := self._search.texts(places))
        words = {place: self._ledgers.names.apart_from(text) for place, text in texts.items()}
        counts = self._search.counts(set().union(*words.values()))
        rarest = {
            place: nsmallest(_RARE_WORDS, [*map(counts.__getitem__, words[place]), *unheard_of(text)])
            for place, text in texts.items()
        }
        return {place: sum(log(COMMON / max(count, 1)) for count in few) / _RARE_WORDS for place, few in rarest.items()}

    def _names(self, subject: Subject) -> tuple[str, ...]:
        parts = self._ledgers.names.parts_of(subject.name, subject.key)
        return (*(parts or [subject.name]), *subject.aliases[-_SPELLINGS:])


def _tells_again(passage: str, entries: Sequence[str]) -> bool:
    words = stems(passage) if entries else set()
    return any(len(told & words) >= max(_TOLD_WORDS, _TOLD * len(told)) for told in map(stems, entries))
