import pytest

from novelq.errors import BadInput
from novelq.flow import authoring, steering
from novelq.flow.verify import verify
from tests.harness.crashes import chapters_of
from tests.harness.desk import changed


def at(desk, committed, **options):
    book = desk(words=60, **options)
    return book.run(stop=lambda: book.contents.committed == committed)


def steer(book, note, how=None):
    key = book.do(steering.leave, note)
    book.run({"steer": how}, stop=lambda: not book.contents.history.notes)
    return steering.outcome(book.book, key)


def finishes(book, chapters):
    book.run()
    assert (book.status.state, book.status.committed, verify(book.book).faults) == ("complete", chapters, [])


def test_stop_repeating_applies_from_here_on_and_rewrites_wait_for_a_yes(desk):
    book = desk(chapters=18, words=60).run(hold=["chapter:14/check"])
    before, drafts = chapters_of(book), len(book.asked("draft"))
    steer(book, "Stop repeating the word 'lamp'.", "eager")
    finishes(book, 18)
    assert {name: text for name, text in chapters_of(book).items() if name in before} == before
    assert (len(book.asked("draft")), drafts > 13) == (18, True)
    assert "Stop repeating the word 'lamp'." in book.asked("chapter:14/check")[-1].system
    book.do(authoring.lock, range(1, 12), locked=True)
    assert [redo.chapter for redo in steering.proposals(book.book)] == [12, 13]
    assert steering.cost_of_rewrites(book.book, 2).cost_usd > 0
    book.do(authoring.order, steering.proposals(book.book))
    finishes(book, 18)
    assert sorted(name for name, text in before.items() if chapters_of(book)[name] != text) == ["0012.md", "0013.md"]
    assert steering.proposals(book.book) == []


def test_a_change_of_plan_redoes_only_the_chapters_that_it_touches(desk):
    book = desk(chapters=24, words=60).run(hold=["chapter:3/check"])
    kept = {n: book.contents.entry(n) for n in (3, 4, 6, 7)}
    steered = steer(book, "In chapter 5 the mill burns.")
    assert "again: 5." in steered.done[-1]
    finishes(book, 24)
    assert {n: book.contents.entry(n) for n in kept} == kept
    assert [len(book.asked(f"chapter:{n}/draft")) for n in (3, 4, 5, 6)] == [1, 1, 2, 1]
    assert all("the mill burns" in brief.user for brief in book.asked("outline")[1:])


def test_a_note_on_length_is_the_authors_latest_word(desk):
    book = at(desk, 2, chapters=4, window=1)
    steer(book, "Make chapters 200 words from now on.")
    finishes(book.ask_for(), 4)
    assert [round(commit.length, -2) for commit in book.contents.history.commits] == [100, 100, 200, 200]


@pytest.mark.parametrize(
    ("committed", "total"), [(0, 3), (5, 5), (5, 6), (5, 13), (5, 27), (12, 14), (20, 21), (20, 25)]
)
def test_a_book_can_be_cut_short_or_extended_at_any_point_and_still_gets_an_ending(desk, committed, total):
    book = desk(chapters=20, words=60)
    book.run(stop=lambda: book.contents.committed == committed < 20 and book.contents.is_founded)
    before = chapters_of(book)
    steer(book, "Another length.", lambda brief: changed(brief, rule=None, chapters=total))
    finishes(book, total)
    assert before.items() <= chapters_of(book).items()
    assert total == committed or "This arc ends the book" in book.asked("outline")[-1].user


def test_a_finished_book_is_extended_by_next_and_its_first_command_does_not_cut_it_back(desk):
    book = desk().run()
    finishes(book.ask_for(more=2), 5)
    finishes(book.ask_for(premise=book.book.spec.premise, chapters=3), 5)
    with pytest.raises(BadInput, match="rewind"):
        book.ask_for(chapters=4)


def test_a_note_that_cannot_be_read_is_reported_and_the_book_goes_on(desk):
    book = at(desk, 1)
    assert "unusable 3 times" in steer(book, "Darker.", "empty").failure
    finishes(book, 3)


def test_in_approval_mode_nothing_is_begun_until_the_last_chapter_is_approved(desk):
    book = desk(until=1).run().ask_for(approve=True).run()
    assert (book.status.state, book.status.awaiting, book.asked("chapter:3/plan")) == ("paused", 2, [])
    book.do(authoring.order, [authoring.wish(2, "Put a dog in it.")])
    book.run()
    assert (book.status.awaiting, book.asked("chapter:3/plan")) == (2, [])
    assert all("Put a dog in it." in book.asked(f"chapter:2/{step}")[-1].user for step in ("draft", "check"))
    book.edit(2)
    book.do(authoring.approve, None)
    assert book.run().status.awaiting == 3
    assert "She went home." in book.asked("chapter:3/check")[-1].user
    with pytest.raises(BadInput, match="not waiting"):
        book.do(authoring.approve, 2)
    book.do(authoring.approve, 3)
    finishes(book, 3)
