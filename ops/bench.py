#!/usr/bin/env python3
"""Measure novelq through its command line, against the simulator. Run it with a Python that has novelq installed."""

import argparse
import signal
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig import POOLS, PREMISE, Line, Rig, wait_until

from novelq.simulator.options import Options
from novelq.story.measures import tokens

_FIRST_TOKEN_SECONDS, _TOKENS_A_SECOND = 1, 60  # the reference pace


@contextmanager
def _rig(pace: float, *pools: str) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory() as root, Rig(Path(root)) as rig:
        rig.simulate(options=Options(pace=pace))
        if pools:
            rig.start_redis()
            rig.start_pools(*pools)
            rig.await_pools(*pools)
        yield rig


def _finish(rig: Rig, *arguments: object) -> None:
    if rig.start("write", "tide", PREMISE, *arguments).wait():
        raise SystemExit(rig.output())


def _call(rig: Rig, step: str, count: int = 1) -> Line:
    return wait_until(lambda: rig.calls(step)[count - 1 :], 1800)[0]


def window(chapters: int, windows: list[int], pace: float) -> None:
    """One book at several windows, embedded."""
    first = None
    for size in windows:
        with _rig(pace) as rig:
            began = time.monotonic()
            _finish(rig, "--chapters", chapters, "--window", size)
            seconds = time.monotonic() - began
        first = first or seconds
        print(f"window {size:3}: {seconds:6.1f} s, {first / seconds:4.1f}x window {windows[0]}", flush=True)


def takeover(kills: int, pace: float, *, embedded: bool) -> None:
    """Kill a draft's process when 80% of it has streamed, once in each chapter."""
    command = ("--chapters", kills, "--window", 1)
    with _rig(pace, *(() if embedded else POOLS)) as rig:
        run = rig.start("write", "tide", PREMISE, *command)
        delays, streamed, writers = [], [], ["writer", "writer2"]
        for chapter in range(1, kills + 1):
            began = _call(rig, f"chapter:{chapter}/draft")["time"] + _FIRST_TOKEN_SECONDS / pace
            if not embedded:
                rig.start_pools(writers[1])  # started only now, so that the draft is surely the other's
                rig.await_pools(writers[1])
            time.sleep(max(0, began + 0.8 * 4100 / _TOKENS_A_SECOND / pace - time.time()))
            (run if embedded else rig.workers[writers[0]]).send_signal(signal.SIGKILL)
            killed = time.time()
            if embedded:
                run.wait()
                run = rig.start("write", "tide")
            delays.append(_call(rig, f"chapter:{chapter}/draft", 2)["time"] - killed)
            streamed.append((killed - began) * pace * _TOKENS_A_SECOND)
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
    with _rig(0.73, *POOLS, "writer2", "writer3") as rig:
        run = rig.start("write", "tide", PREMISE, "--chapters", 1, "--words", 20_000)
        began = _call(rig, "/draft")["time"]
        for _ in range(3 if flush else 0):
            time.sleep(150)
            rig.flush_redis()
        seconds = _call(rig, "/facts")["time"] - began
        print(f"exit status {run.wait()}; the draft took {seconds:.0f} s and {len(rig.calls('/draft'))} call(s)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    one = commands.add_parser("window", help=window.__doc__)
    one.add_argument("--chapters", type=int, default=64)
    one.add_argument("--windows", type=int, nargs="+", default=[1, 4, 8])
    one.add_argument("--pace", type=float, default=20, help="times the reference pace")
    one.set_defaults(measure=window)
    one = commands.add_parser("takeover", help="Kill drafts in mid-stream.")
    one.add_argument("--kills", type=int, default=20)
    one.add_argument("--pace", type=float, default=8, help="times the reference pace")
    one.add_argument("--embedded", action="store_true", help="kill the whole run, not a writer")
    one.set_defaults(measure=takeover)
    one = commands.add_parser("long-call", help=long_call.__doc__)
    one.add_argument("--flush", action="store_true", help="flush Redis three times during it")
    one.set_defaults(measure=long_call)
    options = vars(parser.parse_args())
    options.pop("measure")(**options)
