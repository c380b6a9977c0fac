"""The languages that a book can be written in, and how each is recognised and counted."""

import re
from dataclasses import dataclass
from functools import lru_cache

from novelq.errors import BadInput

_NAMES = {  # and how each heads a chapter
    "en": ("English", "Chapter {}: "),
    "zh": ("Chinese", "第{}章 "),
    "de": ("German", "Kapitel {}: "),
    "es": ("Spanish", "Capítulo {}: "),
    "fr": ("French", "Chapitre {} : "),
    "it": ("Italian", "Capitolo {}: "),
    "nl": ("Dutch", "Hoofdstuk {}: "),
    "pt": ("Portuguese", "Capítulo {}: "),
}
_TAG = re.compile(r"([a-z]{2})((?:-[a-z0-9]{2,8}){0,2})", re.IGNORECASE)
HAN = r"\u3400-\u9fff\U00020000-\U0003134f"  # for a character class
_HAN = re.compile(rf"[{HAN}]")
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]+")
_OTHER_LETTER = re.compile(rf"[^\W\d_A-Za-zÀ-ɏ{HAN}]")
_WORD = re.compile(r"\w[^\s—–]*")
_COMMON = {  # words that are frequent in one of these languages, and rare in the others
    code: frozenset(words.split())
    for code, words in {
        "en": "the and to with that his her she it for from who they their at by on not but you when must of",
        "de": "der das und ein eine einen einem ist mit von zu sich nicht seine ihre auf im",
        "es": "el los las y un una del su sus con por que pero es al",
        "fr": "le les et un une des du est dans qui que sa ses pour avec au sur",
        "it": "il gli che un una di della è con per nel nella suo sua e",
        "nl": "het een van en zijn haar dat met op voor wordt niet",
        "pt": "um uma os da dos das com que seu sua não em para e",
    }.items()
}


@dataclass(frozen=True)
class Language:
    tag: str

    @classmethod
    def named(cls, tag: str) -> "Language":
        match = _TAG.fullmatch(tag.strip().replace("_", "-"))
        if not match or match[1].lower() not in _NAMES:
            raise BadInput(f"novelq can't write in the language {tag!r}. Choose from: {', '.join(_NAMES)}.")
        return cls(match[1].lower() + match[2].upper())

    @classmethod
    def of_premise(cls, premise: str) -> "Language":
        han, words, other = _scripts(premise)
        if han >= len(words) and han > 4 * other:
            return cls("zh")
        scores = {code: _count_common(words, code) for code in _COMMON}
        likeliest = [code for code, score in scores.items() if score == max(scores.values())]
        if len(words) > han + other and ("en" in likeliest or max(scores.values()) < 2):
            return cls("en")
        if len(words) > han + other and len(likeliest) == 1:
            return cls(likeliest[0])
        raise BadInput(
            f"Can't tell the book's language from the premise. Name it with --language ({', '.join(_NAMES)})."
        )

    @property
    def code(self) -> str:
        return self.tag[:2]

    @property
    def name(self) -> str:
        return _NAMES[self.code][0]

    @property
    def unit(self) -> str:
        return "characters" if self.code == "zh" else "words"

    def heading(self, chapter: int, title: str) -> str:
        return (_NAMES[self.code][1].format(chapter) + title).rstrip(": ")

    def length(self, text: str) -> int:
        """Chinese is counted as its publishers do: every character but spaces."""
        return len("".join(text.split())) if self.code == "zh" else _count_words(text)

    def tokens(self, length: int) -> int:
        """About how many tokens a text of this length takes."""
        return length if self.code == "zh" else length * 4 // 3

    def fits(self, text: str) -> bool:
        """Whether the text is in this language. Names and a few foreign lines don't count against it."""
        han, words, other = _scripts(text)
        if self.code == "zh":
            return han >= 2 * (len(words) + 2 * other)
        if len(words) < 2 * (han + other):
            return False
        return self.code != "en" or len(words) < 80 or _count_common(words, "en") > 0.04 * len(words)


@lru_cache(maxsize=16)
def _count_words(text: str) -> int:
    return len(_WORD.findall(text))


def _scripts(text: str) -> tuple[int, list[str], int]:
    """The count of Han characters, the words in Latin letters, and the count of all other letters."""
    if text.isascii():
        return 0, _LATIN_WORD.findall(text), 0
    return len(_HAN.findall(text)), _LATIN_WORD.findall(text), len(_OTHER_LETTER.findall(text))


def _count_common(words: list[str], code: str) -> int:
    return sum(map(_COMMON[code].__contains__, map(str.lower, words)))
