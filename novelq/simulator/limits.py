"""A provider's limits on how often and how much it is called."""

import threading
import time

from novelq.simulator.options import Options

_BURST_SECONDS = 2


class Limits:
    def __init__(self, options: Options) -> None:
        self._a_second = options.rate / 60 if options.rate else None
        self._streams = options.streams
        self._full = self._bucket = max(1, _BURST_SECONDS * (self._a_second or 0))
        self._filled_at = time.monotonic()
        self._running = 0
        self._lock = threading.Lock()

    def admit(self) -> bool:
        """A call that is admitted must be followed by `release`."""
        with self._lock:
            if self._streams and self._running >= self._streams:
                return False
            if self._a_second:
                now = time.monotonic()
                self._bucket = min(self._full, self._bucket + (now - self._filled_at) * self._a_second)
                self._filled_at = now
                if self._bucket < 1:
                    return False
                self._bucket -= 1
            self._running += 1
            return True

    def release(self) -> None:
        with self._lock:
            self._running -= 1
