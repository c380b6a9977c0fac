"""An answer as it streams in, whichever protocol brings it."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import httpx2

from novelq.llm.calls import Answer, Brief
from novelq.story.measures import is_jammed, tokens
from novelq.story.usage import Outcome, Usage
from novelq.story.wrapping import without_thoughts

_CHECK_EVERY = 600  # characters


class Ended(Exception):
    """Nobody is listening to this stream any more."""


@dataclass
class Transcript:
    brief: Brief
    on_paragraph: Callable[[], None] = lambda: None
    begun: bool = False  # whether the provider has started on it, and so will charge for it
    stop_reason: str | None = None
    reported: Usage | None = None
    heard_at: float = field(default_factory=time.monotonic)
    ending: Answer | None = None
    heard: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    _ending: threading.Lock = field(default_factory=threading.Lock)
    _socket: socket.socket | None = None
    _pieces: list[str] = field(default_factory=list)
    _thought: int = 0
    _unchecked: int = 0

    @property
    def text(self) -> str:
        # A provider may send the two halves of a surrogate pair apart, or only one.
        return "".join(self._pieces).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")

    @property
    def has_output(self) -> bool:
        return bool(self._pieces or self._thought)

    def connect(self, response: httpx2.Response) -> None:
        stream = response.extensions.get("network_stream")
        self._socket = stream and stream.get_extra_info("socket")
        if self.ending:
            raise Ended

    def hear(self, text: str | None = None, thought: str | None = None) -> None:
        """Take one event of the stream, and end the call if listening any longer would only cost money."""
        if self.ending:
            raise Ended
        if not self.begun:
            self.begun = True
            self.heard.set()
        if text or thought:
            self.heard_at = time.monotonic()
        self._thought += tokens(thought or "")
        if not text:
            return
        self._pieces.append(text)
        if "\n" in text:
            self.on_paragraph()
        self._unchecked += len(text)
        if self._unchecked >= _CHECK_EVERY:
            self._unchecked = 0
            whole = self.text
            if is_jammed(whole):
                self.hang_up("missed", "it was looping")
            elif tokens(whole) > self.brief.longest and tokens(without_thoughts(whole)) > self.brief.longest:
                self.hang_up("missed", "it ran far past the length asked for")

    def end(self, ending: Answer) -> bool:
        """The first ending is the one that counts. Returns whether this was it."""
        with self._ending:
            first = self.ending is None
            self.ending = self.ending or ending
        self.ended.set()
        return first

    def hang_up(self, outcome: Outcome, reason: str) -> None:
        """End the call from any thread. Closing the socket stops the provider's meter, and wakes the reader."""
        # Once there is a stop reason, the connection may be back in the pool, and carrying another call.
        if self.end(Answer(outcome=outcome, reason=reason)) and self._socket and not self.stop_reason:
            with suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def usage(self) -> Usage | None:
        """What the provider reported, or an estimate where it didn't get that far."""
        if not self.begun or (self.reported and self.stop_reason):
            return self.reported
        known = self.reported or Usage(calls=1, input_tokens=self.brief.tokens)
        return known.model_copy(update={"output_tokens": self._thought + tokens(self.text), "estimated_calls": 1})
