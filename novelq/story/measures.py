"""Measuring, cutting and searching text."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable

_SENTENCE = re.compile(r"[^.!?。！？\n]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])(?=\w)")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ELLIPSIS = re.compile(r"…+|\.{3,}")
_NOT_PROSE = re.compile(r"""^\s*(?:#|[*•] |\d+[.)] |[{}]|"\w+":|<\/?\w+>).*""", re.MULTILINE)


def tokens(text: str) -> int:
    """An estimate that needs no tokeniser: four ASCII characters to a token, and a token for any other."""
    plain = len(text.encode("ascii", "ignore"))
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
    sentences = _SENTENCE_END.split(text)
    last = within(reversed(sentences), budget // 2)[::-1]
    return " ".join([*(within(sentences, budget // 2) or [clip(text, budget // 2)]), "…", *last])


def opening(text: str, budget: int) -> str:
    """The first whole paragraphs that fit in the budget of tokens. If they are too little, whatever fits."""
    whole = "\n\n".join(within(text.split("\n\n"), budget))
    return whole if tokens(whole) * 2 >= budget else clip(text, budget)


def ending(text: str, budget: int) -> str:
    """The last whole paragraphs that fit in the budget of tokens. If they are too little, whatever fits."""
    return opening(text[::-1], budget)[::-1]


def letters(text: str) -> str:
    """The text without case, spaces or punctuation, which models don't copy faithfully."""
    return _NOT_LETTERS.sub("", text).casefold()


def quotes(text: str, quote: str) -> bool:
    """Whether the quote is really in the text. An ellipsis in it may stand for anything."""
    pieces = [piece for part in _ELLIPSIS.split(quote) if (piece := letters(part))]
    whole = letters(text)
    return bool(pieces) and all(piece in whole for piece in pieces)


def is_jammed(text: str) -> bool:
    """Whether the text ends in one short run said over and over. Prose and JSON compress far less than this."""
    tail = text[-2000:].encode()
    return len(tail) >= 600 and len(zlib.compress(tail)) < len(tail) * 0.09


def is_looping(prose: str) -> bool:
    """Whether the prose is jammed, or a quarter of it repeats its own sentences. A refrain is far less."""
    sentences = Counter(letters(sentence) for sentence in _SENTENCE.findall(prose))
    total = sum(len(sentence) * count for sentence, count in sentences.items())
    repeated = sum(len(sentence) * (count - 1) for sentence, count in sentences.items() if tokens(sentence) >= 5)
    return is_jammed(prose) or repeated * 4 > total


def is_prose(text: str) -> bool:
    """Whether most of the text is something other than headings, lists and data."""
    return sum(map(len, _NOT_PROSE.findall(text))) * 2 < len(text)


def is_spaced(text: str) -> bool:
    """Whether blank lines are what mostly sets its paragraphs apart."""
    return text.count("\n") <= 3 * text.count("\n\n")
