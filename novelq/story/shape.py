"""Scopes, and how a book's chapters are divided into volumes and arcs. The numbers belong to code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import Literal

from novelq.story.notes import Tome
from novelq.story.plans import Part

GLOBAL = "global"
MOST_CHAPTERS = 10_000
LARGEST_VOLUME = 120
LARGEST_ARC = 20  # its outline has to fit in one answer

Role = Literal["architect", "writer", "editor"]
ROLES: tuple[Role, ...] = ("architect", "writer", "editor")


def chapter_scope(number: int) -> str:
    return f"chapter:{number}"


@lru_cache(maxsize=1024)
def chapter_of(scope: str) -> int | None:
    kind, _, number = scope.partition(":")
    return int(number) if kind == "chapter" else None


def ranges_written(ranges: Iterable[tuple[int, int]]) -> str:
    """Such as `1-12,14`."""
    merged: list[tuple[int, int]] = []
    for first, last in ranges:
        merged.append((merged.pop()[0] if merged and merged[-1][1] + 1 == first else first, last))
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in merged)


@dataclass(frozen=True, kw_only=True)
class Span:
    """A volume or an arc, in its place in the book."""

    scope: str
    title: str
    story: str
    first: int
    last: int

    @property
    def chapters(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def part(self) -> Part:
        return Part(title=self.title, story=self.story, chapters=len(self.chapters))


def lay_out(parts: Sequence[Part], first: int, prefix: str) -> list[Span]:
    spans = []
    for index, part in enumerate(parts, 1):
        last = first + part.chapters - 1
        spans.append(Span(scope=f"{prefix}{index}", title=part.title, story=part.story, first=first, last=last))
        first = last + 1
    return spans


def fit(parts: Sequence[Part], total: int, largest: int) -> list[Part]:
    """Scale the parts to exactly `total` chapters: merged if they are too many, and split where too large."""
    if len(parts) > total:
        edges = [len(parts) * index // total for index in range(total + 1)]
        parts = [
            Part(title=parts[start].title, story=" ".join(part.story for part in parts[start:end]), chapters=1)
            for start, end in pairwise(edges)
        ]
    fitted = []
    for part, size in zip(parts, _apportion(total, [part.chapters for part in parts]), strict=True):
        pieces = _apportion(size, [1] * ceil(size / largest))
        for index, chapters in enumerate(pieces, 1):
            share = f" ({index}/{len(pieces)})" if len(pieces) > 1 else ""
            fitted.append(Part(title=part.title + share, story=part.story + share, chapters=chapters))
    return fitted


def arrange(parts: Sequence[Part], tomes: Sequence[Tome], chapters: range, earlier: int) -> list[Part]:
    """Volumes for these chapters, with the author's own where they have set them. `earlier` volumes come before."""
    spans = lay_out(fit(parts, len(chapters), LARGEST_VOLUME), chapters.start, "")
    placed = [tome for tome in tomes if tome.first in chapters]
    edges = {span.first for span in spans if not any(tome.first < span.first <= tome.last for tome in placed)}
    edges |= {tome.first for tome in placed}
    edges |= {tome.last + 1 for tome in placed[-1:] if tome.last + 1 in chapters}
    titles = {tome.number: tome.title for tome in tomes if not tome.first}
    arranged = []
    for number, (first, end) in enumerate(pairwise([*sorted(edges), chapters.stop]), earlier + 1):
        within = [span for span in spans if span.first < end and first <= span.last]
        title = next((tome.title for tome in placed if tome.first == first), None) or titles.get(number)
        story = " ".join(dict.fromkeys(span.story for span in within))
        arranged.append(Part(title=title or within[0].title, story=story, chapters=end - first))
    return arranged


def _apportion(total: int, weights: Sequence[int]) -> list[int]:
    """Whole shares, none of them zero, in about the proportion of the weights."""
    edges, running, whole = [0], 0, sum(weights)
    for index, weight in enumerate(weights, 1):
        running += weight
        edges.append(
            min(max((2 * total * running + whole) // (2 * whole), edges[-1] + 1), total - len(weights) + index)
        )
    return [end - start for start, end in pairwise(edges)]
