"""An answer as it streams in, whichever protocol brings it."""

import threading
from dataclasses import dataclass, field

from novelq.llm.calls import Brief
from novelq.story.measures import is_jammed, tokens
from novelq.story.usage import Outcome, Usage
from novelq.story.wrapping import without_thoughts

_CHECK_EVERY = 600  # characters


class Stop(Exception):
    """The call ends here, without an answer to use."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome: Outcome = outcome


@dataclass
class Transcript:
    brief: Brief
    withdrawn: threading.Event
    begun: bool = False  # whether the provider has started on it, and so will charge for it
    stop_reason: str | None = None
    reported: Usage | None = None
    _pieces: list[str] = field(default_factory=list)
    _thought: int = 0
    _unchecked: int = 0

    @property
    def text(self) -> str:
        # A provider may send the two halves of a surrogate pair apart, or only one.
        return "".join(self._pieces).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")

    def hear(self, text: str | None = None, thought: str | None = None) -> None:
        """Take one event of the stream. Raises Stop when listening any longer would only cost money."""
        self.begun = True
        if self.withdrawn.is_set():
            raise Stop("withdrawn", "it was no longer wanted")
        self._thought += tokens(thought or "")
        if not text:
            return
        self._pieces.append(text)
        self._unchecked += len(text)
        if self._unchecked >= _CHECK_EVERY:
            self._unchecked = 0
            whole = self.text
            if is_jammed(whole):
                raise Stop("missed", "it was looping")
            if tokens(whole) > self.brief.longest and tokens(without_thoughts(whole)) > self.brief.longest:
                raise Stop("missed", "it ran far past the length asked for")

    def usage(self) -> Usage | None:
        """What the provider reported, or an estimate where it didn't get that far."""
        if not self.begun or (self.reported and self.stop_reason):
            return self.reported
        known = self.reported or Usage(calls=1, input_tokens=tokens(self.brief.system) + tokens(self.brief.user))
        return known.model_copy(update={"output_tokens": self._thought + tokens(self.text), "estimated_calls": 1})
