"""How the simulator is asked to behave."""

import math
from dataclasses import dataclass
from pathlib import Path

from novelq.errors import BadInput

STATUS_FAULTS = ("overload", "rate_limit", "server_error", "no_credit")
STREAM_FAULTS = ("drop", "early_end", "error_event", "hang")
CONTENT_FAULTS = (
    "refusal",
    "cut",
    "empty",
    "loop",
    "short",
    "long",
    "wrong_language",
    "wrapped",
    "off_schema",
    "block",
    "object",
    "no_change",
    "rewrite",
    "eager",
)
KINDS = STATUS_FAULTS + STREAM_FAULTS + CONTENT_FAULTS


@dataclass(frozen=True)
class Fault:
    kind: str
    rate: float = 1
    pattern: str = "*"
    """Matched against the Novelq-Step header, as a shell would match a file name."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS or not 0 <= self.rate <= 1 or not self.pattern:
            raise _nonsense(f"{self.kind}={self.rate:g}@{self.pattern}")

    @classmethod
    def parse(cls, spec: str) -> "Fault":
        """Read KIND[=RATE][@PATTERN]."""
        head, at, pattern = spec.partition("@")
        kind, equals, rate = head.partition("=")
        try:
            return cls(kind, float(rate) if equals else 1, pattern if at else "*")
        except (ValueError, BadInput):
            raise _nonsense(spec) from None


def _nonsense(spec: str) -> BadInput:
    return BadInput(
        f"{spec!r} is not a fault. Write KIND[=RATE][@PATTERN], such as drop=0.2@chapter:*/draft, with a rate from "
        f"0 to 1 and one of these kinds: {', '.join(KINDS)}."
    )


@dataclass(frozen=True)
class Options:
    pace: float = 0
    """0 answers at once, 1 is the reference pace, 20 is twenty times faster."""
    faults: tuple[Fault, ...] = ()
    seed: int = 0
    """Decides which requests the faults strike."""
    key: str | None = None
    """The only API key that is accepted. None accepts any."""
    log: Path | None = None
    """Gets a line of JSON for each call, when it arrives."""
    context: int | None = None
    """The most tokens that a prompt may have."""
    rate: float | None = None
    """The most calls a minute. Two seconds' worth may come at once."""
    streams: int | None = None
    """The most calls at once."""

    def __post_init__(self) -> None:
        if not 0 <= self.pace < math.inf:
            raise BadInput(f"The pace can't be {self.pace:g}. Use 0 for no delay, 1 for the reference pace, or more.")
        if self.context is not None and self.context < 1:
            raise BadInput(f"The context can't be {self.context} tokens. Give a number above 0.")
        if not (self.rate is None or 0 < self.rate < math.inf) or not (self.streams is None or self.streams > 0):
            raise BadInput("A limit on calls has to be above 0.")
