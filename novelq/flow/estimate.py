"""What a book will roughly cost and take, before any of it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from novelq.llm.prices import priced
from novelq.store.records import Run
from novelq.story.language import Language
from novelq.story.shape import Role
from novelq.story.usage import Usage

_TOKENS_A_SECOND = 60
_THINKING = 600  # tokens a call; it varies widely with the model and the effort


@dataclass(frozen=True)
class Estimate:
    usage: Usage
    seconds: float


def estimate(chapters: int, words: int, language: Language, run: Run) -> Estimate:
    prose = language.tokens(words)
    # Who is called, how often for each chapter, and the tokens in, of those from the cache, and out.
    budget = run.brief_tokens
    calls: list[tuple[Role, float, int, int, int]] = [
        ("architect", 1 / chapters, 2000, 0, 4000),  # foundation and volume plan
        ("architect", 1 / 12, 10_000, 3000, 5000),  # outline
        ("architect", 1, 7500, 4500, 700),  # plan
        ("writer", 1, budget * 5 // 6, budget * 2 // 5, prose),  # draft
        ("writer", run.polish, 5000 + prose, 3000, prose // 3),
        ("editor", 1, 3500 + prose, 1300, 1400),  # facts
        ("editor", 1.3, budget * 2 // 3 + prose, budget // 3, 300),  # check
        ("writer", 0.25, budget * 2 // 3 + prose, budget // 5, 700),  # revise
        ("editor", 1 / 12, 5000 + 12 * prose, 2500, 1200),  # review
        ("editor", 1 / 12, 7000, 0, 800),  # summaries
    ]
    total = Usage()
    for role, rate, read, cached, written in calls:
        one = Usage(calls=1, input_tokens=read, cache_read_tokens=cached, output_tokens=written + _THINKING)
        total = total.plus(priced(one, run.models[role].model), times=ceil(rate * chapters))
    seconds = [rate * (1 + (written + _THINKING) / _TOKENS_A_SECOND) for _, rate, *_, written in calls]
    rounds = 1 + ceil((chapters - 1) / run.window)
    return Estimate(total, seconds[0] * chapters + max(sum(seconds[1:]) * rounds, seconds[1] * chapters))


def estimate_reading(lengths: Sequence[int], language: Language, run: Run) -> Usage:
    """The facts of a manuscript's chapters, with their share of its summaries and foundation."""
    read, written = (
        language.tokens(sum(lengths)) + 4200 * len(lengths) + 25_000,
        (1500 + _THINKING) * len(lengths) + 4000,
    )
    return priced(Usage(calls=len(lengths), input_tokens=read, output_tokens=written), run.models["editor"].model)
