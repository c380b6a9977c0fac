"""What grows with a book: CPU, memory and disk, and the time that each command and page takes."""

import os
import shutil
import statistics
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx2
from rig import NOVELQ, POOLS, PREMISE, Rig, simulated, wait_until

from novelq.store.library import Library
from novelq.story.shape import chapter_of

SIZES = (20, 200, 2000)
_AHEAD = 30  # chapters that are left to write
_LIBRARY = 50  # books
_PAGES = ("", "/events", "/direct", "/chapters/10", "/chapters/10/history")
_STORY = ("cast", "threads", "timeline", "outline", "trends")


def size() -> None:
    with simulated(0) as rig:
        for chapters in SIZES:
            _grow(rig, chapters)
        _commands(rig)
        _pages(rig)
    _streams()


def _grow(rig: Rig, chapters: int) -> None:
    """Embedded, on an instant model that runs in another process."""
    name, marks, peak = f"of{chapters}", {}, 0
    run = rig.start("write", name, PREMISE, "--chapters", chapters + _AHEAD, "--until", chapters)
    while run.poll() is None:
        peak = _megabytes(run.pid) or peak
        for mark in (50, 150, chapters - 110, chapters - 10):
            if mark not in marks and (rig.library / name / f"chapters/{mark:04}.md").exists():
                marks[mark] = (
                    _cpu_seconds(run.pid),
                    (rig.library / name / "meta/checkpoints.jsonl").read_bytes().count(b"\n"),
                )
        time.sleep(0.1)
    book, lines = rig.library / name, rig.checkpoints(name)
    whole, prose = (
        sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) for folder in (book, book / "chapters")
    )
    print(
        f"{chapters} chapters: {peak} MB of memory; {whole / 1e6:.1f} MB of disk, {whole / prose:.2f}x the prose",
        flush=True,
    )
    if chapters == SIZES[-1]:
        early, late = (
            1000 * (marks[last][0] - marks[first][0]) / (marks[last][1] - marks[first][1])
            for first, last in ((50, 150), (chapters - 110, chapters - 10))
        )
        print(f"CPU a step: {early:.1f} ms about chapter 100, {late:.1f} ms at the end ({late / early:.2f}x)")
        contents, read = Library(rig.library).open(name).contents, Counter[str]()
        for line in (line for line in lines if "usage" in line and line["scope"] != "global"):
            volume = contents.volume_at(chapter_of(line["scope"]) or contents.span(line["scope"]).first)
            read[volume.scope if volume else ""] += line["usage"]["input_tokens"]
        means = [read[volume.scope] // len(volume.chapters) for volume in contents.volumes if volume.last <= chapters]
        print(f"Input a chapter, by volume: {min(means):,} to {max(means):,} tokens", flush=True)


def _commands(rig: Rig) -> None:
    run = partial(_run, rig)
    print(f"{'--help':40}{_timed(partial(run, '--help'), 5):8.2f}")
    resumed = (statistics.median(_resume(rig, f"of{n}") for _ in range(3)) for n in SIZES)
    print(f"{'write, to its first call':40}", *(f"{seconds:7.2f}" for seconds in resumed), flush=True)
    for command in (
        *("status NAME", "cost NAME", "budget NAME", "verify NAME", "report NAME", "rules NAME"),
        *(f"show NAME {what}" for what in ("characters", "threads", "timeline", "outline")),
        *("context NAME --chapter LAST", "history NAME --chapter 10", "diff NAME --chapter 10"),
        *("lock NAME --chapter 1", "unlock NAME --chapter 1", "pause NAME"),
        *(f"export NAME -o out.{form}" for form in ("md", "epub", "docx")),
        *("rewind NAME --to 15", "rewind NAME --undo", "steer NAME Rain.", "rewrite NAME --chapter 10 --note Rain."),
        *("restore NAME --chapter 10 --version 1", "sync NAME"),
        *("plan NAME", "write NAME --approve", "reject NAME --note Rain.", "approve NAME", "requeue NAME --stuck"),
        *("resume NAME", "doctor", "prompts"),
    ):
        for chapters in SIZES if command == "sync NAME" else ():
            with (rig.library / f"of{chapters}/chapters/0012.md").open("a") as chapter:
                chapter.write("\nShe went home.\n")
        each = (command.replace("NAME", f"of{n}").replace("LAST", str(n)).split() for n in SIZES)
        times = (_timed(partial(run, *words), 5 if words[0] == "status" else 1) for words in each)
        print(f"{command:40}", *(f"{seconds:7.2f}" for seconds in times), flush=True)


def _run(rig: Rig, *arguments: object) -> None:
    if rig.start(*arguments).wait():
        raise SystemExit(rig.output()[-2000:])


def _resume(rig: Rig, name: str) -> float:
    calls, began = len(rig.calls()), time.time()
    _run(rig, "write", name, "--next", 1)
    return float(rig.calls()[calls]["time"] - began)


def _pages(rig: Rig) -> None:
    """Each is the first request for that page, once the server has read its library."""
    for number in range(_LIBRARY - len(SIZES)):
        shutil.copytree(rig.library / f"of{SIZES[number % 2]}", rig.library / f"copy{number}")
    print(f"{'list, of the whole library':40}{_timed(partial(_run, rig, 'list'), 1):8.2f}", flush=True)
    began, (address, _, token) = time.monotonic(), rig.start_web().partition("/?")
    used = -1.0
    while used < (used := _cpu_seconds(rig.workers["web"].pid)) - 0.05:
        time.sleep(1)
    print(f"The web app has read {_LIBRARY} books after {time.monotonic() - began - 1:.0f} s. In ms:")
    with httpx2.Client(base_url=address, params=token, trust_env=False) as client:

        def milliseconds(path: str) -> str:
            return f"{1000 * _timed(lambda: client.get(path).raise_for_status(), 1):7.0f}"

        print(f"{'the library':28}", milliseconds("/"))
        for page in (*_PAGES, *(f"/story/{what}" for what in _STORY)):
            print(f"{'NAME' + page:28}", *(milliseconds(f"/books/of{n}{page}") for n in SIZES), flush=True)


def _streams() -> None:
    with simulated(4) as rig:
        rig.start_redis()
        rig.start_pools(command=lambda pool: [*NOVELQ, "worker", pool, "--concurrency", "64"])
        rig.await_pools(*POOLS)
        for number in range(6):
            rig.start("write", f"book{number}", PREMISE, "--chapters", 12, "--window", 12, "--detach").wait()
        wait_until(lambda: len(rig.calls("/draft")) >= 6 + 64, 600)
        at_once = sum(call["time"] > time.time() - 16 for call in rig.calls("/draft"))  # a draft takes 17 s
        wait_until(lambda: len(rig.calls("/facts")) >= 6 + 32, 600)
        print(f"A writer with {at_once} streams: {_megabytes(rig.workers['writer'].pid)} MB")


def _timed(work: Callable[[], object], times: int) -> float:
    seconds = []
    for _ in range(times):
        began = time.monotonic()
        work()
        seconds.append(time.monotonic() - began)
    return statistics.median(seconds)


def _megabytes(pid: int) -> int:
    """At its peak."""
    peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()
    return int(peak[0]) * 1024 // 1_000_000 if peak else 0


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
