import json
import re

import pytest

from novelq.flow.verify import verify
from tests.harness.desk import changed, chapter_in, facts, finding, opening_with, reply, revision, state, thread

DOUBTS = {
    "died in chapter 1": ({"fates": [{"name": "Ada Finch", "fate": "dead"}]}, {"present": ["Finch"]}),
    "was never planted": ({}, {"threads": [thread("The debt", "closed")]}),
    "chapter 1 has “grey”": ({"traits": [state("Ada", "eyes", "grey")]}, {"traits": [state("Ada", "Eyes", "brown")]}),
    "opens on day 2": ({"days": {"first": 1, "last": 5}}, {"days": {"first": 2, "last": 2}}),
}


def ruling(fault):
    def respond(brief):
        return changed(brief, rulings=[one | {"fault": fault} for one in json.loads(reply(brief)).get("rulings", [])])

    return respond


@pytest.mark.parametrize("doubt", DOUBTS)
@pytest.mark.parametrize(
    ("editor", "blocked"), [(ruling(False), False), (ruling(True), True), (lambda b: changed(b, rulings=[]), True)]
)
def test_code_raises_a_doubt_and_it_stands_unless_the_editor_clears_it(desk, doubt, editor, blocked):
    first, second = DOUBTS[doubt]
    book = desk(chapters=2).run(
        {"chapter:1/facts": facts(**first), "chapter:2/facts": facts(**second), "chapter:2/check": editor},
        hold=["chapter:2/revise"],
    )
    assert doubt in book.asked("chapter:2/check")[0].user
    assert (book.status.committed, len(book.asked("revise"))) == ((1, 1) if blocked else (2, 0))


@pytest.mark.parametrize(
    ("language", "slip"),
    [
        ("en", "She had not slept since chapter 33."),
        ("en", "He had said so back in Chapter Thirty-Three."),
        ("en", "Subtext: he is afraid."),
        ("zh", "她想起第三十三章里的那场雨。"),
    ],
)
def test_talk_of_chapters_and_outline_jargon_are_revised_before_any_editor_is_paid(desk, language, slip):
    book = desk(chapters=1, language=language)
    book.run({"draft": opening_with(slip), "revise": lambda brief: revision(brief, slip, "")})
    assert book.steps("chapter:1") == ["plan", "draft", "facts", "check", "revise", "check", "commit"]
    assert len(book.asked("check")) == 1
    assert slip not in book.contents.version(1).text
    assert verify(book.book).faults == []


def test_a_chapter_of_a_book_within_the_story_is_left_to_the_editor(desk):
    book = desk(chapters=1).run({"draft": opening_with("She opened the manual at chapter 3.")})
    assert "Doubts to rule on" in book.asked("check")[0].user
    assert (book.status.committed, book.asked("revise")) == (1, [])


def test_a_passage_that_an_earlier_chapter_has_is_sent_back(desk):
    book = desk(chapters=6, words=400, window=1)

    def copying(brief):
        return f"{book.contents.version(1).text[:900].rpartition('.')[0]}.\n\n{reply(brief)}"

    book.run({"chapter:6/draft": copying}, hold=["chapter:6/revise"])
    assert "repeat chapter 1 word for word" in book.asked("chapter:6/revise")[0].user


@pytest.mark.parametrize("window", [4, 32])
@pytest.mark.parametrize("slow", ["draft", "facts", "check"])
def test_a_contradiction_between_chapters_in_flight_together_never_reaches_the_book(desk, window, slow):
    """The editor here knows only what its brief tells it, and chapter 2 is the last to arrive."""
    late, sunk, afloat = window + 1, "The Petrel sank off the bar.", "The Petrel lay at her mooring."

    def editor(brief):
        wrong = afloat in chapter_in(brief) and re.search(r"Petrel.*sunk", brief.user)
        return changed(brief, findings=[finding("contradiction", afloat)] if wrong else [])

    faults = {
        "chapter:2/draft": opening_with(sunk),
        "chapter:2/facts": facts(states=[state("The Petrel", "whereabouts", "sunk")]),
        f"chapter:{late}/draft": opening_with(afloat),
        "check": editor,
        "revise": lambda brief: revision(brief, afloat, "The mooring was empty."),
    }
    book = desk(chapters=late + 1, window=window).run(faults, hold=[f"chapter:2/{slow}"])
    assert (book.status.committed, "draft" in book.steps(f"chapter:{late}")) == (1, True)
    book.run(faults)
    assert book.status.state == "complete"
    assert book.contents.version(late).text.startswith("The mooring was empty.")
    assert verify(book.book).faults == []
