"""What goes into an export, whatever its format: the committed chapters, as the author has them in chapters/."""

import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from novelq.store.book import Book
from novelq.store.chapters import authors_copy
from novelq.story.chapter import LARGEST_FILE, Chapter
from novelq.story.values import one_line, printable
from novelq.textfiles import read_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_REHEARSAL = "This is placeholder text from a rehearsal. No model wrote it."
_BREAK = re.compile(r"(?:[*\-_#~＊※] *){3,}|#|⁂")
_NOT_XML = re.compile("[\ufffe\uffff]")


@dataclass(frozen=True)
class Imprint:
    author: str = ""
    cover: Path | None = None


class Section(NamedTuple):
    number: int  # 0 for what comes before chapter 1
    volume: str  # the title of the volume that it opens
    heading: str
    prose: str


@dataclass(frozen=True, kw_only=True)
class Edition:
    title: str
    language: str
    identifier: str
    changed_at: str
    imprint: Imprint
    sections: list[Section]
    unusable: list[int]  # chapters whose files are damaged, so that their committed text is used

    @property
    def has_volumes(self) -> bool:
        return any(section.volume for section in self.sections)


class Run(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False


def edition_of(book: Book, chapters: range, imprint: Imprint) -> Edition:
    contents = book.contents
    sections = [Section(0, "", "", _REHEARSAL)] * book.spec.rehearsal + list(_front(book) if chapters[0] == 1 else ())
    titles = {volume.title for volume in contents.volumes}
    unnamed = contents.layout.title  # a manuscript with no volumes of its own has one of its title
    unusable, volume_title = [], ""
    for number in chapters:
        if not (chapter := authors_copy(book, number)):
            unusable.append(number)
            chapter = Chapter.parse(contents.artifacts.text(contents.history.commits[number - 1]))
        volume, before = contents.volume_at(number), volume_title
        volume_title = volume.title if volume and len(titles) > 1 and volume.title != unnamed else ""
        heading = contents.language.heading(number, chapter.title)
        sections.append(
            Section(number, _clean(volume_title * (volume_title != before)), _clean(heading), _clean(chapter.prose))
        )
    return Edition(
        title=_clean(contents.title or book.name),
        language=contents.language.tag,
        identifier=uuid.uuid5(uuid.NAMESPACE_OID, f"novelq {book.spec.id} {chapters[0]}").urn,
        changed_at=max(commit.at for commit in contents.history.commits[chapters[0] - 1 : chapters[-1]]),
        imprint=Imprint(one_line(_clean(imprint.author)), imprint.cover),
        sections=sections,
        unusable=unusable,
    )


def paragraphs(prose: str) -> Iterator[list[Run] | None]:
    """None is a break between scenes. Of all Markdown, only emphasis is markup."""
    spaced = "\n\n" in prose
    for paragraph in filter(None, map(str.strip, re.split(r"\n\s*\n" if spaced else "\n", prose))):
        if _BREAK.fullmatch(paragraph):
            yield None
        else:
            yield list(_runs(paragraph)) if "*" in paragraph or "_" in paragraph else [Run(paragraph)]


def _runs(paragraph: str) -> Iterator[Run]:
    depth = {"em": 0, "strong": 0}
    for token in _emphasis().parseInline(paragraph)[0].children or ():
        if token.tag in depth:
            depth[token.tag] += token.nesting
        elif token.content:
            yield Run(token.content, depth["em"] > 0, depth["strong"] > 0)


@cache
def _emphasis() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable("emphasis")


def _front(book: Book) -> Iterator[Section]:
    if (path := book.chapter_file(0)).exists():
        for part in re.split(r"^(?=# )", read_text(path, LARGEST_FILE), flags=re.MULTILINE):
            if (section := Chapter.parse(_clean(part))).prose:
                yield Section(0, "", *section)


def _clean(text: str) -> str:
    return _NOT_XML.sub("", printable(text))
