#!/usr/bin/env python3
"""Measure a fleet under faults and limits, against the simulator. Run it with a Python that has novelq installed."""

import argparse
import signal
import statistics
import time
from collections.abc import Callable
from datetime import datetime

from rig import (
    FIRST_TOKEN_SECONDS,
    NOVELQ,
    POOLS,
    PREMISE,
    TOKENS_A_SECOND,
    Line,
    Rig,
    json_lines,
    simulated,
    wait_until,
)

from novelq.story.measures import tokens


def _call(rig: Rig, step: str, count: int = 1) -> Line:
    return wait_until(lambda: rig.calls(step)[count - 1 :], 1800)[0]


def takeover(kills: int, pace: float, *, embedded: bool) -> None:
    """Kill a draft's process when 80% of it has streamed, once in each chapter."""
    command = ("--chapters", kills, "--window", 1)
    with simulated(pace, *(() if embedded else POOLS)) as rig:
        run = rig.start("write", "tide", PREMISE, *command)
        delays, streamed, writers = [], [], ["writer", "writer2"]
        for chapter in range(1, kills + 1):
            began = _call(rig, f"chapter:{chapter}/draft")["time"] + FIRST_TOKEN_SECONDS / pace
            if not embedded:
                rig.start_pools(writers[1])  # started only now, so that the draft is surely the other's
                rig.await_pools(writers[1])
            time.sleep(max(0, began + 0.8 * 4100 / TOKENS_A_SECOND / pace - time.time()))
            (run if embedded else rig.workers[writers[0]]).send_signal(signal.SIGKILL)
            killed = time.time()
            if embedded:
                run.wait()
                run = rig.start("write", "tide")
            delays.append(_call(rig, f"chapter:{chapter}/draft", 2)["time"] - killed)
            streamed.append((killed - began) * pace * TOKENS_A_SECOND)
            writers.reverse()
        if run.wait():
            raise SystemExit(rig.output())
        book = rig.library / "tide"
        sizes = [
            [tokens(path.read_text("utf-8")) for path in sorted(book.glob(f"artifacts/{kind}/*"))]
            for kind in ("begun", "draft")
        ]
        shares = [(paid - kept) / whole for paid, kept, whole in zip(streamed, *sizes, strict=True)]
        reached = statistics.median(paid / whole for paid, whole in zip(streamed, sizes[1], strict=True))
    print(f"{kills} kills at {reached:.0%} of a draft")
    print(f"kill to next call: median {statistics.median(delays):.1f} s, worst {max(delays):.1f} s")
    print(f"output paid for again: median {statistics.median(shares):.1%}, worst {max(shares):.1%}")


def long_call(*, flush: bool) -> None:
    """One draft of over ten minutes, with two more writers standing by."""
    with simulated(0.73, *POOLS, "writer2", "writer3") as rig:
        run = rig.start("write", "tide", PREMISE, "--chapters", 1, "--words", 20_000)
        began = _call(rig, "/draft")["time"]
        for _ in range(3 if flush else 0):
            time.sleep(150)
            rig.flush_redis()
        seconds = _call(rig, "/facts")["time"] - began
        print(f"exit status {run.wait()}; the draft took {seconds:.0f} s and {len(rig.calls('/draft'))} call(s)")


def _start_books(rig: Rig, books: int, size: int) -> list[str]:
    names = [f"book{number}" for number in range(books)]
    for name in names:
        rig.start("write", name, PREMISE, "--chapters", 600, "--window", size, "--detach").wait()
    return names


def _with_slots(slots: int) -> Callable[[str], list[str]]:
    return lambda pool: [*NOVELQ, "worker", pool, "--concurrency", str(slots)]


def scale(pace: float, seconds: float) -> None:
    """Sixteen books at window 8, while writers of 8 slots are added."""
    with simulated(pace, "coordinator") as rig:
        rig.start_pools("architect", "editor", command=_with_slots(64))
        books, writers, first = _start_books(rig, 16, 8), 0, None
        for size in (1, 2, 4, 8):
            names = [f"writer{number}" for number in range(writers, size)]
            rig.start_pools(*names, command=_with_slots(8))
            rig.await_pools(*names)
            writers = size
            wait_until(lambda: all(rig.committed(book) for book in books), 600)
            time.sleep(seconds / 3)  # for the flow to settle
            began = time.time()
            time.sleep(seconds)
            done = [
                line for book in books for line in rig.checkpoints(book) if 0 <= _when(line["at"]) - began < seconds
            ]
            drafts, commits = (
                sum(line["step"] == step for line in done) * 60 / seconds for step in ("draft", "commit")
            )
            first = first or (drafts, commits)
            joined = max(_first_work(json_lines(rig.root / f"{name}.log")) for name in names)
            joining = f"; slowest from ready to first call {joined:.1f} s" * (size > 1)  # the first waits for a plan
            print(
                f"{size} writer(s): {drafts:4.0f} drafts a minute ({drafts / first[0]:.1f}x), {commits:4.0f} commits "
                f"({commits / first[1]:.1f}x){joining}",
                flush=True,
            )


def _when(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def _first_work(log: list[Line]) -> float:
    ready, called = (
        next(_when(line["time"]) for line in log if word in line["message"]) for word in ("ready", "Calling")
    )
    return called - ready


def limit(rate: float | None, streams: int | None, pace: float, seconds: float) -> None:
    """Four model workers, and more work than the provider allows. No limit is set in novelq."""
    with simulated(pace, *POOLS, "writer2", rate=None if streams else rate, streams=streams) as rig:
        books = _start_books(rig, 4, 16)
        wait_until(lambda: any(rig.committed(book) for book in books), 600)
        began = time.time()
        time.sleep(seconds)
        calls = [call for call in rig.calls() if 0 <= call["time"] - began < seconds]
        refused = sum(call["status"] == 429 for call in calls)
        lines = [line for book in books for line in rig.checkpoints(book) if 0 <= _when(line["at"]) - began < seconds]
    if streams:
        spoken = (line["usage"]["output_tokens"] for line in lines if "usage" in line)
        reached = sum(FIRST_TOKEN_SECONDS + size / TOKENS_A_SECOND for size in spoken) / pace / seconds / streams
    else:
        reached = (len(calls) - refused) * 60 / seconds / (rate or 1)
    print(f"{reached:.0%} of the limit; {refused} of {len(calls)} calls refused ({refused / len(calls):.1%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    one = commands.add_parser("takeover", help="Kill drafts in mid-stream.")
    one.add_argument("--kills", type=int, default=20)
    one.add_argument("--pace", type=float, default=8, help="times the reference pace")
    one.add_argument("--embedded", action="store_true", help="kill the whole run, not a writer")
    one.set_defaults(measure=takeover)
    one = commands.add_parser("long-call", help=long_call.__doc__)
    one.add_argument("--flush", action="store_true", help="flush Redis three times during it")
    one.set_defaults(measure=long_call)
    one = commands.add_parser("scale", help=scale.__doc__)
    one.add_argument("--pace", type=float, default=6, help="times the reference pace")
    one.add_argument("--seconds", type=float, default=69, help="measured at each size")
    one.set_defaults(measure=scale)
    one = commands.add_parser("limit", help=limit.__doc__)
    one.add_argument("--rate", type=float, default=600, help="the provider's calls a minute")
    one.add_argument("--streams", type=int, help="instead, the provider's calls at once")
    one.add_argument("--pace", type=float, default=20, help="times the reference pace")
    one.add_argument("--seconds", type=float, default=120)
    one.set_defaults(measure=limit)
    options = vars(parser.parse_args())
    options.pop("measure")(**options)
