"""How unusual an entry's words are in its book. One that is particular is what a later chapter can get wrong."""

import re
from dataclasses import dataclass, field
from heapq import nsmallest
from math import log

from novelq.story.measures import is_han, stems

_LATELY = 3000  # entries, at which the counts are halved, so that they take no more room as the book grows
_RARE = 800  # a word in one entry of so many is as rare as any
_WORDS = 2  # of an entry, that are weighed
_SUM = re.compile("[零一二三四五六七八九十百千万]{3,}")


@dataclass
class Vocabulary:
    counts: dict[str, int] = field(default_factory=dict)  # by word, the entries that have it
    entries: int = 0

    def __copy__(self) -> "Vocabulary":
        return Vocabulary(dict(self.counts), self.entries)

    def enter(self, text: str) -> float:
        """Count an entry. Returns its rarity, from 0 to 1."""
        counts = {word: self.counts.get(word, 0) + 1 for word in _words(text)}
        self.counts.update(counts)
        self.entries += 1
        rarest = nsmallest(_WORDS, [*counts.values(), *unheard_of(text)])
        most = min(_RARE, self.entries + 1)  # so that what the first chapters establish is not counted as common
        rarity = sum(log(min(most, (self.entries + 1) / count)) for count in rarest) / _WORDS / log(most)
        if self.entries == _LATELY:
            self.counts = {word: count // 2 for word, count in self.counts.items() if count > 1}
            self.entries //= 2
        return max(0, rarity)

    def discount(self, name: str) -> None:
        """The words of a name say who an entry is about, and nothing of how particular it is."""
        self.counts.update(dict.fromkeys(_words(name), self.entries))


def unheard_of(text: str) -> list[int]:
    """The counts for its long Chinese numbers. Each is like two rare words, however common its characters are."""
    return [1, 1] * len(_SUM.findall(text))


def _words(text: str) -> list[str]:
    """Not pairs of characters: most of those lie across two words, and are rare by chance."""
    return [stem for stem in stems(text) if len(stem) == 1 or not is_han(stem)]
