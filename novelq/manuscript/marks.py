"""Choosing, of all the lines of a manuscript that look like headings, those that open its chapters."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median

from novelq.story.headings import Heading, heading_of, is_sentence

_LONGEST = 160  # characters of a heading, and a third as many in Chinese
_THIN = 200  # characters between the entries of a contents page
_UNITS = "章回话話集节節"  # of which the later may be parts of the earlier

Marks = dict[int, Heading]  # by line


def marks_in(lines: Sequence[str], width: int) -> Marks:
    """In wrapped text, a line that only goes on from the one before is no heading."""
    marks = {}
    for index, line in enumerate(lines):
        words = line.strip()
        if words and len(words) <= _LONGEST and (heading := heading_of(words)):
            if heading.kind == "volume" and "第" in heading.rest:  # 第一卷 风起 第一章 少年
                inner = heading_of(heading.rest[heading.rest.rindex("第") :])
                heading = inner if inner and inner.kind == "chapter" else heading
            before = lines[index - 1].strip() if index else ""
            goes_on = width and len(before) >= 0.8 * width and not is_sentence(before) and index - 1 not in marks
            if heading.level or not (goes_on or (heading.unit and len(words) > _LONGEST // 3)):
                marks[index] = heading
    return marks


def chapter_marks(lines: Sequence[str], marks: Marks) -> tuple[Marks, list[int]]:
    """The headings of the chapters, and the lines of those that are only entries of a contents page."""
    sizes = [0, *accumulate(len(line.strip()) for line in lines)]
    found: Marks = {}
    listed: list[int] = []
    for family in (_numbered, _marked_up, _bare):
        chosen, contents = _without_contents(family(marks), sizes)
        listed += contents
        if len(chosen) > 1:
            return chosen, listed
        found = found or chosen
    return {index: heading for index, heading in found.items() if heading.number}, listed


def _numbered(marks: Marks) -> Marks:
    """A line that could be a mere sentence counts only if it has the next number, and no surer line has that."""
    named = {index: heading for index, heading in marks.items() if heading.kind == "chapter"}
    units = Counter(heading.unit for heading in named.values())
    unit = next((unit for unit in _UNITS if units[unit] > 1 and units[unit] * 30 > units.total()), "")
    named = {index: one for index, one in named.items() if one.unit in (unit, "") or not unit}
    if sum(bool(one.level) for one in named.values()) * 2 > len(named):
        named = {index: one for index, one in named.items() if one.level or not _is_doubtful(one)}
    chosen: Marks = {}
    last, ahead, sure = 0, {}, 0
    for index in reversed(named):
        ahead[index], sure = sure, sure if _is_doubtful(named[index]) else named[index].number
    for index, heading in named.items():
        if not _is_doubtful(heading) or (heading.number == last + 1 != ahead[index] and not _is_prose(heading)):
            chosen[index], last = heading, heading.last
    return chosen


def _is_doubtful(heading: Heading) -> bool:
    return not heading.level and (heading.runs_on or (is_sentence(heading.rest) and not heading.rest.isupper()))


def _is_prose(heading: Heading) -> bool:
    return heading.runs_on and is_sentence(heading.rest)


def _marked_up(marks: Marks) -> Marks:
    """The highest level that has several headings, unless those only head runs of the next."""
    plain = {index: one for index, one in marks.items() if one.level and one.kind in ("plain", "bare", "chapter")}
    levels = sorted(level for level, count in Counter(one.level for one in plain.values()).items() if count > 1)
    for level, deeper in pairwise([*levels, 0]):
        own = [index for index, one in plain.items() if one.level == level]
        if not all(
            any(index + gap in plain and plain[index + gap].level == deeper for gap in (1, 2, 3)) for index in own
        ):
            return {index: plain[index] for index in own}
    return {}


def _bare(marks: Marks) -> Marks:
    """Numbers alone, or before a title, that count up from 1. They may start again, in each volume."""
    for with_title in (False, True):
        chosen: Marks = {}
        last = 0
        for index, heading in marks.items():
            fits = bool(heading.rest) == with_title and not (heading.runs_on or is_sentence(heading.rest))
            if heading.kind == "bare" and fits and heading.number in (last + 1, 1):
                chosen[index], last = heading, heading.number
        if len(chosen) > 1:
            return chosen
    return {}


def _without_contents(marks: Marks, sizes: Sequence[int]) -> tuple[Marks, list[int]]:
    """A contents page is a run of headings with next to nothing between them, beside a run that has chapters."""
    runs: list[list[int]] = []
    for index, heading in marks.items():
        if not runs or (heading.number and heading.number < marks[runs[-1][-1]].number):
            runs.append([])
        runs[-1].append(index)
    bodies = [median([sizes[b] - sizes[a + 1] for a, b in pairwise(run)] or [_THIN]) for run in runs]
    thin = [body < _THIN and body * 4 < max(bodies) for body in bodies]
    listed = [index for run, is_thin in zip(runs, thin, strict=True) if is_thin for index in run]
    return {
        index: marks[index] for run, is_thin in zip(runs, thin, strict=True) if not is_thin for index in run
    }, listed
