"""How a call to a model ended, and what it used."""

from collections.abc import Iterable
from typing import Literal

from novelq.story.values import Value

Outcome = Literal[
    "answered",
    "cut",  # it reached the limit of tokens
    "missed",  # the answer can't be used
    "refused",  # asking again would not help
    "oversize",  # the brief is more than the model takes
    "waiting",  # the provider is busy or failing
    "unreachable",
    "halted",  # no call can succeed until the author acts: a bad key, an unknown model, no credit
    "lost",  # the worker or the stream died
    "withdrawn",  # no longer wanted
]


class Usage(Value):
    calls: int = 0
    input_tokens: int = 0  # cached ones included
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0
    unpriced_calls: int = 0  # to a model with no known price, so not in cost_usd
    estimated_calls: int = 0  # whose tokens the provider never reported

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @classmethod
    def total(cls, usages: Iterable["Usage"]) -> "Usage":
        columns = zip(*(usage.__dict__.values() for usage in usages), strict=True)
        return cls(**{name: round(sum(column), 8) for name, column in zip(cls.model_fields, columns, strict=False)})

    def plus(self, other: "Usage", times: int = 1) -> "Usage":
        theirs = other.__dict__
        return Usage(**{name: round(value + times * theirs[name], 8) for name, value in self.__dict__.items()})

    def scaled(self, factor: float) -> "Usage":
        counts = {name: round(value * factor) for name, value in self.__dict__.items()}
        return Usage.model_validate(counts | {"cost_usd": self.cost_usd * factor})
