"""The habits that a book's prose is falling into. A weight is a measure over its limit, so 1 is worth telling."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from statistics import mean
from typing import Literal

from novelq.story.language import Language
from novelq.story.measures import letters
from novelq.story.stock_phrases import EMPTY_CHARACTERS, TITLE_PATTERNS
from novelq.story.style import Edge, Style, excerpt, grown
from novelq.story.values import Value, quoted

Kind = Literal["stock", "contrast", "phrase", "sentence", "openings", "endings", "titles", "paragraphs"]
Styles = Mapping[int, Style]
_PER_KIND = 3
_CANDIDATES = 40
_RECENT = 8
_TITLES = 10
_NAMED = "with a name and what its owner does"
_SHARES = {"with a line of dialogue": 0.75, _NAMED: 0.75}  # Good books do these often.


class Tic(Value):
    kind: Kind
    evidence: str
    advice: str
    chapters: list[int]
    weight: float
    quote: str = ""
    """The repeated phrase or sentence, in full."""


def tics(styles: Styles, language: Language, is_name: Callable[[str], bool]) -> list[Tic]:
    """The habits of a sample of chapters, worst first."""
    sentences = _worst(_sentences(styles, language))
    named = {number for number, style in styles.items() if style.subject and is_name(style.subject)}
    found = [
        _worst(_stock(styles, language)),
        _worst(_contrasts(styles, language)),
        _worst(_phrases(styles, language, is_name, [tic.quote for tic in sentences])),
        sentences,
        _worst(_edges("openings", {number: style.opening for number, style in styles.items()}, named)),
        _worst(_edges("endings", {number: style.ending for number, style in styles.items()}, set())),
        _worst(_drift(styles, language)),
    ]
    return sorted(chain(*found), key=lambda tic: -tic.weight)


def own_tics(style: Style, known: Sequence[Tic]) -> list[str]:
    """What a line editor should look at in one new chapter."""
    again = [excerpt(tic.quote, 160) for tic in known if tic.quote and style.says(tic.quote)]
    lists = {
        "Stock phrases": [style.stock_quotes[name] for name, _ in style.stock.most_common()],
        "Contrasts that deny one thing to assert another": style.contrasts,
        "Wording that earlier chapters have worn out": again,
    }
    return [f"{label}: {_list(quotes, 12)}" for label, quotes in lists.items() if quotes]


def title_tics(titles: Mapping[int, str], language: Language) -> list[Tic]:
    """The habits of the latest titles, worst first."""
    keys = {number: key for number in sorted(titles) if (key := letters(titles[number]))}
    recent = list(keys)[-_TITLES:]
    alike, found = defaultdict(list), []
    for number in recent:
        title = titles[number].strip()
        first = keys[number][0] if language.code == "zh" else title.split()[0].capitalize()
        alike[f"start with {quoted(first)}"].append(number)
        for habit, pattern in TITLE_PATTERNS.get(language.code, {}).items():
            if re.fullmatch(pattern, title[:200], re.IGNORECASE):
                alike[habit].append(number)
    for habit, numbers in alike.items():
        evidence = f"{len(numbers)} of the last {len(recent)} titles {habit}: {_list(titles[n] for n in numbers)}"
        advice = f"Give the chapter a title of another shape: too many {habit}."
        limit = 7 if habit in ("start with “The”", "have four characters") else 5
        found.append(_tic("titles", evidence, advice, numbers, len(numbers) / limit))
    for key, title in {keys[number]: _list([titles[number]]) for number in recent}.items():
        numbers = [number for number, other in keys.items() if other == key]
        evidence, advice = f"{title} is the title of {len(numbers)} chapters", f"Do not use the title {title} again."
        found.append(_tic("titles", evidence, advice, numbers, min(len(numbers) * 0.75, 3)))
    return _worst(found)


def _tic(kind: Kind, evidence: str, advice: str, chapters: Iterable[int], weight: float, quote: str = "") -> Tic:
    return Tic(kind=kind, evidence=evidence, advice=advice, chapters=list(chapters), weight=weight, quote=quote)


def _worst(found: Iterable[Tic]) -> list[Tic]:
    return sorted((tic for tic in found if tic.weight >= 1), key=lambda tic: -tic.weight)[:_PER_KIND]


def _list(quotes: Iterable[str], most: int = 3) -> str:
    return ", ".join(quoted(excerpt(quote, 170)) for quote in list(dict.fromkeys(quotes))[:most])


def _rate(counts: Mapping[int, int], styles: Styles, language: Language, limit: float) -> tuple[str, float]:
    """The rate and its weight, in the whole sample or its latest chapters, whichever is worse."""
    rates = []
    for numbers in (list(styles), list(styles)[-_RECENT:]):
        count, length = sum(counts[n] for n in numbers), max(sum(styles[n].length for n in numbers), 1)
        said = f"{count} in {len(numbers)} chapters, {count * 1000 / length:.1f} per 1,000 {language.unit}"
        # A thousand characters say less than a thousand words. And three uses are no habit, however short the text.
        rates.append((said, count / max(limit * language.tokens(length) / 1333, 4)))
    return max(rates, key=lambda rate: rate[1])


def _stock(styles: Styles, language: Language) -> Iterator[Tic]:
    uses = Counter(chain.from_iterable(style.stock.elements() for style in styles.values()))
    wording = {name: quote for style in styles.values() for name, quote in style.stock_quotes.items()}
    commonest = [wording[name] for name, _ in uses.most_common(6)]
    counts = {number: style.stock.total() for number, style in styles.items()}
    rate, weight = _rate(counts, styles, language, limit=1)
    advice = f"Write what only this person would do or notice, in place of stock phrases such as {_list(commonest, 6)}."
    yield _tic("stock", f"Stock phrases, {rate}: {_list(commonest)}", advice, filter(counts.get, counts), weight)
    for name, count in uses.most_common(_PER_KIND):
        numbers, quote = [number for number, style in styles.items() if name in style.stock], quoted(wording[name])
        evidence = f"The stock phrase {quote} comes {count} times, in {len(numbers)} of {len(styles)} chapters"
        advice = f"Do not write {quote} or any variant of it."
        yield _tic("stock", evidence, advice, numbers, len(numbers) / max(3, 0.3 * len(styles)))


def _contrasts(styles: Styles, language: Language) -> Iterator[Tic]:
    counts = {number: len(style.contrasts) for number, style in styles.items()}
    quotes = [quote for style in styles.values() for quote in style.contrasts][::-1]
    rate, weight = _rate(counts, styles, language, limit=1)
    advice = f"Say what a thing is without first saying what it is not, as in {_list(quotes, 1)}."
    evidence = f"Not-this-but-that contrasts, {rate}: {_list(quotes, 2)}"
    yield _tic("contrast", evidence, advice, filter(counts.get, counts), weight)


def _phrases(styles: Styles, language: Language, is_name: Callable[[str], bool], told: list[str]) -> Iterator[Tic]:
    limit = max(4, 0.4 * len(styles))
    counts = Counter(chain.from_iterable(style.runs for style in styles.values()))
    common = [run for run, count in counts.items() if count >= limit and len(set(run) - EMPTY_CHARACTERS) >= 3]
    seen = letters(" ".join([*told, *(quote for style in styles.values() for quote in style.stock_quotes.values())]))
    tried = found = 0
    for run in sorted(common, key=lambda run: -counts[run])[: 10 * _CANDIDATES]:
        if letters(run) in seen:
            continue
        phrase, numbers = grown(run, styles, limit)
        seen, tried = f"{seen} {letters(phrase)}", tried + 1
        if not is_name(phrase) and not any(quote in phrase for quote in styles[numbers[0]].stock_quotes.values()):
            evidence = f"{_list([phrase])} comes in {len(numbers)} of {len(styles)} chapters"
            advice = f"Do not use the wording {_list([phrase])} again, or a near copy of it."
            yield _tic("phrase", evidence, advice, numbers, len(numbers) / limit, phrase)
            found += 1
        if found == _PER_KIND or tried == _CANDIDATES:
            return


def _sentences(styles: Styles, language: Language) -> Iterator[Tic]:
    counts = Counter(chain.from_iterable(style.sentences.keys() for style in styles.values()))
    for key, count in counts.most_common(10):
        numbers = [number for number, style in styles.items() if key in style.sentences]
        sentence = styles[numbers[0]].sentences[key]
        evidence = f"The sentence {_list([sentence])} comes in {count} of {len(styles)} chapters"
        advice = f"Do not write the sentence {_list([sentence])} again."
        limit = 2 if language.tokens(language.length(sentence)) >= 20 else 3
        yield _tic("sentence", evidence, advice, numbers, min(count / limit, 3), sentence)


def _edges(kind: Kind, edges: Mapping[int, Edge], named: set[int]) -> Iterator[Tic]:
    verb, start = ("open", "with") if kind == "openings" else ("end", "with a sentence that starts")
    alike, recent = defaultdict(list), list(edges)[-_RECENT:]
    for number, edge in edges.items():
        words = [f"{start} {quoted(edge.words)}"] if edge.words else []
        for habit in (*edge.kinds, *words, *[_NAMED] * (number in named)):
            alike[habit].append(number)
    for habit, numbers in alike.items():
        share, lately = _SHARES.get(habit, 0.4 if "“" in habit else 0.5), sum(number in recent for number in numbers)
        weight = max(len(numbers) / max(4, share * len(edges)), lately / max(4, share * _RECENT))
        quotes = _list(edges[number].quote for number in reversed(numbers))
        evidence = f"{len(numbers)} of {len(edges)} chapters {verb} {habit}: {quotes}"
        yield _tic(kind, evidence, f"Do not {verb} the chapter {habit}: too many already do.", numbers, weight)


def _drift(styles: Styles, language: Language) -> Iterator[Tic]:
    means = {number: style.paragraph for number, style in styles.items() if style.length}
    if len(means) < 6:
        return
    early, late = list(means)[:3], list(means)[-max(3, len(means) // 3) :]
    before, now = [means[number] for number in early], [means[number] for number in late]
    was, are = mean(before), mean(now)
    # Chapters of talk and chapters of telling differ widely, so only a change that they all share is a drift.
    if max(now) < min(before) or min(now) > max(before):
        change, cure = ("shrunk", "Join short ones up") if are < was else ("swollen", "Break long ones up")
        evidence = f"Paragraphs have {change} from {was:.0f} {language.unit} in the earliest chapters to {are:.0f}"
        advice = f"Write paragraphs of about {was:.0f} {language.unit} on average, varied in length. {cure}."
        yield _tic("paragraphs", evidence, advice, late, max(was / are, are / was) / 1.5)
