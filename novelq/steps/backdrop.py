"""The part of memory that many chapters share word for word, so that the provider reads it from its cache.

Most of it changes only when an arc is summed up. After that come the chapters since, which are only ever added to.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from novelq.steps import stage
from novelq.steps.packing import Memory, Note, pack
from novelq.store.contents import Contents
from novelq.store.records import Checkpoint
from novelq.store.scratchpad import Scratchpad
from novelq.story.editing import ArcSummary, VolumeSummary
from novelq.story.measures import abridge, within
from novelq.story.shape import Span
from novelq.story.subjects import by_turns

_SUMMARY = 400  # tokens, each
_OLD_SUMMARY = 150
_OUTLINED = 700  # an outline is all there is of such a chapter
_SINCE = 0.09  # of a draft's budget


class Extent(NamedTuple):
    """How a step's memory is divided, against a draft's budget. The first two are the backdrop's."""

    summaries: float
    leads: float
    sought: float  # records and passages, of which there are always more
    rest: float  # secrets, threads and the like, which take only what they need
    chapters: int  # the most that are told singly besides the backdrop's


@dataclass(frozen=True)
class Backdrop:
    memory: Memory = field(default_factory=Memory)
    said: frozenset[stage.Said] = frozenset()  # the entries of records that it has
    told: range = range(0)  # the chapters that it tells singly


def backdrop_of(contents: Contents, chapter: int, extent: Extent, of_draft: int) -> Backdrop:
    summed = Scratchpad.before(contents, chapter).summaries
    mark = max((line.seq for _, line in summed if line.step == "arc_summary"), default=0)
    summed = [(span, line) for span, line in summed if line.seq <= mark]  # a volume's waits for the next arc's
    through = max((span.last for span, _ in summed), default=0)
    shares = {"summaries": int(extent.summaries * of_draft), "leads": int(extent.leads * of_draft)}

    def lasting() -> tuple[Memory, frozenset[stage.Said]]:
        ledgers = contents.ledgers(through + 1)
        histories = list(stage.histories([ledgers.subjects[key] for key in ledgers.leads]))
        sections = {"summaries": summaries(contents, summed), "leads": (note for note, _ in histories)}
        memory = pack(sections, shares, sum(shares.values()))
        given = "\n".join(memory["leads"])
        had = frozenset(said for note, said in histories if note.text in given)
        return Memory(memory.kept, {"summaries": list(memory.rest.get("summaries", ()))}), had

    sign = " ".join([contents.history.pasts[through], str(shares), *(line.key for _, line in summed)])
    memory, said = contents.remembered(f"backdrop {sign}", lasting)
    first = through + 1
    lines = (in_brief(contents, n) for n in range(first, min(contents.committed, chapter - 1) + 1))
    since = within(lines, int(_SINCE * of_draft))
    return Backdrop(memory | Memory({"settled": since}), said, range(first, first + len(since)))


def summaries(contents: Contents, summed: Sequence[tuple[Span, Checkpoint]]) -> Iterator[Note]:
    arcs = []
    volumes: list[tuple[Span, str, int]] = []
    for span, checkpoint in reversed(summed):
        if checkpoint.step == "arc_summary":
            arcs.append((span, contents.artifacts.value(checkpoint, ArcSummary).summary, _SUMMARY))
        else:
            summary = contents.artifacts.value(checkpoint, VolumeSummary).summary
            volumes.append((span, summary, _OLD_SUMMARY if volumes else _SUMMARY))
    for span, summary, size in by_turns([arcs, volumes]):
        yield Note(f"Chapters {span.first} to {span.last}: {abridge(summary, size)}", place=(span.first, -span.last))


def in_brief(contents: Contents, chapter: int) -> str:
    if (version := contents.version(chapter)) and version.read:
        return f"Chapter {chapter}: {abridge(version.facts.summary, _SUMMARY)}"
    if entry := contents.entry(chapter):
        return f"Chapter {chapter} (as outlined): {abridge(' '.join([*entry.events, entry.closing]), _OUTLINED)}"
    return ""
