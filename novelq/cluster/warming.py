"""Letting one call write the provider's cache before those that begin alike go out."""

import threading
import time

from novelq.llm.transcript import Transcript

_PATIENCE_SECONDS = 5
_WARM_SECONDS = 240  # an entry lasts five minutes
_POLL_SECONDS = 0.1


class Warming:
    """An entry can be read only once the first response has begun. Calls sent together would each pay to write it."""

    def __init__(self) -> None:
        self._firsts: dict[str, tuple[float, threading.Event, threading.Event]] = {}
        self._lock = threading.Lock()

    def wait_for_turn(self, transcript: Transcript) -> None:
        now, shared = time.monotonic(), transcript.brief.shared
        with self._lock:
            self._firsts = {key: first for key, first in self._firsts.items() if now - first[0] < _WARM_SECONDS}
            since, heard, ended = self._firsts.setdefault(shared, (now, transcript.heard, transcript.ended))
        while heard is not transcript.heard and time.monotonic() < since + _PATIENCE_SECONDS:
            if heard.wait(_POLL_SECONDS) or ended.is_set() or transcript.ending:
                return
