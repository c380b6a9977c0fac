"""Finding the chapters of a manuscript, with no model. Every line ends up in a chapter, the front, or `left_out`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise, takewhile

from novelq.manuscript.marks import Marks, chapter_marks, is_told, marks_in
from novelq.manuscript.paragraphs import Lining
from novelq.story.chapter import Chapter
from novelq.story.headings import Heading, is_sentence
from novelq.story.measures import letters, tokens
from novelq.story.values import digest, one_line

_USUAL_CHAPTER = 4000  # tokens
_TITLE_TOKENS = 20
_EPIGRAPH = 12  # lines between a volume's heading and its first chapter's
_GUTENBERG = re.compile(r"^\W*(START|END) OF (?:THE |THIS )?PROJECT GUTENBERG.*$", re.MULTILINE | re.IGNORECASE)
_TITLED = re.compile(r"^(?:Title: +(.+)|书名[:：] *(.+)|\s*《(.+?)》.{0,20})$", re.MULTILINE)


@dataclass
class Manuscript:
    title: str
    chapters: list[Chapter] = field(default_factory=list)
    volumes: dict[int, str] = field(default_factory=dict)  # by their first chapters
    front: str = ""  # what comes before chapter 1, in Markdown
    left_out: str = ""  # a contents page, a licence
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def digest(self) -> str:
        return digest("".join(digest(chapter.markdown) for chapter in self.chapters))


def split(text: str, name: str) -> Manuscript:
    titled = _TITLED.search(text[:3000])
    text, boilerplate = _without_boilerplate(text)
    lining = Lining.of(text)
    if lining.width and not re.search(r"\S[^\S\n]*\n[^\S\n]*\S", text):  # every line has had a blank one put after it
        text = re.sub(r"\n[^\S\n]*\n", "\n", text)
    lines = text.split("\n")
    marks = marks_in(lines, lining.width)
    opening, listed = chapter_marks(lines, marks)
    book = Manuscript(one_line(next(filter(None, titled.groups()))) if titled else "")
    dropped = _contents_pages(lines, marks, listed, opening, lining.width)
    book.left_out = "\n".join([boilerplate, *(lines[index] for index in sorted(dropped))]).strip()
    for index in dropped:
        lines[index] = ""
        marks.pop(index, None)
    if not opening:
        book.title = book.title or name
        book.chapters = list(_by_length(lining.prose(lines[lines[0].startswith("Title: ") :])))
        book.remarks += ["It has no chapter headings, so it was cut at paragraphs by length."] * (
            len(book.chapters) > 1
        )
        return book
    _take_chapters(book, lines, marks, opening, lining)
    _take_front(book, lines[: min(opening)], marks, lining)
    book.title = book.title or name
    return book


def _without_boilerplate(text: str) -> tuple[str, str]:
    found = (
        {match[1].upper(): match for match in _GUTENBERG.finditer(text)} if "GUTENBERG" in text[:20_000].upper() else {}
    )
    start, end = found["START"].end() if "START" in found else 0, found["END"].start() if "END" in found else len(text)
    if farewell := re.search(r"^End of (?:the )?Project Gutenberg", text[max(0, end - 500) : end], re.MULTILINE):
        end = max(0, end - 500) + farewell.start()
    return text[start:end], text[:start] + text[end:]


def _contents_pages(lines: Sequence[str], marks: Marks, pages: list[list[int]], opening: Marks, width: int) -> set[int]:
    """Their entries, and the lists about them, as of illustrations. A line that is in doubt is kept."""

    def following(start: int) -> Iterator[int]:
        rest = takewhile(lambda index: index not in stops, range(start + 1, len(lines)))
        return (index for index in rest if lines[index].strip())

    def ends_list(at: int, stretch: list[int]) -> bool:
        """At a wider gap or at prose. One short sentence among many entries is only a caption."""
        index, ahead = stretch[at], stretch[at + 1 : at + 4]
        if len(lines[index]) > 100 or (width and len(lines[index]) >= 0.8 * width and index + 1 in ahead):
            return True
        if at > 1 and index - stretch[at - 1] > stretch[1] - stretch[0] and not {index, stretch[at - 1]} & marks.keys():
            return True
        about = stretch[max(0, at - 10) : at + 10]
        return is_told(lines[index]) and (len(ahead) < 3 or sum(is_told(lines[one]) for one in about) * 3 > len(about))

    dropped = {index for page in pages for index in range(page[0], page[-1] + 1) if index not in opening}
    heads, first = [index for index, one in marks.items() if one.kind == "contents"], min(opening, default=0)
    stops, titles = {*opening, *dropped, *heads}, {letters(one.rest) for one in opening.values() if one.rest}
    lists = []
    for head in heads:
        stretch = list(following(head))
        entries = stretch[: next((at for at in range(len(stretch)) if ends_list(at, stretch)), None)]
        after = next((index for index in range(max([head, *entries]) + 1, len(lines)) if lines[index].strip()), -1)
        if head < first or after in dropped or any(letters(lines[index]) in titles for index in entries):
            dropped.update([head, *(entries if after in dropped else ())])
            lists.append(entries)
    for page in pages:
        rest = following(page[-1])
        # The last entry may have a title on a line of its own, if the others do.
        own = sum(bool(lines[index].strip()) and index not in marks for index in range(page[-2] + 1, page[-1]))
        dropped.update(index for index in islice(rest, own) if index - page[-1] < page[-1] - page[-2])
        lists.append(list(takewhile(lambda index: index in marks and not is_told(lines[index]), rest)))
    for entries in lists:
        # The headings at the end are those of what comes next: a volume, a prologue.
        kept = [at for at, index in enumerate(entries) if at >= len(entries) - 3 and index in marks]
        kept = [at for at in kept if marks[entries[at]].kind in ("volume", "named") or marks[entries[at]].level]
        volumes = [at for at in kept if marks[entries[at]].kind == "volume"]
        dropped.update(entries[: min([*volumes[-1:], *kept[-1:]], default=None)])
    return dropped


def _take_chapters(book: Manuscript, lines: list[str], marks: Marks, opening: Marks, lining: Lining) -> None:
    """A section with no number, such as an interlude, stays in the chapter before it, so the numbers hold."""
    starts = list(opening)
    volumes, carried = _volume_lines(lines, marks, opening), {}
    for start, line in volumes.items():
        carried[start] = (marks.pop(line).rest or lines[line].strip("# \t"), lines[line + 1 : start])
        lines[line:start] = [""] * (start - line)
    bodies = [lines[start + 1 : end] for start, end in pairwise([*starts, len(lines)])]
    subtitled = sum(
        not opening[start].rest and bool(_subtitle(body)) for start, body in zip(starts, bodies, strict=True)
    )
    numbers = {start: opening[after].number for start, after in pairwise(starts)}  # of the next heading
    expected, repeated = 1, ""
    for start, body in zip(starts, bodies, strict=True):
        heading, (volume, epigraph) = opening[start], carried.get(start, ("", []))
        title, repeated = heading.rest or repeated, ""
        if not title and subtitled * 3 > 2 * len(starts) and (title := _subtitle(body)):
            body = body[body.index(title) + 1 :]
        if volume and any(map(str.isalnum, volume)):
            book.volumes[len(book.chapters) + 1] = one_line(volume)
        if not (prose := lining.prose([*epigraph, "", *body])):
            book.left_out += f"\n{lines[start]}"
            repeated = title * (heading.number == numbers.get(start))
            continue
        if heading.number == 0 and heading.kind == "chapter" and not book.chapters:
            book.front = Chapter(title or lines[start].strip("# "), prose).markdown
            continue
        book.chapters.append(Chapter(one_line(title).strip("# "), prose))
        if heading.number not in (0, 1, expected):
            book.remarks.append(
                f"Chapter {len(book.chapters)} is numbered {heading.number} in the file, after {expected - 1}."
            )
        expected = heading.last + 1


def _volume_lines(lines: Sequence[str], marks: Marks, opening: Marks) -> dict[int, int]:
    """For each chapter that opens a volume, the line of the volume's heading."""

    def opens_volume(heading: Heading, chapter: Heading, index: int, start: int) -> bool:
        if heading.kind == "volume":
            return not (heading.runs_on or is_sentence(heading.rest))
        adjoins = not any(line.strip() for line in lines[index + 1 : start])
        return heading.kind == "plain" and heading.level < chapter.level and levels[heading.level] > 1 and adjoins

    levels = Counter(heading.level for heading in marks.values() if heading.kind == "plain")
    found = {}
    for before, start in pairwise([-1, *opening]):
        for index in range(start - 1, max(before, start - 2 * _EPIGRAPH), -1):
            if index in marks and marks[index].kind == "named":
                break
            if index in marks and opens_volume(marks[index], opening[start], index, start):
                found[start] = index
                break
    return found


def _subtitle(body: Sequence[str]) -> str:
    """The line after a heading, if it reads like a title."""
    first, second = [*islice((line for line in body if line.strip()), 2), "", ""][:2]
    ends_as_title = first.strip()[-1:].isalnum() or (first.isupper() and first.strip()[:1].isalpha())
    return (
        first
        if second and tokens(first.strip()) <= _TITLE_TOKENS and ends_as_title and not second.strip()[0].islower()
        else ""
    )


def _take_front(book: Manuscript, lines: list[str], marks: Marks, lining: Lining) -> None:
    first = next((index for index, line in enumerate(lines) if line.strip() and not line.startswith("Title: ")), None)
    if first is not None and not book.title and (first not in marks or marks[first].kind == "plain"):
        words = lines[first].strip("#*_ \t\u3000")
        spoken = is_told(words) and words.startswith(tuple('"“‘「'))
        book.title = words if tokens(words) <= _TITLE_TOKENS and not is_sentence(words) and not spoken else ""
    starts = [
        index
        for index, heading in marks.items()
        if index < len(lines)
        and (heading.level or (heading.kind == "named" and not heading.runs_on and not is_sentence(heading.rest)))
    ]
    sections = []
    for start, end in pairwise([-1, *starts, len(lines)]):
        title = lines[start].strip("#*_ \t\u3000") if start >= 0 else ""
        own = (
            line
            for line in lines[start + 1 : end]
            if not (book.title and letters(line.removeprefix("Title: ")) == letters(book.title))
        )
        prose, named = lining.prose(list(own)), title and letters(title) != letters(book.title)
        if prose:
            sections.append(Chapter(title, prose).markdown if named else f"{prose}\n")
        elif named:
            book.left_out += f"\n{title}"
    book.front = "\n".join([*sections, book.front]).strip()


def _by_length(prose: str) -> Iterator[Chapter]:
    run: list[str] = []
    size, left = 0, tokens(prose)
    for paragraph in prose.split("\n\n"):
        run.append(paragraph)
        size, left = size + tokens(paragraph), left - tokens(paragraph) - 1
        is_break = not any(map(str.isalnum, paragraph))
        if size >= _USUAL_CHAPTER * (0.6 if is_break else 1.2) and left > _USUAL_CHAPTER // 2:
            yield Chapter("", "\n\n".join(run))
            run, size = [], 0
    yield from [Chapter("", "\n\n".join(run))] * any(run)
