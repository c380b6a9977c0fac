"""Reading the chapters and volumes out of an outline as an author writes it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from novelq.errors import BadInput
from novelq.story.headings import Heading, heading_of, is_sentence
from novelq.story.lengths import length_in
from novelq.story.measures import tokens
from novelq.story.notes import Source, Tome, Written
from novelq.story.numerals import CHINESE_NUMBER, number_of
from novelq.story.shape import MOST_CHAPTERS
from novelq.story.values import digest, tidy

_SIZE = (
    r"(?:~|about |approx\.? ?|约)?(?:\d[\d,]*k?(?: ?[-–~] ?\d[\d,]*k?)? ?words"
    rf"|{CHINESE_NUMBER}(?:[-–~到]{CHINESE_NUMBER})? ?字(?:左右)?)"
)
_LENGTH = re.compile(
    rf"[(（\[【|] *({_SIZE}) *(?:[)）\]】|]|$)|^\W*(?:(?:target )?length|words|word count|字数|篇幅)\W+(.{{1,30}})$",
    re.IGNORECASE | re.MULTILINE,
)
_RANGE = re.compile(
    rf"[(（\[, ，]*(?:(?:chapters?|chs?\.?) ?|第)?({CHINESE_NUMBER})章? ?(?:[-–—~～至到]+|to)"
    rf" ?第?({CHINESE_NUMBER}) ?(?:章|(?<=\d)(?![\d ]*\w))[)）\]]?",
    re.IGNORECASE,
)
_CELL = re.compile(r"(?<=.{6})\| *(\d[\d,]{2,5}) *\|")  # of a table, past the chapter's number
_MARKED = re.compile(r"(?:\*\*?|[\"“《「])(.+?)(?:\*\*?|[\"”》」])")
_AFTER_TITLE = re.compile(r" [-–—]+ |[—：|]|: |\*\*")
_OF_CHAPTERS = re.compile(r"outline|chapter|大纲|细纲|章|目录", re.IGNORECASE)
_TITLE_TOKENS = 24


@dataclass
class _Block:
    heading: Heading | None  # None for what is about the whole book
    lines: list[str] = field(default_factory=list)

    @property
    def is_entry(self) -> bool:
        return self.heading is not None and self.heading.kind != "volume"


def read_outline(name: str, text: str, starts: Mapping[int, int]) -> Source:
    """`starts` has the first chapters of the volumes, for an outline that counts from 1 in each."""
    text = tidy(text)
    blocks = _without_trailing_notes(list(_blocks(text.split("\n"))))
    entries: list[Written] = []
    volumes: list[Tome] = []
    offset, opens_volume = 0, False
    for block in blocks:
        if (heading := block.heading) and heading.kind == "volume":
            volumes.append(_tome(heading))
            opens_volume = True
        elif heading:
            if opens_volume and heading.number == 1 and volumes[-1].number > 1:
                offset = _start_of(volumes[-1], name, starts, entries) - 1
            entries.append(_written(block, heading, offset))
            if volumes:
                tome = volumes[-1]
                volumes[-1] = tome.model_copy(
                    update={"first": tome.first or entries[-1].first, "last": max(tome.last, entries[-1].last)}
                )
            opens_volume = False
    if (last := max([0, *(one.last for one in entries), *(one.last for one in volumes)])) > MOST_CHAPTERS:
        raise BadInput(f"{name} goes up to chapter {last:,}, and a book has at most {MOST_CHAPTERS:,}.")
    general = tidy("\n".join(line for block in blocks if not block.is_entry for line in block.lines))
    return Source(name=name, digest=digest(" ".join(text.split())), general=general, entries=entries, volumes=volumes)


def _blocks(lines: list[str]) -> Iterator[_Block]:
    """A numbered list or table is of chapters only in an outline with no others, under a line that says so."""
    headings = [heading_of(line.lstrip("| ")) for line in lines]
    sure = {
        heading.number for heading in headings if heading and heading.kind == "chapter" and not _may_be_prose(heading)
    }
    listed = not any(heading and heading.kind == "chapter" for heading in headings)
    block, above, expected, outer = _Block(None), "", 0, 2
    for line, heading in zip(lines, headings, strict=True):
        kind, level = (heading.kind, heading.level) if heading else (None, 0)
        if heading and kind == "bare" and listed and not heading.runs_on and not line[0].isspace():
            opens = _OF_CHAPTERS.search(above) or (block.heading and block.heading.kind == "volume")
            kind = "chapter" if heading.number == expected or (opens and not block.is_entry) else kind
        elif (
            heading
            and _may_be_prose(heading)
            and (kind == "volume" or heading.number in sure or heading.number != (expected or 1))
        ):
            kind = None
        is_inner = block.is_entry and block.heading and level > (block.heading.level or outer)
        if heading and heading.number and (kind == "chapter" or (kind == "volume" and not is_inner)):
            yield block
            block, expected = _Block(heading), heading.last + 1 if kind == "chapter" else expected
        elif level and not is_inner:
            yield block
            block, expected, outer = _Block(None), 0, max(outer, level)
        block.lines.append(line)
        above = line if any(map(str.isalpha, line)) and len(line) < 80 else above
    yield block


def _may_be_prose(heading: Heading) -> bool:
    """Such as a remark that chapter 40 pays this off."""
    return heading.runs_on and not heading.level


def _without_trailing_notes(blocks: list[_Block]) -> list[_Block]:
    """Where entries are single paragraphs, what follows the last of a run is about the book again."""
    entries = [block for block in blocks if block.is_entry]
    if sum("\n\n" in "\n".join(block.lines).strip() for block in entries) * 2 >= len(entries):
        return blocks
    parted = []
    for block, following in zip(blocks, [*blocks[1:], _Block(None)], strict=True):
        cut = block.lines.index("") if block.is_entry and not following.is_entry and "" in block.lines else None
        parted += (
            [block] if cut is None else [_Block(block.heading, block.lines[:cut]), _Block(None, block.lines[cut:])]
        )
    return parted


def _start_of(tome: Tome, name: str, starts: Mapping[int, int], entries: list[Written]) -> int:
    if not (first := tome.first or (entries[-1].last + 1 if entries else starts.get(tome.number))):
        raise BadInput(
            f"{name} counts volume {tome.number} from chapter 1, and nothing says where that volume starts. "
            f"Put its chapters in its heading, such as: Volume {tome.number} (chapters 41-80)"
        )
    return first


def _tome(heading: Heading) -> Tome:
    span = _RANGE.search(heading.rest)
    first, last = (number_of(span[1]), number_of(span[2])) if span else (0, 0)
    title = _title(_RANGE.sub("", heading.rest).lstrip(" :：-–—"), sure=True)
    return Tome(number=heading.number, title=title, first=first, last=max(first, last))


def _written(block: _Block, heading: Heading, offset: int) -> Written:
    text = "\n".join(block.lines).strip()
    first, _, body = text.partition("\n")
    size = _LENGTH.search(_CELL.sub(r"| \1 words |", first)) or next(
        (one for one in _LENGTH.finditer(body) if one[2]), None
    )
    words = length_in(f"Length: {size[1] or size[2]}") or length_in(f"每章{size[1] or size[2]}") if size else None
    sure = bool(heading.level) or "\n" in text or not heading.rest.isascii()
    return Written(
        first=heading.number + offset,
        last=heading.last + offset,
        title="" if heading.runs_on and heading.rest.isascii() else _title(_LENGTH.sub("|", heading.rest), sure=sure),
        text=text,
        words=words if heading.number == heading.last else None,
    )


def _title(rest: str, *, sure: bool) -> str:
    """What follows the number may be a title, a summary, or one and then the other."""
    if marked := _MARKED.match(rest):
        return marked[1].strip()
    title, *more = (part.strip(" *") for part in _AFTER_TITLE.split(rest, maxsplit=1))
    is_title = tokens(title) <= _TITLE_TOKENS and not is_sentence(title)
    return (
        title
        if is_title and (sure or any(more) or sum(w[0].isupper() for w in title.split()) * 2 > title.count(" ") + 1)
        else ""
    )
