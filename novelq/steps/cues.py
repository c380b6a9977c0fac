"""What a chapter gives memory to go on: each sentence of its plans or its text, with whom it names."""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from novelq.story.ledgers import Ledgers
from novelq.story.measures import sentences, stems_of, terms
from novelq.story.names import Keys
from novelq.story.stock_phrases import EMPTY_CHARACTERS, EMPTY_WORDS
from novelq.story.subjects import Subject

_NAMED = 3  # subjects of one sentence
_LONGEST = 24  # words of one sentence


class Cue(NamedTuple):
    subject: Subject
    words: tuple[str, ...]  # what is said with its name
    named: bool  # or else the sentence may be about something that has no record

    @property
    def stems(self) -> set[str]:
        return {stem for word in self.words for stem in stems_of(word)}


def cues_in(text: str, ledgers: Ledgers, cast: Sequence[Subject], unmeant: Set[Keys]) -> Iterator[Cue]:
    """A sentence that names nobody may be about any of the cast."""
    seen = set()
    for sentence in dict.fromkeys(sentences(text.replace(" ; ", "\n"))):
        named = ledgers.mentioned(sentence, but=unmeant)
        names = frozenset().union(*(_terms_of(one.name, *one.aliases) for one in named))
        words = tuple(dict.fromkeys(word for word in terms(sentence) if word not in names and _says_something(word)))
        for subject in (named or cast)[:_NAMED] if words else ():
            if (subject.key, words) not in seen:
                seen.add((subject.key, words))
                yield Cue(subject, words[:_LONGEST], bool(named))


def echoes_in(text: str, on_stage: Sequence[Subject]) -> Iterator[Cue]:
    """For a whole chapter. It is far quicker, since any word of a name will do."""
    owners = {
        term: one for one in reversed(on_stage) for term in _terms_of(one.name, *one.aliases) if _says_something(term)
    }
    for sentence in dict.fromkeys(sentences(text.replace(" ; ", "\n"))):
        said = list(filter(_says_something, dict.fromkeys(terms(sentence))))
        words = tuple(word for word in said if word not in owners)
        yield from (
            Cue(one, words, True)
            for one in {owners[word].key: owners[word] for word in said if word in owners}.values()
        )


@lru_cache(maxsize=4096)
def _terms_of(*names: str) -> frozenset[str]:
    return frozenset(term for name in names for term in terms(name))


@lru_cache(maxsize=50_000)
def _says_something(word: str) -> bool:
    return len(word) > 2 and word not in EMPTY_WORDS if word.isascii() else not EMPTY_CHARACTERS.issuperset(word)
