"""A manuscript's file as text, with its headings and emphasis marked as in Markdown."""

import posixpath
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lxml import etree

from novelq.errors import BadInput
from novelq.story.values import printable
from novelq.textfiles import read_text

LARGEST_MANUSCRIPT = 100_000_000  # bytes
_LARGEST_UNPACKED = 400_000_000  # bytes of markup
TEXTS = (".txt", ".md", ".markdown", ".text")
KINDS = (*TEXTS, ".docx", ".epub")
_BLOCKS = {"p", "div", "li", "blockquote", "tr", "pre", "section", "dt", "dd", "figcaption", "hr", "body"}
_SKIPPED = {"head", "script", "style", "nav", "rt", "rp", "svg"}
_UNDERLINED = re.compile(r"(\A|\n\n)(\w.{0,79}(?<=\w))[ \t]*\n(?:(=)={2,}|-{3,})[ \t]*$", re.MULTILINE)

_Run = tuple[str, bool]  # words, and whether they are emphasised


def text_of(path: Path) -> str:
    return unicodedata.normalize("NFC", printable(_raw(path)))


def _raw(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in KINDS:
        raise BadInput(
            f"Can't read {path.name}. Save it as one of: {', '.join(KINDS)}."
            if path.exists()
            else f"There is no {path}."
        )
    if suffix in TEXTS:
        text = read_text(path, LARGEST_MANUSCRIPT).replace("\f", "\n").replace("\v", "\n")
        return _UNDERLINED.sub(lambda match: f"{match[1]}{'#' if match[3] else '##'} {match[2]}", text)
    try:
        with zipfile.ZipFile(path) as archive:
            markup = sum(
                one.file_size
                for one in archive.infolist()
                if suffix == ".docx" or not re.search(r"\.(jpe?g|png|gif|[ot]tf)$", one.filename)
            )
            if path.stat().st_size > LARGEST_MANUSCRIPT or markup > _LARGEST_UNPACKED:
                raise BadInput(
                    f"{path} is over the limit of {LARGEST_MANUSCRIPT:,} bytes, or {_LARGEST_UNPACKED:,} unpacked."
                )
            return "\n\n".join(_docx(path) if suffix == ".docx" else _epub(archive))
    except OSError as error:
        raise BadInput(f"Can't read {path}: {error.strerror}.") from None
    except (zipfile.BadZipFile, KeyError, IndexError, ValueError, RuntimeError, etree.LxmlError) as error:
        raise BadInput(f"{path} is damaged, locked, or not really a {suffix} file ({error}).") from None


def _paragraph(runs: Iterable[_Run], level: int) -> str:
    parts = []
    for emphasised, group in groupby(runs, lambda run: run[1] and not level):
        words = "".join(text for text, _ in group)
        parts.append(re.sub(r"^(\s*)(\S.*?)(\s*)$", r"\1*\2*\3", words, flags=re.MULTILINE) if emphasised else words)
    text = "\n".join(filter(None, map(str.strip, "".join(parts).split("\n"))))
    return f"{'#' * level} {' '.join(text.split())}" if level and text else text


def _docx(path: Path) -> Iterator[str]:
    """Every paragraph, in tables and tracked insertions too."""
    import docx
    from docx.oxml.ns import qn

    document = docx.Document(str(path))
    names = {style.style_id: (style.name or "").lower() for style in document.styles}
    yield from [f"Title: {document.core_properties.title}"] * bool(document.core_properties.title)
    for paragraph in document.element.body.iter(qn("w:p")):
        style = names.get(paragraph.style, "")
        level = int(heading[1] or 0) + 1 if (heading := re.fullmatch(r"heading (\d)|title", style)) else 0
        own = (run for run in paragraph.iter(qn("w:r")) if next(run.iterancestors(qn("w:p"))) is paragraph)
        runs = ((run.text, run.rPr is not None and run.rPr.i is not None and run.rPr.i.val) for run in own)
        if not style.startswith("toc") and (text := _paragraph(runs, level)):
            yield text


def _epub(archive: zipfile.ZipFile) -> Iterator[str]:
    def xml(name: str) -> Any:  # noqa: ANN401 - lxml's own elements
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False, no_network=True))

    if "META-INF/encryption.xml" in archive.namelist() and b"html" in archive.read("META-INF/encryption.xml"):
        raise ValueError("its text is encrypted")
    package = xml(name := xml("META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path"))
    items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    yield from (f"Title: {title.text}" for title in package.findall(".//{*}title")[:1] if title.text)
    authors = {creator.text for creator in package.iterfind(".//{*}creator")}
    for item in (items[reference.get("idref")] for reference in package.iterfind(".//{*}itemref")):
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split():
            content = archive.read(
                posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(item.get("href"))))
            )
            yield from (line for line in _page(content) if line not in authors or b"titlepage" not in content)


def _page(content: bytes) -> Iterator[str]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # An HTML parser takes all that follows <title/> for a title.
    page = etree.fromstring(re.sub(rb"<(?:title|script|style)[^>]*/>", b"", content), parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):  # it drops the rest
        raise ValueError("a page has too many tags that are never closed")
    runs: list[_Run] = []
    emphasis = headed = 0
    walk = etree.iterwalk(page, events=("start", "end")) if page is not None else None
    for event, element in walk or ():
        tag, opens = element.tag, event == "start"
        level = int(tag[1]) if re.fullmatch(r"h\d", tag) else 0
        headed += bool(level) * (1 if opens else -1)
        if headed and tag in _BLOCKS and len("".join(element.itertext())) < 100:  # the lines of one heading
            runs.append((" ", False))
        elif tag in _BLOCKS or level:
            yield from filter(None, [_paragraph(runs, 0 if opens else level), "* * *" * (tag == "hr" and opens)])
            runs = []
        emphasis += (tag in ("em", "i")) * (1 if opens else -1)
        if opens and tag in _SKIPPED and walk:
            walk.skip_subtree()
        else:
            words = re.sub(r"[ \t\r\n]+", " ", (element.text if opens else element.tail) or "")
            runs.append(({"br": "\n", "td": " "}.get(tag, "") * opens + words, emphasis > 0))
