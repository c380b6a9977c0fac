"""The languages that a book can be written in, and how each is recognised and counted."""

import re
from dataclasses import dataclass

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
_HAN = re.compile(r"[\u3400-\u9fff\U00020000-\U0003134f]")
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]+")
_OTHER_LETTER = re.compile(r"[^\W\d_A-Za-zÀ-ɏ\u3400-\u9fff\U00020000-\U0003134f]")
_WORD = re.compile(r"\w[^\s—–]*")
# Frequent in any English, and not words of the other languages above.
_ENGLISH = frozenset(
    re.findall(r"\w+", "the and to with that his her she it for from who they their at by on not but you when must of")
)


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
        if len(words) > han + other and (len(words) < 12 or _english_share(words) > 0.03):
            return cls("en")
        raise BadInput(
            f"The premise doesn't read as English or Chinese. Name the book's language with --language "
            f"({', '.join(_NAMES)})."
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
        return len("".join(text.split())) if self.code == "zh" else len(_WORD.findall(text))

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
        return self.code != "en" or len(words) < 80 or _english_share(words) > 0.04


def _scripts(text: str) -> tuple[int, list[str], int]:
    """The count of Han characters, the words in Latin letters, and the count of all other letters."""
    return len(_HAN.findall(text)), _LATIN_WORD.findall(text), len(_OTHER_LETTER.findall(text))


def _english_share(words: list[str]) -> float:
    return sum(word.lower() in _ENGLISH for word in words) / len(words)
