"""Which faults strike a request."""

import random
import threading
from collections import Counter
from collections.abc import Collection
from fnmatch import fnmatchcase

from novelq.simulator.answers import makes_sense
from novelq.simulator.options import CONTENT_FAULTS, STATUS_FAULTS, STREAM_FAULTS, Options


class Faults:
    """Nothing here depends on the order in which different requests arrive, so a seed repeats a run."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._seen: Counter[str] = Counter()
        self._lock = threading.Lock()

    def transport(self, step_header: str, fingerprint: str, *, streams: bool) -> str | None:
        """Drawn afresh each time that the request is seen, so that a retry can succeed."""
        if not self._options.faults:
            return None
        with self._lock:
            self._seen[fingerprint] += 1
            seen = self._seen[fingerprint]
        kinds = STATUS_FAULTS + STREAM_FAULTS if streams else STATUS_FAULTS
        return self._draw(kinds, step_header, f"{fingerprint}/{seen}")

    def content(self, step_header: str, fingerprint: str) -> str | None:
        """The same each time, so that only a changed request gets a better answer."""
        kinds = [kind for kind in CONTENT_FAULTS if makes_sense(kind, step_header)]
        return self._draw(kinds, step_header, fingerprint)

    def _draw(self, kinds: Collection[str], step_header: str, occasion: str) -> str | None:
        dice = random.Random(f"{self._options.seed}/{occasion}")
        for fault in self._options.faults:
            drawn = random.Random(f"{self._options.seed}/{step_header}") if fault.kind == "object" else dice
            if fault.kind in kinds and fnmatchcase(step_header, fault.pattern) and drawn.random() < fault.rate:
                return fault.kind
        return None
