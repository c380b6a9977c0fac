"""What a chapter gives memory to go on: each sentence of its plans or its text, with whom it names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from novelq.story.ledgers import Ledgers
from novelq.story.measures import sentences, terms
from novelq.story.stock_phrases import EMPTY_CHARACTERS, EMPTY_WORDS
from novelq.story.subjects import Subject

_NAMED = 3  # subjects of one sentence
_LONGEST = 24  # words of one sentence


class Cue(NamedTuple):
    subject: Subject
    words: tuple[str, ...]  # what is said with its name
    named: bool  # or else the sentence may be about something that has no record


def cues_in(text: str, ledgers: Ledgers, cast: Sequence[Subject]) -> Iterator[Cue]:
    """A sentence that names nobody may be about any of the cast."""
    seen = set()
    for sentence in dict.fromkeys(sentences(text.replace(" ; ", "\n"))):
        named = ledgers.mentioned(sentence)
        names = {term for one in named for name in (one.name, *one.aliases) for term in terms(name)}
        words = tuple(dict.fromkeys(word for word in terms(sentence) if word not in names and _says_something(word)))
        for subject in (named or cast)[:_NAMED] if words else ():
            if (subject.key, words) not in seen:
                seen.add((subject.key, words))
                yield Cue(subject, words[:_LONGEST], bool(named))


def _says_something(word: str) -> bool:
    return len(word) > 2 and word not in EMPTY_WORDS if word.isascii() else not EMPTY_CHARACTERS.issuperset(word)
