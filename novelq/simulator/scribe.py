"""Placeholder text of a given size."""

import random
import re

from novelq.simulator.stock import stock_for
from novelq.story.language import Language
from novelq.story.measures import tokens

_SLOT = re.compile(r"\{(\w+)\}")
_CAST_SIZE = 5
_SENTENCE_TOKENS = 16
_LAST_SENTENCE_TRIES = 12


class Scribe:
    """Writes the same text whenever it is given the same seed and asked for the same things."""

    def __init__(self, language: Language, seed: str, source: str = "") -> None:
        """The cast is the stock's names that the source mentions, or a fresh one."""
        self.language = language
        self.stock = stock_for(language)
        self.dice = random.Random(seed)
        mentioned = [name for name in self.stock.names if _given(name) in source]
        self.cast = mentioned if len(mentioned) > 1 else self.dice.sample(self.stock.names, _CAST_SIZE)
        self.strangers = [name for name in self.stock.walk_ons if name not in source]
        self._given_names = [_given(name) for name in self.cast]

    def name(self) -> str:
        return self.dice.choice(self.cast)

    def pair(self) -> list[str]:
        return self.dice.sample(self.cast, 2)

    def word(self, slot: str) -> str:
        return self.dice.choice(self.stock.slots[slot])

    def title(self) -> str:
        return self._fill(self.stock.titles).title()

    def sentence(self) -> str:
        return self._fill(self.stock.sentences)

    def sentences(self, count: int) -> list[str]:
        return [self.sentence() for _ in range(count)]

    def line(self, size: int) -> str:
        """Whole sentences, at least one, that come to about this many tokens."""
        text = self.sentence()
        while tokens(text) + _SENTENCE_TOKENS // 2 < size:
            text += self.stock.space + self.sentence()
        return text

    def prose(self, length: int) -> str:
        """Paragraphs of about this length, as the language counts it."""
        sentences = self._sentences_of_length(length)
        paragraphs = []
        while sentences:
            count = self.dice.randint(2, 7)
            paragraphs.append(self.stock.space.join(sentences[:count]))
            del sentences[:count]
        return "\n\n".join(paragraphs)

    def _sentences_of_length(self, length: int) -> list[str]:
        sentences = []
        while True:
            sentence = self.sentence()
            size = self.language.length(sentence)
            if length - size < size // 2:
                break
            sentences.append(sentence)
            length -= size
        last = min(self.sentences(_LAST_SENTENCE_TRIES), key=lambda text: abs(self.language.length(text) - length))
        return [*sentences, last]

    def _fill(self, patterns: list[str]) -> str:
        one, other = self.dice.sample(self._given_names, 2)
        names = {"one": one, "other": other}
        return _SLOT.sub(lambda slot: names.get(slot[1]) or self.word(slot[1]), self.dice.choice(patterns))


def _given(name: str) -> str:
    return name.split()[0]
