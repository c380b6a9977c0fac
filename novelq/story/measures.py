"""Measuring, cutting and searching text."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from sys import intern

from novelq.story.language import HAN

SENTENCE = re.compile(r"[^.!?。！？\n]*(?:[.!?。！？]+[\"'’”」』*]*|$)\s*", re.MULTILINE)
_TERM = re.compile(rf"(?=([{HAN}]{{2}}))|([^\W_{HAN}]+)")
_HAN = re.compile(rf"[{HAN}]")
_STEM = re.compile(r"(?<=\w{3})(?:ing|ed|e?s|e|ly)$")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])(?=\w)")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_ASCII_WORDS = bytes.maketrans(_ASCII_NOT_LETTERS, b" " * len(_ASCII_NOT_LETTERS)).lower()
_GOES_ON = re.compile(rf"\W*(?:(?:[a-z]+ ){{0,4}}(?:he|she|it|they|his|her|its|their)\b|[{HAN}]{{0,4}}[他她它])", re.I)
_SLIGHT, _PASSAGE = 8, 70  # tokens
_ELLIPSIS = re.compile(r"…+|\.{3,}")
_NOT_PROSE = re.compile(r"""^\s*(?:#|[*•] |\d+[.)] |[{}]|"\w+":|<\/?\w+>).*""", re.MULTILINE)


def tokens(text: str) -> int:
    """An estimate that needs no tokeniser: four ASCII characters to a token, and a token for any other."""
    plain = len(text) if text.isascii() else len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain


def within(lines: Iterable[str], budget: int) -> list[str]:
    """As many of the first lines as fit in the budget of tokens."""
    kept = []
    for line in lines:
        budget -= tokens(line) + 1
        if budget < 0:
            break
        kept.append(line)
    return kept


def clip(text: str, budget: int) -> str:
    """The start of the text, cut to the budget of tokens."""
    while (size := tokens(text)) > budget:
        text = text[: len(text) * budget // size]
    return text


def abridge(text: str, budget: int) -> str:
    """The text within the budget of tokens. What is dropped is the middle, since the end says how things stand."""
    if tokens(text) <= budget:
        return text
    parts = _SENTENCE_END.split(text)
    last = within(reversed(parts), budget // 2)[::-1]
    return " ".join([*(within(parts, budget // 2) or [clip(text, budget // 2)]), "…", *last])


def opening(text: str, budget: int) -> str:
    """The first whole paragraphs that fit in the budget of tokens. If they are too little, whatever fits."""
    whole = "\n\n".join(within(text.split("\n\n"), budget))
    return whole if tokens(whole) * 2 >= budget else clip(text, budget)


def ending(text: str, budget: int) -> str:
    """The last whole paragraphs that fit in the budget of tokens. If they are too little, whatever fits."""
    return opening(text[::-1], budget)[::-1]


def letters(text: str) -> str:
    """The text without case, spaces or punctuation, which models don't copy faithfully."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_NOT_LETTERS).decode().lower()
    return _NOT_LETTERS.sub("", text).casefold()


def sentences(text: str) -> list[str]:
    return [sentence for found in SENTENCE.findall(text) if (sentence := found.strip())]


def cuts(text: str) -> list[int]:
    """Where to cut the text into passages: a sentence, with those that seem to go on about it. Both ends are given."""
    found = [0]
    for start in (sentence.start() for sentence in SENTENCE.finditer(text)):
        size = tokens(text[found[-1] : start])
        goes_on = size < _SLIGHT or (text[start - 1] != "\n" and _GOES_ON.match(text, start))
        if start < len(text) and (size >= _PASSAGE or not goes_on):
            found.append(start)
    return [*found, len(text)]


def terms(text: str) -> list[str]:
    """Its words. Chinese has no spaces, and every pair of characters serves as one."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return [pair or word for pair, word in _TERM.findall(text.casefold())]


def stems(text: str) -> set[str]:
    """Its words without their endings, roughly, for telling whether two texts are about one thing."""
    return set(chain.from_iterable(map(stems_of, terms(text))))


def is_han(term: str) -> bool:
    return not term.isascii() and bool(_HAN.match(term))


@lru_cache(maxsize=50_000)
def stems_of(term: str) -> tuple[str, ...]:
    if is_han(term):
        return (term, *term)  # one character is often a word
    return (intern(_STEM.sub("", term)),) if len(term) > 2 or not term.isascii() else ()


def passage_pattern(passage: str) -> str:
    """Matches the passage with any spacing and either kind of quotation mark, which nobody copies faithfully."""
    pattern = r"\s+".join(map(re.escape, passage.split()))
    for marks in ("'‘’", '"“”'):
        pattern = re.sub(f"[{marks}]", f"[{marks}]", pattern)
    return pattern


def quotes(text: str, quote: str) -> bool:
    """Whether the quote is really in the text. An ellipsis in it may stand for anything."""
    parts = list(filter(None, map(letters, _ELLIPSIS.split(quote))))
    whole = letters(text)
    return bool(parts) and all(part in whole for part in parts)


def is_jammed(text: str) -> bool:
    """Whether the text ends in one short run said over and over. Prose and JSON compress far less than this."""
    tail = text[-2000:].encode()
    return len(tail) >= 600 and len(zlib.compress(tail)) < len(tail) * 0.09


def is_looping(prose: str) -> bool:
    """Whether the prose is jammed, or a quarter of it repeats its own sentences. A refrain is far less."""
    said = Counter(map(letters, sentences(prose)))
    total = sum(len(sentence) * count for sentence, count in said.items())
    repeated = sum(len(sentence) * (count - 1) for sentence, count in said.items() if tokens(sentence) >= 5)
    return is_jammed(prose) or repeated * 4 > total


def is_prose(text: str) -> bool:
    """Whether most of the text is something other than headings, lists and data."""
    return sum(map(len, _NOT_PROSE.findall(text))) * 2 < len(text)


def is_spaced(text: str) -> bool:
    """Whether blank lines are what mostly sets its paragraphs apart."""
    return text.count("\n") <= 3 * text.count("\n\n")
