import textwrap
import zipfile

import pytest

from novelq.errors import BadInput
from novelq.flow import authoring, publishing, versions
from novelq.flow.verify import verify
from novelq.manuscript.sources import manuscript_at
from novelq.manuscript.splitting import split
from tests.harness.desk import Desk

EN = "She walked to the quay, and the boat was not there. " * 6 + "Nobody had seen it."
ZH = "她走到码头，船却不在那里。" * 20
CHINESE = (
    f"楔子\n\n那年大旱。\n\n第一卷 潮\n\n第一章 夜雨\n\n{ZH}\n\n第三回合，他输了。\n\n"
    f"第二章 渡口\n\n{ZH}\n\n第三章 归来\n\n{ZH}\n"
)


@pytest.mark.parametrize(
    "headings",
    [
        ("Chapter 1: Ebb", "Chapter 2: Flood", "Chapter 3: Slack"),
        ("CHAPTER I. Ebb", "CHAPTER II. Flood", "CHAPTER III. Slack"),
        ("Chapter Twenty-One\n\nEbb", "Chapter Twenty-Two\n\nFlood", "Chapter Twenty-Three\n\nSlack"),
        ("# The Book\n\n## Ebb", "## Flood", "## Slack"),
        ("**Chapter 1 — Ebb**", "**Chapter 2 — Flood**", "**Chapter 3 — Slack**"),
        ("1. Ebb", "2. Flood", "3. Slack"),
        ("I\n\nEbb", "II\n\nFlood", "III\n\nSlack"),
        ("PART ONE\n\nChapter 1 Ebb", "Chapter 2 Flood", "PART TWO\n\nChapter 1 Slack"),
        ("正文 第001章 Ebb", "【第2章】Flood", "第一卷 潮 第三章 Slack"),
        ("第一百回　Ebb", "第一百一回　Flood", "第一百二回　Slack"),
    ],
)
def test_chapters_are_found_under_the_headings_that_books_have(headings):
    body = f"{EN}\n\nChapter 2 of the manual was missing.\n\n1. Buy rope.\n\n{EN}"
    book = split("".join(f"{heading}\n\n{body}\n\n" for heading in headings), "book")
    assert (book.chapters, book.remarks[1:]) == ([(title, body) for title in ("Ebb", "Flood", "Slack")], [])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("gb18030"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n\n", "\n\u3000\u3000").replace(" ", "\u3000").encode("utf-16"),
        lambda text: text.replace("\n", " \n\n").encode(),
        lambda text: f"目录\n楔子\n第一章 夜雨\n第二章 渡口\n第三章 归来\n\n{text}".encode(),
    ],
)
def test_a_manuscript_as_people_save_it_has_the_same_chapters_and_its_prologue_is_not_one(tmp_path, save):
    (path := tmp_path / "book.txt").write_bytes(save(CHINESE))
    book = manuscript_at(path)
    assert book.chapters == [("夜雨", f"{ZH}\n\n第三回合，他输了。"), ("渡口", ZH), ("归来", ZH)]
    assert (book.front, book.volumes) == ("# 楔子\n\n那年大旱。", {1: "潮"})


def test_wrapped_lines_are_joined_and_an_epilogue_stays_with_the_last_chapter():
    wrapped = "\n\n".join([textwrap.fill(EN, 70)] * 3)
    book = split(f"CHAPTER I\n\n{wrapped}\n\nCHAPTER II\n\n{wrapped}\n\nEPILOGUE\n\nShe left.\n", "book")
    assert [one.prose for one in book.chapters] == [
        "\n\n".join(parts) for parts in ([EN] * 3, [EN] * 3 + ["EPILOGUE", "She left."])
    ]


LISTED = "Chapter 1: Ebb\nChapter 2: Flood\n"
BODY = f"Chapter 1: Ebb\n\n{EN}\n\nChapter 2: Flood\n\n{EN}\n\n"


@pytest.mark.parametrize("words", ["“Who is there?”\n\n“Me!”", "The sea is wide\n\nand I am old"])
@pytest.mark.parametrize(
    "form",
    [
        f"Tide\n\nContents\n\n{LISTED}\n{{}}\n\n{BODY}",
        f"Tide\n\nContents\n\nEbb\nFlood\n\n{{}}\n\n{BODY}",
        f"Tide\n\nContents\n\nChapter 1\nShe waits.\n\nChapter 2\nShe sails.\n\n{{}}\n\n{BODY}",
        f"Tide\n\n{BODY}Contents\n\n{LISTED}\n{{}}\n",
    ],
)
def test_a_contents_page_takes_no_prose_with_it(form, words):
    book = split(form.format(words), "book")
    assert [one.title for one in book.chapters] == ["Ebb", "Flood"]
    assert (book.front + book.chapters[1].prose.removeprefix(EN)).strip() == words


def test_very_short_chapters_are_not_a_contents_page():
    book = split(f"Part One\n\nChapter 1\n\nA fish.\n\nChapter 2\n\nNo.\n\nPart Two\n\n{BODY}", "book")
    assert ([one.prose for one in book.chapters], book.left_out) == (["A fish.", "No.", EN, EN], "")


@pytest.mark.parametrize(
    "headings",
    [
        ("# Tide\n\nby Me\n\n# Copyright\n\nMine.\n\n# Ebb", "# Prelude to War", "# Slack", "# Neap"),
        ("Ebb\n---", "Prelude to War\n---", "Slack\n---", "Neap\n---"),
        ("1. Ebb", "2. Prelude to War", "4. Slack", "5. Neap"),
        ("Chapter 1 Ebb\nChapter 1", "Chapter 2: Prelude to War", "Chapter 3 Slack", "Chapter 4 Neap"),
    ],
)
def test_a_title_page_a_list_or_a_slip_in_the_headings_moves_no_chapter(tmp_path, headings):
    body = f"{EN}\n\n1. Rope\n\n2. Tar\n\n{EN}"
    bodies = [body, EN, EN, EN]
    (path := tmp_path / "a.md").write_text("".join(map("{}\n\n{}\n\n".format, headings, bodies)), "utf-8")
    assert manuscript_at(path).chapters == list(zip(("Ebb", "Prelude to War", "Slack", "Neap"), bodies, strict=True))


def test_an_epub_with_tags_left_open_is_read_to_its_end_or_refused(tmp_path):
    def chapters(count):
        with zipfile.ZipFile(path := tmp_path / "a.epub", "w") as archive:
            archive.writestr("META-INF/container.xml", '<c><rootfile full-path="a.opf"/></c>')
            archive.writestr("a.opf", '<p><item id="a" href="a.html" media-type="html"/><itemref idref="a"/></p>')
            archive.writestr("a.html", f"<div><h2><div>Ebb</div></h2><p>{EN}</p>" * count)
        return manuscript_at(path).chapters

    assert chapters(300) == [("Ebb", EN)] * 300
    with pytest.raises(BadInput, match="never closed"):
        chapters(3000)


@pytest.mark.parametrize(
    "names",
    [
        ("01 Prologue", "02 Chapter 1", "03 Chapter 2", "04 Chapter 3", "05 Epilogue"),
        ("Prologue", "One", "Two", "Three", "Epilogue"),
        ("楔子", "第一卷 第二章", "第一卷 第三章", "第二卷 第一章", "尾声"),
        ("Prologue", "Part Two/1", "Part Two/2", "Part Three/1", "Epilogue"),
    ],
)
def test_a_folder_has_its_chapters_in_order_between_its_prologue_and_its_epilogue(tmp_path, names):
    texts = [f"Chapter 11 was all that he feared, {n} times!" for n in range(5)]
    for name, text in zip(names, texts, strict=True):
        (path := tmp_path / f"{name}.txt").parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
    book = manuscript_at(tmp_path)
    assert [one.prose.split("\n")[0] for one in book.chapters] == texts[1:4]
    assert (book.front.endswith(texts[0]), book.chapters[2].prose.endswith(texts[4])) == (True, True)


def test_a_text_with_no_headings_is_cut_by_length_and_loses_nothing():
    book = split(text := "\n\n".join([EN] * 200), "book")
    assert (len(book.chapters), "\n\n".join(one.prose for one in book.chapters)) == (4, text)


def test_a_folder_is_read_in_the_order_of_its_numbers(tmp_path):
    (folder := tmp_path / "novel/chapters").mkdir(parents=True)
    for name, head in {
        "10.md": "# 第10章 十",
        "2.md": "第二章 二",
        "prologue.txt": "",
        "notes.md": "",
        "1.md": "# 初",
    }.items():
        (folder / name).write_text(f"{head}\n\n{ZH}", "utf-8")
    book = manuscript_at(tmp_path / "novel")
    assert (book.chapters, ZH in book.front, "notes.md" in book.remarks[0]) == (
        [("初", ZH), ("二", ZH), ("十", ZH)],
        True,
        True,
    )


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.pdf", b"%PDF", "Save it as"),
        ("a.txt", b" \n", "no text"),
        ("a.docx", b"PK", "not really"),
        ("a.epub", b"", "not really"),
    ],
)
def test_a_file_that_is_no_manuscript_is_refused_with_the_cause(tmp_path, name, content, complaint):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=complaint):
        manuscript_at(tmp_path / name)


def test_an_imported_book_is_read_side_by_side_kept_word_for_word_and_written_on(tmp_path):
    manuscript = split(CHINESE, "book")
    book = Desk.opened(tmp_path / "books", manuscript)
    assert sorted(brief.label for brief in book.flying.values()) == [f"chapter:{n}/facts" for n in (1, 2, 3)]
    assert "那年大旱" in book.asked("chapter:1/facts")[0].user
    book.run()
    assert (book.status.committed, book.asked("draft") + book.asked("check") + book.asked("review")) == (3, [])
    assert book.contents.version(3).facts.summary in book.asked("foundation")[0].user
    book.ask_for(more=3).run({"review": "rewrite"})
    assert (book.status.committed, verify(book.book).faults) == (6, [])
    assert ZH in book.asked("chapter:4/draft")[0].user
    assert [book.book.chapter_file(n).read_text("utf-8") for n in (1, 2, 3)] == [
        one.markdown for one in manuscript.chapters
    ]
    publishing.export(book.book, tmp_path / "out.md", range(1, 7))
    again = manuscript_at(tmp_path / "out.md")
    assert (again.front, again.chapters[:3]) == (manuscript.front, manuscript.chapters)


def test_an_imported_chapter_can_be_rewritten_on_order_or_rewound_past(tmp_path):
    book = Desk.opened(tmp_path, split(CHINESE, "book")).run()
    book.do(authoring.order, [authoring.wish(2, "多写些对话。")])
    assert (ZH in book.run().contents.version(2).text, book.contents.title_of(2)) == (False, "渡口")
    book.do(versions.rewind, 1)
    book.ask_for(chapters=5).run()
    assert (book.status.state, book.status.committed, verify(book.book).faults) == ("complete", 5, [])
    book.do(versions.undo_rewind)
    assert (book.contents.version(3).text, verify(book.run().book).faults) == (ZH, [])
