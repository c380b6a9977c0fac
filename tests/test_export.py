import zipfile

import docx
import pytest
from lxml import etree
from markdown_it import MarkdownIt

from novelq.errors import BadInput
from novelq.flow import authoring
from novelq.flow.publishing import export, publish
from novelq.manuscript.edition import Imprint
from novelq.manuscript.sources import manuscript_at


def test_an_export_has_every_chapter_once_in_order_under_its_heading(desk, tmp_path):
    book = desk(language="zh").run()
    book.book.chapter_file(2).write_text("\n")
    book.book.chapter_file(3).write_bytes(book.book.chapter_file(3).read_bytes()[:100] + bytes(9))
    assert export(book.book, tmp_path / "out.txt", range(1, 4)).unusable == [2, 3]
    chapters = [f"第{n}章 {book.contents.entry(n).title}\n\n{book.contents.version(n).text}" for n in (1, 2, 3)]
    assert (tmp_path / "out.txt").read_text("utf-8") == "\n\n\n".join([book.status.title, *chapters]) + "\n"


def test_the_title_page_of_an_epub_is_not_taken_for_prose(desk, tmp_path):
    book = desk().run()
    export(book.book, tmp_path / "out.epub", range(1, 4), Imprint(author="Your Name"))
    manuscript = manuscript_at(tmp_path / "out.epub")
    assert (manuscript.front, len(manuscript.chapters)) == ("", 3)


def test_text_stays_text_in_markdown_and_the_authors_edit_is_what_is_exported(desk, tmp_path):
    book = desk(chapters=1).run()
    lines = ["<script>x</script> &amp; [a](b) ![c](d)", "# Not a heading", "1953. A wet year", "- Non.", "> so", "```"]
    edited = "\n\n".join(["# A <b> #", *lines, "She *knew*.", "* * *", "===\n"])
    book.book.chapter_file(1).write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    export(book.book, tmp_path / "out.md", range(1, 2))
    tokens = MarkdownIt().parse((tmp_path / "out.md").read_text("utf-8"))
    inline = [token.children for token in tokens if token.children]
    assert ["".join(part.content for part in parts) for parts in inline][1:] == [
        "Chapter 1: A <b> #",
        *lines,
        "She knew.",
        "===",
    ]
    assert {token.tag for token in tokens} == {"", "h1", "h2", "p", "hr"}
    assert {part.type for parts in inline for part in parts} == {"text", "em_open", "em_close"}


@pytest.mark.parametrize(
    ("target", "complaint"), [("out.pdf", "End it in"), ("books/tide/chapters/0001.md", "own files")]
)
def test_an_export_is_refused_where_it_would_mislead_or_overwrite_the_book(desk, tmp_path, target, complaint):
    with pytest.raises(BadInput, match=complaint):
        export(desk(chapters=1).run().book, tmp_path / target, range(1, 2))


@pytest.mark.parametrize("suffix", [".epub", ".docx"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_epub_or_a_docx_reads_back_as_the_same_chapters_with_text_as_text(desk, tmp_path, suffix, language):
    book, target = desk(language=language).run(), tmp_path / f"out{suffix}"
    prose = "She *knew* that 1 < 2 & <script>x</script>.\n\n* * *\n\nThe end."
    book.book.chapter_file(2).write_text(f"# A <b> & \x07c\n\n{prose}\x0b\x1b\uffff\n", "utf-8")
    export(book.book, target, range(1, 4), Imprint("A & B"))
    again = manuscript_at(target)
    assert (again.title, again.chapters[1]) == (book.status.title, ("A <b> & c", prose))
    assert [again.chapters[n - 1].prose for n in (1, 3)] == [book.contents.version(n).text for n in (1, 3)]
    if suffix == ".docx":
        assert [run.text for part in docx.Document(target).paragraphs for run in part.runs if run.italic] == ["knew"]


def test_an_epub_has_nested_contents_a_cover_and_an_identifier_that_stays_as_the_book_grows(desk, tmp_path):
    (cover := tmp_path / "cover.gif").write_bytes(b"GIF89a\x01\x00\x01\x00" + bytes(40))
    book, identifiers = desk(chapters=62, words=50, window=32).run(), []
    for last in (2, 62):
        export(book.book, tmp_path / "out.epub", range(1, last + 1), Imprint(cover=cover))
        with zipfile.ZipFile(tmp_path / "out.epub") as archive:
            package, contents = (etree.fromstring(archive.read(f"EPUB/{name}")) for name in ("book.opf", "nav.xhtml"))
            assert (archive.namelist()[0], archive.read("EPUB/cover.gif")) == ("mimetype", cover.read_bytes())
        identifiers.append(package.findtext(".//{*}identifier"))
    assert identifiers[0] == identifiers[1]
    assert [len(volume.findall(".//{*}li")) for volume in contents.findall(".//{*}nav/{*}ol/{*}li")] == [31, 31]
    with pytest.raises(BadInput, match="not a JPEG"):
        export(book.book, tmp_path / "out.epub", range(1, 2), Imprint(cover=book.book.chapter_file(1)))


def test_a_serial_is_published_in_order_once_and_then_locked(desk, tmp_path):
    book = desk().run()
    book.edit(1, "She *ran*.")
    assert [path.name for path in publish(book.book, tmp_path / "out", 2)[1]] == ["0001.txt", "0002.txt"]
    assert (tmp_path / "out/0001.txt").read_text("utf-8").endswith("\n\nShe ran.\n")
    assert [path.name for path in publish(book.book, tmp_path / "out", 2)[1]] == ["0003.txt"]
    with pytest.raises(BadInput, match="no chapter that is ready"):
        publish(book.book, tmp_path / "out", 1)
    with pytest.raises(BadInput, match="locked"):
        book.do(authoring.order, [authoring.wish(3, "Again.")])
