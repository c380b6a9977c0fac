"""The measures of one chapter's prose."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from novelq.story.language import Language
from novelq.story.stock_phrases import CONTRASTS, EMPTY_WORDS, ENDINGS, OPENINGS, stock_uses
from novelq.story.values import one_line

_BREAK = re.compile(r"[^\w ](?<!\w['-](?=\w))")
_PUNCTUATION = re.compile(r"[^\w \n]")
_SENTENCE = re.compile(r"\w(?:[^.!?。！？\n]+|(?:(?<=Mr|Ms|Dr|St)|(?<=Mrs))\.)*")
_NEGATION = re.compile(r"n(?:ot|'t) ")
_DENIER = re.compile(r"\b(?:(?:it|he|she|they|this|that)[ '])?(?:is|was|are|were|s|re) ?$")
_NAME = re.compile(r"((?:[A-ZÀ-Þ][\w-]* ){1,3})(?!and |of )[a-zà-ÿ]")
_QUOTE_MARKS = "\"'“”‘’「」『』«»„"


@dataclass(frozen=True)
class Edge:
    """How a chapter opens or ends."""

    quote: str
    words: str
    kinds: tuple[str, ...]


@dataclass(frozen=True)
class Style:
    length: int
    paragraph: float
    sentence: float
    stock: Counter[str]
    stock_quotes: Mapping[str, str]
    """Each stock phrase as this chapter first words it."""
    contrasts: list[str]
    opening: Edge
    ending: Edge
    subject: str
    """The first words, if they stand where a name would."""
    sentences: Mapping[str, str]
    """Those long enough not to recur by chance, by their words alone."""
    runs: tuple[str, ...]
    """The short runs of words from which a repeated phrase is grown."""
    clauses: str
    """The words, with a bar for all punctuation."""
    folded: str
    """The same in lower case, place for place."""

    @classmethod
    def of(cls, text: str, language: Language) -> "Style":
        chinese = language.code == "zh"
        paragraphs = [line.strip() for line in text.splitlines() if _SENTENCE.search(line) and line[0] != "#"]
        text = "\n".join(paragraphs)
        sentences, clauses = _SENTENCE.findall(text), _clauses(text, chinese)
        folded = fold(clauses)
        words = [] if chinese else folded.split()
        stock = stock_uses(clauses, folded, folded if chinese else set(words), language.code)
        length = language.length(text)
        first, last = (paragraphs[0], paragraphs[-1]) if paragraphs else ("", "")
        return cls(
            length=length,
            paragraph=length / max(len(paragraphs), 1),
            sentence=length / max(len(sentences), 1),
            stock=Counter(name for name, _ in stock),
            stock_quotes=dict(reversed(stock)),
            contrasts=_contrasts(text, language),
            opening=_opening(first, language),
            ending=_ending(last, language),
            subject=_subject(first, chinese),
            sentences=_long(sentences, chinese),
            runs=_character_runs(folded) if chinese else _word_runs(words, language),
            clauses=clauses,
            folded=folded,
        )

    def says(self, phrase: str) -> bool:
        """Whether the chapter has these words, whatever their case and punctuation."""
        spaced = self.folded.startswith(" ")
        bar = "| " if spaced else "|"
        return fold(_clauses(phrase, not spaced)).replace(bar, "") in self.folded.replace(bar, "")


def grown(run: str, styles: Mapping[int, Style], least: float) -> tuple[str, list[int]]:
    """The longest phrase around a run that most of its chapters share, and those chapters."""
    step = "[^ |]+ " if run.startswith(" ") else "[^|]"
    places = {number: at for number, style in styles.items() if (at := style.folded.find(run)) >= 0}
    least, after, before = max(least, 0.7 * len(places)), {}, {}
    for number, at in places.items():
        after[number] = re.findall(step, styles[number].folded[at + len(run) : at + 100].partition("|")[0])
        before[number] = re.findall(step, styles[number].folded[max(at - 80, 0) : at][::-1].partition("|")[0])
    right, numbers = _shared(after, least)
    left, numbers = _shared({number: before[number] for number in numbers}, least)
    at = places[numbers[-1]]
    return styles[numbers[-1]].clauses[at - left : at + len(run) + right].strip(), numbers


def _shared(rows: dict[int, list[str]], least: float) -> tuple[int, list[int]]:
    """How many characters enough of the rows start with, and which rows."""
    size = 0
    for place in count():
        heads = Counter(row[place] for row in rows.values() if place < len(row)).most_common(1)
        if not heads or heads[0][1] < least:
            break
        rows = {number: row for number, row in rows.items() if row[place : place + 1] == [heads[0][0]]}
        size += len(heads[0][0])
    return size, list(rows)


def fold(text: str) -> str:
    # İ is the one letter that grows when it is lowered.
    return text.replace("İ", "I").lower()


def excerpt(text: str, size: int = 80) -> str:
    text = one_line(text[: size * 2]).strip(_QUOTE_MARKS)
    return text if len(text) <= size else text[:size].rsplit(" ", 1)[0] + "…"


def _clauses(text: str, chinese: bool) -> str:
    if chinese:
        return "|" + _BREAK.sub("|", text).replace(" ", "") + "|"
    return " " + " ".join(_BREAK.sub(" | ", text.replace("’", "'")).split()) + " "


def _contrasts(text: str, language: Language) -> list[str]:
    if language.code != "en":
        return CONTRASTS["zh"].findall(text) if language.code == "zh" else []
    plain = fold(text).replace("’", "'")
    found, reached = [], 0
    for negation in _NEGATION.finditer(plain):
        if negation.start() >= reached and (match := CONTRASTS["en"].match(plain, negation.start())):
            start, reached = match.span()
            subject = _DENIER.search(plain, max(start - 12, 0), start)
            found.append(one_line(text[subject.start() if subject else start : reached]))
    return found


def _long(sentences: list[str], chinese: bool) -> dict[str, str]:
    long = [line for line in sentences if (len(line) >= 10 if chinese else line.count(" ") >= 5)]
    return dict(zip(_PUNCTUATION.sub("", fold("\n".join(long))).split("\n"), long, strict=False))


def _word_runs(words: list[str], language: Language) -> tuple[str, ...]:
    """From each word with content, the shortest run of three or more that ends in another, within a clause."""
    empty = EMPTY_WORDS if language.code == "en" else {word for word in words if len(word) <= 4} - {"|"}
    full = [place for place, word in enumerate(words) if word not in empty] + [len(words)]
    runs = (
        " ".join(words[first : (second if second > first + 1 else third) + 1])
        for first, second, third in zip(full, full[1:], full[2:], strict=False)
        if words[first] != "|" != words[second]
    )
    return tuple({f" {run} ": None for run in runs if run and "|" not in run})


def _character_runs(folded: str) -> tuple[str, ...]:
    """Each five characters of a clause, and each clause of four. Shorter runs are mostly just words."""
    clauses = [clause for clause in folded.split("|") if len(clause) >= 4]
    return tuple({clause[at : at + 5]: None for clause in clauses for at in range(max(len(clause) - 4, 1))})


def _opening(paragraph: str, language: Language) -> Edge:
    sentence = next(iter(_SENTENCE.findall(paragraph[:400])), "")
    lead = sentence[: 16 if language.code == "zh" else 60].replace("’", "'")
    kinds = [kind for kind, pattern in OPENINGS.get(language.code, {}).items() if pattern.search(lead)]
    if paragraph.startswith((*_QUOTE_MARKS, "—")):
        kinds = ["with a line of dialogue"]
    return _edge(sentence, kinds, language)


def _ending(paragraph: str, language: Language) -> Edge:
    tail = paragraph[-(60 if language.code == "zh" else 200) :].replace("’", "'")
    sentences = _SENTENCE.findall(paragraph)
    kinds = [kind for kind, pattern in ENDINGS.get(language.code, {}).items() if pattern.search(tail)]
    if paragraph.rstrip(_QUOTE_MARKS + "*_ ").endswith(("?", "？")):
        kinds.append("with a question")
    elif paragraph.startswith((*_QUOTE_MARKS, "—")) or paragraph.endswith(tuple(_QUOTE_MARKS)):
        kinds.append("with a line of dialogue")
    elif 0 < language.length(paragraph) <= (20 if language.code == "zh" else 12):
        kinds.append("with a short line set on its own")
    return _edge(sentences[-1] if sentences else "", kinds, language)


def _edge(sentence: str, kinds: list[str], language: Language) -> Edge:
    if language.code == "zh":
        return Edge(excerpt(sentence, 20), sentence[:2], tuple(kinds))
    return Edge(excerpt(sentence, 50), " ".join(sentence[:80].split()[:2]).rstrip(",;:"), tuple(kinds))


def _subject(paragraph: str, chinese: bool) -> str:
    if chinese:
        return paragraph[:3] if paragraph[:1].isalpha() else ""
    match = _NAME.match(paragraph)
    return match[1].strip() if match and match[1].split()[0].lower() not in EMPTY_WORDS else ""
