"""The manifest and the progress file: small accounts of where a book stands, both derived from its log."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from novelq.clock import timestamp
from novelq.errors import Damaged
from novelq.store import files
from novelq.store.contents import Contents
from novelq.store.records import PendingCommit
from novelq.store.scratchpad import Scratchpad
from novelq.story.shape import GLOBAL, Span, chapter_scope, ranges_written
from novelq.story.values import Value

Ranges = list[tuple[int, int]]


class Manifest(Value):
    """`completed` and `pending` give, for each step, the ranges of chapters for which it is and is not done."""

    phase: Literal["foundation", "writing", "closing", "complete"]
    seq: int
    completed: dict[str, str]
    pending: dict[str, str]
    scratchpad_files: list[str]
    last_updated: str


class Progress(Value):
    chapters: int
    committed: int
    length: int
    unit: str


def outdated(meta: Path, contents: Contents, marked: PendingCommit | None) -> dict[Path, Value]:
    """The files that are missing, damaged or untrue, with what they should hold.

    `marked` is a commit that counts as done though its checkpoint is not yet in the log.
    """
    committed, length = contents.committed, contents.history.length
    if marked and marked.chapter > committed:
        committed, length = marked.chapter, length + marked.length
    progress = Progress(chapters=contents.chapters, committed=committed, length=length, unit=contents.language.unit)
    wanted = {meta / "progress.json": progress, meta / "manifest.json": _manifest(contents, committed)}
    return {path: value for path, value in wanted.items() if not _holds(path, value)}


def _holds(path: Path, value: Value) -> bool:
    with suppress(Damaged):
        if saved := files.load(path, type(value)):
            return saved.model_dump(exclude={"last_updated"}) == value.model_dump(exclude={"last_updated"})
    return False


def _manifest(contents: Contents, committed: int) -> Manifest:
    def all_but(step: str, last: int) -> Ranges:
        return _gaps([(span.first, span.last) for span in contents.lacking(step, last)], last)

    def ended(spans: Sequence[Span]) -> int:
        index = bisect_right(spans, contents.committed, key=lambda span: span.last)
        return spans[index - 1].last if index else 0

    total = contents.chapters
    founded = contents.has(GLOBAL, "foundation")
    settled = [(1, committed)] if committed else []
    in_flight = range(committed + 1, contents.history.furthest + 1)
    done: dict[str, Ranges] = {"foundation": [(1, total)] if founded else []}
    done |= {step: all_but(step, contents.arcs[-1].last if contents.arcs else 0) for step in ("volume_plan", "outline")}
    for step in ("plan", "draft", "facts"):
        done[step] = settled + [(n, n) for n in in_flight if contents.has(chapter_scope(n), step)]
    done["commit"] = settled
    for step, spans in (
        ("review", contents.arcs),
        ("arc_summary", contents.arcs),
        ("volume_summary", contents.volumes),
    ):
        done[step] = all_but(step, ended(spans))
    pending = {step: gaps for step, ranges in done.items() if (gaps := ranges_written(_gaps(ranges, total)))}
    rewrites = contents.history.rewrites
    for step, chapters in (("rewrite", rewrites.open), ("recheck", rewrites.rechecks)):
        pending |= {step: ranges_written((n, n) for n in sorted(chapters))} if chapters else {}
    for span in contents.outdated_summaries():
        step = "arc_summary" if span.scope.startswith("arc") else "volume_summary"
        pending[step] = ",".join(filter(None, [ranges_written([(span.first, span.last)]), pending.get(step)]))
    phase = "foundation" if not founded else "writing" if committed < total else "closing" if pending else "complete"
    return Manifest(
        phase=phase,
        seq=contents.history.seq,
        completed={step: ranges_written(ranges) for step, ranges in done.items() if ranges},
        pending=pending if total else {"foundation": "all"},
        scratchpad_files=Scratchpad.before(contents, committed + 1).files,
        last_updated=timestamp(),
    )


def _gaps(ranges: Ranges, total: int) -> Ranges:
    starts = [1, *(last + 1 for _, last in ranges)]
    ends = [*(first - 1 for first, _ in ranges), total]
    return [(start, end) for start, end in zip(starts, ends, strict=True) if start <= end]
