import pytest

from novelq.errors import BadInput
from novelq.flow import plan_file
from novelq.flow.verify import verify
from novelq.story.outlines import read_outline
from tests.harness.desk import Desk

MASTER = """# The Salt Road
A keeper inherits a debt, and walks inland to pay it.

## Volume 1: Ebb
### Chapter 1: The Bill
She finds the bill *in the lamp room*.

It is for 412 crowns.
### Chapter 2: Boots (300 words)
She sells her boots.

He buys them.
## Volume 2: Flood (chapters 3-6)
### Chapters 3-6
She walks, and it rains.

## Cast
Ada, the keeper.
"""
SECOND = "Volume 2: Flood\n\n- Chapter 1: The Ford — she loses the bill.\n- Chapter 2: The Inn — she lies.\n"


@pytest.mark.parametrize(
    ("outline", "found"),
    [
        (
            "Chapter One - The Bill\nShe pays.\nCHAPTER II. Boots\nShe walks.",
            [(1, 1, "The Bill", None), (2, 2, "Boots", None)],
        ),
        ("Outline:\n1. **The Bill**: she pays.\n2. She walks inland.", [(1, 1, "The Bill", None), (2, 2, "", None)]),
        (
            "| Chapter | Title | What |\n|-|-|-|\n| 1 | Bill | Pays |\n| 2 | Boots | Walks |",
            [(1, 1, "Bill", None), (2, 2, "Boots", None)],
        ),
        ("第一章　夜雨（约3000字）\n她收到账单。\n第2-4章：赶路，遇雨。", [(1, 1, "夜雨", 3000), (2, 4, "", None)]),
        ("Ch. 7: Boots\nLength: 2,500 words\nShe walks.", [(7, 7, "Boots", 2500)]),
        ("## 第1章 账单\n他写了检讨（八百字）。\n## 伏笔\n- 第1章埋下的玉佩，第30章回收", [(1, 1, "账单", None)]),
        ("Chapter 1: Bill\nShe pays.\nChapter 40 pays this off.", [(1, 1, "Bill", None)]),
        ("| Chapter | Title | Words |\n| 1 | Bill | 2,500 |", [(1, 1, "Bill", 2500)]),
        ("Rules:\n1. No dreams.\n2. No rain.", []),
    ],
)
def test_chapters_are_found_in_outlines_as_authors_write_them(outline, found):
    assert [(one.first, one.last, one.title, one.words) for one in read_outline("a", outline, {}).entries] == found


@pytest.mark.parametrize("heading", ["## Chapter 1: Bill", "**Chapter 1: Bill**"])
def test_an_entry_keeps_its_own_subheadings(heading):
    entry = f"{heading}\n### Part 1: Morning\nShe pays.\n### Scene 2\nShe leaves."
    source = read_outline("a", f"{entry}\n## Cast\nAda.", {})
    assert ([one.text for one in source.entries], source.volumes, source.general) == ([entry], [], "## Cast\nAda.")


def test_the_authors_entries_titles_volumes_and_lengths_are_kept_and_the_more_specific_outline_wins(tmp_path):
    book = Desk.opened(tmp_path, notes={"second.md": SECOND, "master.md": MASTER}).run()
    contents = book.contents
    assert (book.status.state, [(one.title, one.last) for one in contents.volumes]) == (
        "complete",
        [("Ebb", 2), ("Flood", 6)],
    )
    assert [contents.title_of(n) for n in (1, 2, 3, 4)] == ["The Bill", "Boots", "The Ford", "The Inn"]
    assert [round(commit.length, -2) for commit in contents.history.commits[:3]] == [100, 300, 100]
    entries = {
        1: "She finds the bill *in the lamp room*.\n\nIt is for 412 crowns.",
        3: "she loses the bill",
        5: "it rains",
    }
    for chapter, entry in entries.items():
        assert all(entry in book.asked(f"chapter:{chapter}/{step}")[0].user for step in ("plan", "draft", "check"))
    assert "it rains" not in book.asked("chapter:3/draft")[0].user
    assert "Ada, the keeper." in book.asked("foundation")[0].user


def test_notes_that_come_later_redo_only_their_own_chapters_and_may_lengthen_the_book(tmp_path):
    book = Desk.opened(tmp_path, notes={"master.md": MASTER}).run(hold=["chapter:4/check"])
    seq = book.contents.history.seq
    book.ask_for(notes={"copy.md": MASTER.replace("\n", "  \n")})
    assert book.contents.history.seq == seq
    book.ask_for(notes={"fifth.md": "Chapter 5: The Toll\nShe pays it."}).run()
    assert [len(book.asked(f"chapter:{n}/draft")) for n in (4, 5, 6)] == [1, 2, 1]
    book.ask_for(
        notes={"third.md": "Volume 3: Home\nChapter 1: Back\nShe returns.\nChapter 2: Lamp\nShe lights it."}
    ).run()
    assert (book.status.committed, book.contents.title_of(8), book.contents.volumes[-1].title) == (8, "Lamp", "Home")
    assert (book.status.state, verify(book.book).faults) == ("complete", [])


def test_outlines_that_contradict_each_other_are_said_to(tmp_path):
    other = "Volume 1: Neap\nChapter 2: Shoes (400 words)\nShe keeps them.\nChapter 3: On\nShe goes."
    said = " ".join(Desk.opened(tmp_path, notes={"master.md": MASTER, "other.md": other}).contents.notes.conflicts())
    for conflict in ("“Boots” in master.md and “Shoes” in other.md", "300 in master.md and of 400", "“Ebb”", "3 to 6"):
        assert conflict in said


def test_a_plan_can_be_read_edited_and_redone_before_any_prose_is_paid_for(tmp_path):
    book = Desk.opened(tmp_path, premise="A keeper inherits a debt.", chapters=3, drafting=False).run()
    book.ask_for(drafting=False, note="Set it on Mars.").run()
    assert [brief.label.partition("/")[2] for brief in book.briefs] == ["foundation", "volume_plan", "outline"] * 2
    assert "Set it on Mars." in book.asked("foundation")[1].user
    book.do(plan_file.write)
    path, contents = book.book.path / "plan.yaml", book.contents
    text = path.read_text().replace(f"title: {contents.title}\n", "title: 1984\n", 1)
    path.write_text(text.replace("number: 2", "number: 9"))
    with pytest.raises(BadInput, match="lost or gained"):
        book.ask_for()
    path.write_bytes(
        text.replace(f"title: {contents.title_of(2)}\n", "title: No\n").replace("\n", "\r\n").encode("utf-8-sig")
    )
    book.ask_for().run()
    assert (book.status.title, contents.title_of(2), path.exists(), len(book.asked("outline"))) == (
        "1984",
        "No",
        False,
        2,
    )
    assert (book.status.state, verify(book.book).faults) == ("complete", [])
