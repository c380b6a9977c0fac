"""How much sooner a book is written than by a perfect engine that makes one call at a time, and on how many tokens."""

import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import httpx2
from environment import ROOT
from inline import drive
from recall import new_book
from rig import FIRST_TOKEN_SECONDS, NOVELQ, POOLS, PREMISE, TOKENS_A_SECOND, Rig, simulated

from novelq.llm.calls import Brief
from novelq.simulator.answers import answer
from novelq.simulator.faults import Faults
from novelq.simulator.options import Fault, Options
from novelq.story.measures import tokens

CHAPTERS = 170
_REVISED = "object=0.25"  # which falls on 34 of these 170 chapters
_CURVE = ROOT / "docs/images/speed-up.svg"


class Case(NamedTuple):
    window: int
    pace: float
    pools: bool = False
    revised: bool = False


_CASES = [
    *(Case(32, 8, pools, revised) for revised in (False, True) for pools in (False, True)),
    *(Case(window, 20, pools) for window in (8, 4) for pools in (False, True)),
    Case(4, 20, revised=True),
]


def baseline(*, revised: bool) -> float:
    """The model's seconds, at the reference pace, for the calls of the same book at window 1."""
    faults, seconds = Faults(Options(faults=(Fault.parse(_REVISED),) * revised)), 0.0

    def respond(brief: Brief) -> str:
        nonlocal seconds
        reply = answer(brief.label, f"{brief.system}\n\n{brief.user}", faults.content(brief.label, brief.key))
        seconds += FIRST_TOKEN_SECONDS + tokens(reply) / TOKENS_A_SECOND
        return reply

    with tempfile.TemporaryDirectory() as root:
        for _ in drive(new_book(Path(root), "en", CHAPTERS, 3000, 1), respond):
            pass
    return seconds


def speed() -> None:
    baselines, curve = {revised: baseline(revised=revised) for revised in (False, True)}, {1: 1.0}
    print(f"Baseline: {baselines[False] / 60:.0f} min, and {baselines[True] / 60:.0f} with revisions", flush=True)
    for case in _CASES:
        with simulated(case.pace, faults=[_REVISED] * case.revised) as rig:
            if case.pools:
                rig.start_redis()
                rig.start_pools(
                    command=lambda pool: [*NOVELQ, "worker", pool, *["--concurrency", "40"] * (pool != "coordinator")]
                )
                rig.await_pools(*POOLS)
            seconds = _write(rig, "--chapters", CHAPTERS, "--window", case.window) * case.pace
            usages = [line["usage"] for line in (*rig.checkpoints(), *rig.events()) if "usage" in line]
            read, cached = (
                sum(usage.get(name, 0) for usage in usages) for name in ("input_tokens", "cache_read_tokens")
            )
            print(
                f"window {case.window:2}, {'on Redis' if case.pools else 'embedded'}, pace {case.pace:2g}: "
                f"{seconds / 60:5.1f} min, {baselines[case.revised] / seconds:4.1f}x; {read // CHAPTERS:,} tokens a "
                f"chapter, {cached / read:.1%} cached; {len(rig.calls('/check')) / CHAPTERS:.2f} checks and "
                f"{len(rig.calls('/revise')) / CHAPTERS:.2f} revisions a chapter",
                flush=True,
            )
        if not (case.pools or case.revised):
            curve[case.window] = baselines[False] / seconds
    _CURVE.write_text(_drawn(dict(sorted(curve.items()))), "utf-8")


def tabs() -> None:
    """The same book with and without ten tabs on its page, each asking as often as a browser does."""
    seconds = {}
    for count in (0, 10):
        with simulated(20) as rig:
            address, over = rig.start_web().replace("/?", "/books/tide/events?"), threading.Event()
            for _ in range(count):
                threading.Thread(target=_watch, args=(address, over), daemon=True).start()
            seconds[count] = _write(rig, "--chapters", 64, "--window", 8)
            over.set()
    print(f"No tabs: {seconds[0]:.1f} s. Ten: {seconds[10]:.1f} s ({seconds[10] / seconds[0] - 1:+.1%})", flush=True)


def _watch(address: str, over: threading.Event) -> None:
    with httpx2.Client(trust_env=False) as client, suppress(httpx2.TransportError):
        while not over.wait(0.7):
            client.get(address)


def _write(rig: Rig, *arguments: object) -> float:
    began = time.monotonic()
    if rig.start("write", "tide", PREMISE, *arguments).wait():
        raise SystemExit(rig.output())
    return time.monotonic() - began


def _drawn(curve: Mapping[int, float]) -> str:
    def at(window: float, times: float) -> tuple[float, float]:
        return round(50 + window * 15, 1), round(250 - times * 9, 1)

    points = {window: at(window, times) for window, times in curve.items()}
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 570 295" font-family="sans-serif" font-size="12">',
        '<rect width="570" height="295" fill="#fffdf9"/>',
        *(
            f'<path d="M50 {y}H540" stroke="#e0dacd"/><text x="42" y="{y + 4}" text-anchor="end">{times}x</text>'
            for times in range(0, 26, 5)
            for _, y in [at(0, times)]
        ),
        f'<polyline points="{" ".join(f"{x},{y}" for x, y in points.values())}" fill="none" '
        'stroke="#1f5f5b" stroke-width="2"/>',
        *(
            f'<circle cx="{x}" cy="{y}" r="4" fill="#1f5f5b"/><g text-anchor="middle"><text x="{x}" y="{y - 10}">'
            f'{curve[window]:.1f}x</text><text x="{x}" y="268">{window}</text></g>'
            for window, (x, y) in points.items()
        ),
        '<text x="295" y="287" text-anchor="middle">Chapters in flight (--window)</text></svg>',
    ]
    return "\n".join(parts) + "\n"
