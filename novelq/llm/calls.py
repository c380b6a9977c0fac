"""What a model worker is given, and what it gives back."""

from pydantic import Field, JsonValue

from novelq.settings import Choice
from novelq.story.measures import tokens
from novelq.story.usage import Outcome, Usage
from novelq.story.values import Value, digest


class Brief(Value):
    """All that one call needs, except the endpoint and the key, which are the worker's own."""

    label: str  # such as chapter:12/draft
    key: str
    choice: Choice
    system: str
    user: str
    pauses: list[int] = Field(default=[])  # places in it up to which other calls have the same words
    cached: bool  # whether many calls share this system text
    output_schema: dict[str, JsonValue] | None
    longest: int  # tokens of answer past which the call is cut short

    @property
    def model_id(self) -> str:
        return self.choice.model.partition(":")[2]

    @property
    def is_prose(self) -> bool:
        return self.output_schema is None

    @property
    def tokens(self) -> int:
        """An estimate. Providers put the schema into the prompt too."""
        return tokens(self.system) + tokens(self.user) + tokens(str(self.output_schema or ""))

    @property
    def shared(self) -> str:
        """Names what it has in common with the same step of the chapters about it."""
        return digest(f"{self.choice} {self.system} {self.user[: self.pauses[0]] if self.pauses else ''}")

    @property
    def max_tokens(self) -> int:
        """Thinking counts toward the provider's limit, and comes first."""
        return min(self.longest + 16_000, 64_000)

    @property
    def headers(self) -> dict[str, str]:
        return {"Novelq-Step": self.label, "Novelq-Key": self.key}


class Answer(Value):
    outcome: Outcome
    text: str = ""
    reason: str = ""
    usage: Usage | None = None
    retry_after: float = 0
    rate_limited: bool = False
