"""A limit on spending."""

from pydantic import Field

from novelq.story.usage import Usage
from novelq.story.values import Value


class Budget(Value):
    usd: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    tokens: int | None = Field(default=None, gt=0)  # in and out together, cached ones included

    def __bool__(self) -> bool:
        return bool(self.usd or self.tokens)

    def __str__(self) -> str:
        limits = [f"${self.usd:,.2f}" if self.usd else "", f"{self.tokens:,} tokens" if self.tokens else ""]
        return " and ".join(filter(None, limits)) or "none"

    def is_blind_to(self, call: Usage) -> bool:
        """Whether it would let this call through without being able to count it."""
        return bool(self.usd and call.unpriced_calls and not self.tokens)

    def objection(self, used: Usage, call: Usage) -> str | None:
        """Why a call that may use this much doesn't fit beside what is used or reserved."""
        if self.usd and used.cost_usd + call.cost_usd > self.usd:
            return (
                f"${used.cost_usd:,.2f} of ${self.usd:,.2f} is used, and the next call could cost ${call.cost_usd:,.2f}"
            )
        if self.tokens and used.tokens + call.tokens > self.tokens:
            return f"{used.tokens:,} of {self.tokens:,} tokens are used, and the next call could take {call.tokens:,}"
        return None
