"""Learning a voice from sample prose. It is one call, which belongs to no book."""

from collections.abc import Callable, Sequence
from statistics import mean

from novelq.errors import BadInput, Miss, NeedsAuthor
from novelq.flow.guard import MOST_MISSES
from novelq.llm.calls import Answer, Brief
from novelq.settings import Choice
from novelq.steps import templates
from novelq.steps.schema import schema_of, sketch_of
from novelq.steps.step import said
from novelq.story.language import Language
from novelq.story.measures import opening, terms, tokens
from novelq.story.replies import read_value
from novelq.story.steering import Voice
from novelq.story.style import Style
from novelq.story.usage import Usage
from novelq.story.values import digest

_LEAST, _MOST = 300, 16_000  # tokens of the samples
_PASSAGE = 2000  # tokens
_COPIED = 8  # words in a row, or twice as many characters


def stamp_of(samples: Sequence[str]) -> str:
    return f"<!-- Learned from samples {digest(' '.join(' '.join(samples).split()))[-12:]}. Change it as you like. -->"


def learn(samples: Sequence[str], choice: Choice, ask: Callable[[Brief], Answer]) -> tuple[str, Usage]:
    """The profile, in Markdown, and what it cost."""
    passages = _passages("\n\n".join(samples))
    language, usage, misses = Language.of_premise(" ".join(passages)), Usage(), list[str]()
    while len(misses) < MOST_MISSES:
        material = {"samples": passages, "language": language, "shape": sketch_of(Voice), "order": {}, "misses": misses}
        system, user = templates.fill("voice", material, {})
        answer = ask(
            Brief(
                label="global/voice",
                key=digest(user)[-32:],
                choice=choice,
                system=system,
                user=user,
                cached=False,
                output_schema=schema_of(Voice),
                longest=4000,
            )
        )
        usage = usage.plus(answer.usage or Usage())
        if answer.outcome not in ("answered", "missed", "cut"):
            raise NeedsAuthor(f"Can't learn the voice: {answer.reason}.")
        try:
            voice = read_value(answer.text, Voice)
            if _runs(said(voice), language) & _runs(" ".join(passages), language):
                raise Miss("it quoted the samples")
        except Miss as miss:
            misses.append(str(miss))
        else:
            return "\n".join([stamp_of(samples), *_lines(voice, passages, language), ""]), usage
    raise NeedsAuthor(f"Can't learn the voice: {'; then '.join(dict.fromkeys(misses))}.")


def _passages(text: str) -> list[str]:
    """From all through it, if there is more than one call needs."""
    if (size := tokens(text)) < _LEAST:
        raise BadInput("The samples are too short to learn a voice from. Give a few pages at least.")
    if size <= _MOST:
        return [text]
    starts = range(0, len(text), len(text) * _PASSAGE // _MOST + 1)
    return [
        opening(text[at : at + 6 * _PASSAGE].partition("\n\n")[2] or text[at : at + 4 * _PASSAGE], _PASSAGE)
        for at in starts
    ]


def _runs(text: str, language: Language) -> set[tuple[str, ...]]:
    words, size = terms(text), _COPIED * (1 + (language.code == "zh"))
    return {tuple(words[at : at + size]) for at in range(len(words) - size + 1)}


def _lines(voice: Voice, passages: Sequence[str], language: Language) -> list[str]:
    styles = [Style.of(passage, language) for passage in passages]
    sentence, paragraph = mean(one.sentence for one in styles), mean(one.paragraph for one in styles)
    return [
        *(f"- {name.capitalize()}: {value}" for name, value in voice if isinstance(value, str)),
        *(f"- Never: {habit}" for habit in voice.never),
        f"- Measured: a sentence has {sentence:.0f} {language.unit} on average, and a paragraph {paragraph:.0f}.",
    ]
