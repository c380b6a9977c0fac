#!/usr/bin/env python3
"""Write a book on real pools under random kills, freezes, flushes and provider faults, and then audit it.

The seed fixes the sequence of faults. Where each one lands depends on the machine's timing.
Run it with a Python that has novelq installed.
"""

import argparse
import math
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from rig import PREMISE, Rig

from novelq.simulator.options import Options

_WORKERS = ("architect", "architect2", "writer", "writer2", "editor", "editor2", "coordinator")
_PROVIDER_FAULTS = (
    *("overload=0.02", "rate_limit=0.01", "server_error=0.01", "drop=0.02", "early_end=0.01", "error_event=0.01"),
    *("hang=0.003", "cut=0.05@*/draft", "empty=0.01", "block=0.08", "wrapped=0.1"),
)
_STALL_SECONDS = 180


class Chaos:
    def __init__(self, rig: Rig, seed: int) -> None:
        self.rig = rig
        self.dealt: Counter[str] = Counter()
        self._chance = random.Random(seed)
        self._down: dict[str, tuple[float, Callable[[], bool]]] = {}  # when and how each victim is brought back

    def strike(self) -> None:
        kind = self._chance.choices(["kill", "terminate", "freeze", "flush", "restart Redis"], [30, 12, 46, 9, 3])[0]
        name = self._chance.choice([*_WORKERS, "redis"] if kind == "freeze" else _WORKERS)
        seconds = self._chance.uniform(0.2, 6 if kind == "freeze" else 1.5)
        name = "redis" if kind in ("flush", "restart Redis") else name
        if name in self._down:
            return
        self.dealt[kind] += 1
        process = self.rig.workers[name]
        if kind == "flush":
            self.rig.flush_redis()
            return
        process.send_signal({"terminate": signal.SIGTERM, "freeze": signal.SIGSTOP}.get(kind, signal.SIGKILL))

        def bring_back() -> bool:
            if kind == "freeze":
                process.send_signal(signal.SIGCONT)
            elif process.poll() is None:
                return False
            elif name == "redis":
                self.rig.start_redis()
            else:
                self.rig.start_pools(name)
            return True

        self._down[name] = (time.monotonic() + seconds, bring_back)

    def heal(self) -> None:
        for name, (due, bring_back) in list(self._down.items()):
            if time.monotonic() >= due and bring_back():
                del self._down[name]
        for name in _WORKERS:
            if name not in self._down and self.rig.workers[name].poll() is not None:
                self.dealt["died by itself"] += 1
                self.rig.start_pools(name)

    def wake_all(self) -> None:
        for process in self.rig.workers.values():
            process.send_signal(signal.SIGCONT)


def write_under(chaos: Chaos, chapters: int, window: int, period: float) -> dict[Path, bytes]:
    """Returns each chapter's file as it was first seen. No command is given after the first."""
    rig, first_seen = chaos.rig, dict[Path, bytes]()
    run = rig.start("write", "tide", PREMISE, "--chapters", chapters, "--window", window, "--words", 800)
    next_strike, progressed = time.monotonic() + 2, time.monotonic()
    while run.poll() is None and time.monotonic() - progressed < _STALL_SECONDS:
        time.sleep(0.05)
        chaos.heal()
        if time.monotonic() >= next_strike:
            chaos.strike()
            next_strike = time.monotonic() + period
        while (path := rig.library / f"tide/chapters/{len(first_seen) + 1:04}.md").exists():
            first_seen[path], progressed = path.read_bytes(), time.monotonic()
    chaos.wake_all()
    return first_seen


def audit(rig: Rig, chapters: int, first_seen: dict[Path, bytes]) -> Iterator[str]:
    """Yields each promise that was broken."""
    if rig.start("verify", "tide").wait() or "is complete" not in rig.output():
        yield f"the book is unsound or unfinished:\n{rig.output()[-1500:]}"
    log = rig.checkpoints()
    if [line["scope"] for line in log if line["step"] == "commit"] != [f"chapter:{n + 1}" for n in range(chapters)]:
        yield "the commits are not each chapter once, in order"
    if len(list(rig.library.glob("tide/chapters/*.md"))) != chapters:
        yield "chapters/ doesn't hold one file for each chapter"
    yield from (
        f"{path.name} changed after its commit" for path, text in first_seen.items() if path.read_bytes() != text
    )
    logged = {line["key"]: datetime.fromisoformat(line["at"]).timestamp() for line in log}
    for call in rig.calls():
        if call["time"] > logged.get(call["key"], math.inf) + 0.001:  # the log's times are whole milliseconds
            yield f"{call['step']} was called again after it was in the log"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--chapters", type=int, default=500)
    parser.add_argument("--window", type=int, default=24)
    parser.add_argument("--period", type=float, default=1.2, help="seconds between faults")
    parser.add_argument("--keep", type=Path, help="a new directory in which to leave the book and the logs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Rig((options.keep or Path(scratch)).absolute()) as rig:
        rig.root.mkdir(parents=True, exist_ok=True)
        rig.simulate(*_PROVIDER_FAULTS, options=Options(pace=20, seed=options.seed))
        rig.env |= {"NOVELQ_DEADLINE": "10", "OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""}
        rig.start_redis()
        rig.start_pools(*_WORKERS)
        rig.await_pools(*_WORKERS)
        chaos, began = Chaos(rig, options.seed), time.monotonic()
        first_seen = write_under(chaos, options.chapters, options.window, options.period)
        broken = list(audit(rig, options.chapters, first_seen))
        provider = Counter(call["fault"] for call in rig.calls() if call["fault"])
        print(f"{rig.committed()} chapters and {len(rig.calls())} calls in {time.monotonic() - began:.0f} s")
        print(f"{chaos.dealt.total()} faults of processes and Redis: {dict(chaos.dealt)}")
        print(f"{provider.total()} faults of the provider: {dict(provider)}")
        endings = Counter(event["kind"] for event in rig.events() if "attempt" in event and event["kind"] != "sent")
        print(f"attempts that ended without a checkpoint: {dict(endings)}")
    print("\n".join(f"BROKEN: {promise}" for promise in broken) or "Every promise held.")
    return int(bool(broken))


if __name__ == "__main__":
    sys.exit(main())
