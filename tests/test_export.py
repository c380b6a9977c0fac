import pytest
from markdown_it import MarkdownIt

from novelq.errors import BadInput
from novelq.manuscript.export import export


def test_an_export_has_every_chapter_once_in_order_under_its_heading(desk, tmp_path):
    book = desk(language="zh").run()
    book.book.chapter_file(2).write_text("\n")
    book.book.chapter_file(3).write_bytes(book.book.chapter_file(3).read_bytes()[:100] + bytes(9))
    assert export(book.book, tmp_path / "out.txt", range(1, 4)) == [2, 3]
    chapters = [f"第{n}章 {book.contents.entry(n).title}\n\n{book.contents.version(n).text}" for n in (1, 2, 3)]
    assert (tmp_path / "out.txt").read_text("utf-8") == "\n\n\n".join([book.status.title, *chapters]) + "\n"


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
