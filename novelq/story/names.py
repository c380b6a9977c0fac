"""Telling who or what a name means, and whom a text mentions."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

from novelq.story.language import HAN
from novelq.story.measures import is_han, terms

_UNIT = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_ASCII_UNIT = re.compile("[A-Za-z0-9]+")
_LONG = 2000  # characters. Such a text is a chapter, which several steps read.
_ASIDE = re.compile(r"(?<=\S) ?[(（][^)）]*[)）]")
_ARTICLES = ("the", "a", "an")
_TITLE = re.compile(
    "the|old|young|little|big|mr|mrs|ms|miss|dr|doctor|sir|dame|lord|lady|king|queen|prince|princess|duke|master|van|von"
    "|mistress|madam|captain|sergeant|general|inspector|father|mother|brother|sister|aunt|uncle|elder|widow|saint",
    re.IGNORECASE,
)
_HAN_NAME = re.compile(rf"[{HAN}]{{3,4}}")
_HAN_TITLE = re.compile(
    "掌柜|婆婆|先生|夫人|师[父傅兄姐弟妹]|长老|大人|公子|姑娘|将军|老[板爷]|小姐|[爷奶叔]$|[大二三婶姨干]娘"
)

Keys = tuple[str, ...]


@lru_cache(maxsize=8192)
def key_of(name: str) -> str:
    """The same for every way of writing one name: without its article, case, punctuation or a remark in brackets."""
    units = _UNIT.findall(unicodedata.normalize("NFKC", _ASIDE.sub("", name)).casefold())
    return " ".join(units[1:] if len(units) > 1 and units[0] in _ARTICLES else units)


@dataclass(frozen=True)
class Names:
    """Maps each spelling to the keys of those that it may mean, the likeliest last."""

    whole: dict[str, Keys] = field(default_factory=dict)  # full names and aliases
    parts: dict[str, Keys] = field(default_factory=dict)  # a person's given name or surname
    starting: dict[str, Keys] = field(default_factory=dict)  # the spellings that start with a word or character
    words: dict[str, None] = field(default_factory=dict)  # that the names are made of

    def copy(self) -> "Names":
        return Names(dict(self.whole), dict(self.parts), dict(self.starting), dict(self.words))

    def add(self, name: str, key: str) -> None:
        self._enter(self.whole, key_of(name), key)
        self.words.update(dict.fromkeys(terms(name)))

    def add_parts(self, name: str, key: str) -> None:
        for part in _parts_of(name):
            self._enter(self.parts, key_of(part), key)

    def merge(self, old: str, new: str) -> None:
        for table in (self.whole, self.parts):
            for spelling in [spelling for spelling, keys in table.items() if old in keys]:
                table[spelling] = tuple(dict.fromkeys(new if key == old else key for key in table[spelling]))

    def parts_of(self, name: str, key: str) -> list[str]:
        """Those that nobody else has."""
        return [part for part in _parts_of(name) if self.parts.get(key_of(part)) == (key,)]

    def namesakes(self, name: str) -> set[Keys]:
        """If it is a full name that is not on record, those who share a part of it, and so are not meant by that."""
        parts = _parts_of(name)
        if key_of(name) in self.whole or not (len(parts) > 1 or _HAN_NAME.fullmatch(name)):
            return set()
        sharing = [self.parts.get(key_of(part), ()) for part in parts]
        if any(count > 1 for count in Counter(chain.from_iterable(sharing)).values()):
            return set()  # someone has two parts of it, so it is another spelling of theirs
        return {keys for keys in sharing if len(keys) > 1}

    def resolve(self, name: str) -> str:
        """A part of a name means a person only if nobody shares it."""
        spelling = key_of(name)
        if spelling in self.whole:
            return self.whole[spelling][-1]
        owners = self.parts.get(spelling, ())
        return owners[0] if len(owners) == 1 and not name.islower() else spelling

    def apart_from(self, text: str) -> set[str]:
        """Its words, but for those of names. A pair of characters may be half in one, so that goes too."""
        words = terms(text)
        if text.isascii():
            return {word for word in words if word not in self.words}
        named = {index for index, word in enumerate(words) if word in self.words}
        beside = {index + side for index in named if is_han(words[index]) for side in (-1, 1)}
        return {word for index, word in enumerate(words) if index not in named and index not in beside}

    def mentions(self, text: str) -> Iterator[Keys]:
        """For each name in the text, all that it may mean. Whole names come first, in the order of the text."""
        left, units, proper = _spelled(text) if len(text) < _LONG else _spelled_once(text)
        candidates = {spelling for unit in units for spelling in self.starting.get(unit, ())}
        found = sorted((at, spelling) for spelling in candidates if (at := left.find(f" {spelling} ")) >= 0)
        yield from (self.whole[spelling] for _, spelling in found if spelling in self.whole)
        for _, spelling in found:
            if " " in spelling and spelling in self.whole:
                left = left.replace(f" {spelling} ", " | ")  # so that one Finch doesn't bring on the others
        for _, spelling in found:
            if spelling in self.parts and (spelling in proper or " " in spelling) and f" {spelling} " in left:
                yield self.parts[spelling]

    def _enter(self, table: dict[str, Keys], spelling: str, key: str) -> None:
        if not spelling or table.get(spelling, ())[-1:] == (key,):
            return
        table[spelling] = (*(other for other in table.get(spelling, ()) if other != key), key)
        start = spelling.partition(" ")[0]
        if spelling not in self.starting.get(start, ()):
            self.starting[start] = (*self.starting.get(start, ()), spelling)


def _spelled(text: str) -> tuple[str, set[str], set[str]]:
    """The text as keys are spelled, its words or characters, and those of them that it writes with a capital."""
    units = _ASCII_UNIT.findall(text) if text.isascii() else _UNIT.findall(unicodedata.normalize("NFKC", text))
    distinct = set(units)
    proper = {unit.casefold() for unit in distinct if unit[0].isupper()}
    return f" {' '.join(units).casefold()} ", set(map(str.casefold, distinct)), proper


_spelled_once = lru_cache(maxsize=16)(_spelled)


def _parts_of(name: str) -> list[str]:
    name = _ASIDE.sub("", name)
    if "·" in name:
        return name.split("·")
    if _HAN_NAME.fullmatch(name):
        return [] if _HAN_TITLE.search(name) or "的" in name else [name[-2:]]
    words = name.replace(".", " ").split()
    if len(words) < 2 or any(word.endswith(("'s", "’s")) for word in words):  # Ada's mother is not Ada
        return []
    return [word for word in words if word[0].isupper() and len(word) > 1 and not _TITLE.fullmatch(word)]
