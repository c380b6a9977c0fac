"""Choosing, of all the lines of a manuscript that look like headings, those that open its chapters."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median

from novelq.story.headings import Heading, heading_of, is_sentence

_LONGEST = 160  # characters of a heading, and a third as many in Chinese
_THIN = 200  # characters between the entries of a contents page
_TITLE_PAGE = 12  # lines
_SYNOPSIS = 1000  # characters, where a page that is headed as the contents sums up each chapter
_STOP = re.compile(r"[.!?…,;。！？，；\"”’」』][*_)）]*$")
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


def is_told(line: str) -> bool:
    """Whether a line reads as prose, and not as an entry in a list."""
    return len(line := line.strip()) > 100 or bool(_STOP.search(line[-8:]))


def chapter_marks(lines: Sequence[str], marks: Marks) -> tuple[Marks, list[list[int]]]:
    """The headings of the chapters, and for each contents page the lines of those that are only its entries."""
    found: Marks = {}
    listed: list[list[int]] = []
    for family in (_numbered(marks), _marked_up(lines, marks), _bare(lines, marks)):
        chosen, contents = _without_contents(lines, marks, family)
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


def _marked_up(lines: Sequence[str], marks: Marks) -> Marks:
    """The highest level that has several headings, unless those only head runs of the next."""
    plain = {
        index: one._replace(rest=lines[index].strip("# \t")) if one.kind == "named" else one
        for index, one in marks.items()  # "Prelude to War" is a title
        if one.level and (one.kind in ("plain", "bare", "chapter") or (one.kind == "named" and one.runs_on))
    }
    levels = sorted(level for level, count in Counter(one.level for one in plain.values()).items() if count > 1)
    for level, deeper in pairwise([*levels, 0]):
        own = [index for index, one in plain.items() if one.level == level]
        if not all(
            any(index + gap in plain and plain[index + gap].level == deeper for gap in (1, 2, 3)) for index in own
        ):
            end = next((index for index in marks if index > own[0] and marks[index].level), own[0])
            opens = marks[end].level > level or any(map(is_told, lines[own[0] + 1 : end]))
            is_title_page = plain[own[0]].kind == "plain" and not opens and end - own[0] < _TITLE_PAGE
            return {index: plain[index] for index in own[is_title_page:]}
    return {}


def _bare(lines: Sequence[str], marks: Marks) -> Marks:
    """Numbers alone, or before a title, that count up from 1. They may skip, or start again in each volume."""
    bare = {index: one for index, one in marks.items() if one.kind == "bare"}
    seen = Counter((one.number, one.rest.casefold()) for one in bare.values())
    items = {  # of a list in the prose, which unlike a contents page names nothing that comes again
        index
        for a, b in pairwise(bare)
        if bare[b].number == bare[a].number + 1 and not any(map(str.strip, lines[a + 1 : b]))
        for index in (a, b)
        if seen[bare[index].number, bare[index].rest.casefold()] == 1 and not bare[index].level
    }
    for with_title in (False, True):
        fitting = [
            index
            for index, one in bare.items()
            if bool(one.rest) == with_title and not (one.runs_on or is_sentence(one.rest) or index in items)
        ]
        chosen: Marks = {}
        last = 0
        for index, after in pairwise([*fitting, *fitting[-1:]]):
            number = bare[index].number
            if number in (last + 1, 1) or (0 < last < number <= last + 3 and bare[after].number == number + 1):
                chosen[index], last = bare[index], number
        if len(chosen) > 1:
            return chosen
    return {}


def _without_contents(lines: Sequence[str], marks: Marks, family: Marks) -> tuple[Marks, list[list[int]]]:
    """A contents page is a run of headings with next to nothing between them, beside a run that has chapters."""

    def is_contents(run: list[int], body: float) -> bool:
        gaps = [[lines[index].strip() for index in range(a + 1, b) if index not in marks] for a, b in pairwise(run)]
        above = [index for index in range(max(0, run[0] - 8), run[0]) if lines[index].strip()]
        kinds = [marks[index].kind if index in marks else "" for index in above if index not in named]
        if gaps and (kinds[-1:] == ["contents"] or kinds[-2:] == ["contents", "volume"]):
            return all(sum(map(len, gap)) < _SYNOPSIS for gap in gaps)
        # Very short chapters have words of their own, where the titles in a list come again.
        within = Counter(line.casefold() for gap in gaps for line in gap)
        own = [[line for line in gap if line and seen[line.casefold()] <= within[line.casefold()]] for gap in gaps]
        return body < _THIN and not any(len(gap) > 1 or any(map(is_told, gap)) for gap in own)

    runs: list[list[int]] = []
    for index, heading in family.items():
        if not runs or (heading.number and heading.number < family[runs[-1][-1]].number):
            runs.append([])
        runs[-1].append(index)
    if len(runs) < 2:
        return family, []
    sizes = [0, *accumulate(len(line.strip()) for line in lines)]
    seen = Counter(line.strip().casefold() for line in lines if len(line) <= _LONGEST)
    named = {index for index, one in marks.items() if one.kind == "named"}
    bodies = [median([sizes[b] - sizes[a + 1] for a, b in pairwise(run)] or [_THIN]) for run in runs]
    longest = max(bodies)
    pages = [run for run, body in zip(runs, bodies, strict=True) if body * 3 < longest and is_contents(run, body)]
    listed = {index for page in pages for index in page}
    return {index: one for index, one in family.items() if index not in listed}, pages
