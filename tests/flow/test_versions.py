import pytest

from novelq.errors import BadInput
from novelq.flow import authoring, versions
from novelq.flow.verify import verify
from novelq.store.chapters import edited_chapters
from tests.harness.crashes import chapters_of
from tests.harness.desk import changed, facts, finding, opening_with, state


def is_sound(book):
    return (book.status.state, verify(book.book).faults, edited_chapters(book.book)) == ("complete", [], [])


def test_an_edit_survives_while_later_chapters_are_in_flight_and_nothing_is_committed_on_the_old_facts(desk):
    book = desk(chapters=32, words=60)
    book.run({"chapter:28/draft": opening_with("Zeb Tarr laughed.")}, hold=["chapter:30/check"])
    saved = book.edit(25, "Zeb Tarr drowned.").read_text().replace("\n", "\r\n").encode("utf-16")
    book.book.chapter_file(25).write_bytes(saved)
    book.run()
    assert (book.status.state, book.status.committed, "0025.md" in book.status.reason) == ("paused", 29, True)
    assert book.do(authoring.sync) == [25]
    assert book.run(hold=["chapter:25/facts"]).status.committed == 29
    book.run(
        {
            "chapter:25/facts": facts(
                fates=[{"name": "Zeb Tarr", "fate": "dead"}], states=[state("Zeb Tarr", "is", "wet")]
            ),
            "chapter:28/recheck": lambda brief: changed(
                brief, findings=[finding("contradiction", "Zeb Tarr laughed.")]
            ),
        }
    )
    assert (is_sound(book), book.status.flagged, book.book.chapter_file(25).read_bytes()) == (True, [28], saved)
    assert book.contents.version(25).text.endswith("Zeb Tarr drowned.")
    assert (len(book.asked("chapter:30/check")), len(book.asked("chapter:25/check"))) == (2, 1)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "  \n\n").encode("gb18030"),
        lambda text: text.partition("\n")[2].encode(),
    ],
)
def test_saving_a_chapter_another_way_is_no_edit(desk, save):
    book = desk(language="zh").run(hold=["chapter:3/check"])
    path = book.book.chapter_file(1)
    path.write_bytes(save(path.read_text("utf-8")))
    assert is_sound(book.run())


def test_a_new_title_costs_nothing_and_a_changed_sentence_teaches_later_drafts(desk):
    book = desk(chapters=4, until=2).run({"chapter:1/draft": opening_with("She felt very sad indeed.")})
    first, second, calls = book.book.chapter_file(1), book.book.chapter_file(2), len(book.briefs)
    second.write_text("# Mine\n" + second.read_text().partition("\n")[2])
    book.do(authoring.sync)
    assert (book.run().contents.title_of(2), len(book.briefs)) == ("Mine", calls)
    first.write_text(first.read_text().replace("She felt very sad indeed.", "She set one cup out."))
    assert is_sound(book.ask_for().run())
    assert "“She felt very sad indeed.” became “She set one cup out.”" in book.asked("chapter:4/draft")[0].user


def test_every_version_can_be_restored_and_an_unsynced_edit_becomes_one(desk):
    book = desk().run({"chapter:2/check": ["block"]})
    book.edit(2)
    assert [take.how for take in versions.takes_of(book.book, 2)] == ["drafted", "revised", "yours, not yet synced"]
    reads = len(book.asked("facts"))
    for number in (2, 1, 3):
        book.do(versions.restore, 2, number)
        takes = versions.takes_of(book.run().book, 2)
        assert (is_sound(book), book.contents.version(2).text) == (True, takes[number - 1].text)
        assert sum(take.stands for take in takes) == 1
    assert book.book.chapter_file(2).read_text().endswith("She went home.\n")
    assert len(book.asked("facts")) - reads <= 3  # the edit was called off once, and version 2 had been read


@pytest.mark.parametrize("last", [0, 5, 7, 13])
def test_a_rewind_writes_on_from_there_and_undoing_it_brings_everything_back(desk, last):
    book = desk(chapters=14, words=60).run()
    book.edit(14)
    first = chapters_of(book)
    book.do(versions.rewind, last)
    assert (book.status.committed, len(chapters_of(book)), verify(book.book).faults) == (last, last, [])
    assert is_sound(book.run({"draft": opening_with("It went otherwise.")}))
    second = chapters_of(book)
    assert [name for name in sorted(first) if first[name] == second[name]] == sorted(first)[:last]
    for expected in (first, second, first):
        drafts = len(book.asked("draft"))
        book.do(versions.undo_rewind)
        assert (is_sound(book.run()), chapters_of(book), len(book.asked("draft"))) == (True, expected, drafts)
    book.reopen()
    assert (is_sound(book), chapters_of(book)) == (True, first)


def test_a_rewind_in_mid_flight_drops_late_answers_and_a_lost_chapter_can_be_put_back(desk):
    book = desk(chapters=9, words=60).run(hold=["chapter:6/draft"])
    late, third = book.attempt("chapter:6/draft"), book.contents.version(3).text
    book.do(versions.rewind, 2)
    book.answer(late, third)
    book.do(versions.restore, 3, 1)
    assert (is_sound(book.run()), book.contents.version(3).text, book.steps("chapter:6").count("draft")) == (
        True,
        third,
        1,
    )


def test_undoing_a_rewind_keeps_what_the_author_has_done_since_to_the_chapters_that_stayed(desk):
    book = desk(chapters=4).run()
    book.do(versions.rewind, 2)
    book.edit(1)
    book.do(authoring.lock, range(2, 3), locked=True)
    book.ask_for(files={"rules.md": "No dreams."}).run()
    book.do(versions.undo_rewind)
    assert (is_sound(book.run()), book.contents.version(1).text.endswith("She went home.")) == (True, True)
    assert (book.contents.guidance.rules, list(book.contents.history.rewrites.locked)) == ({"book": "No dreams."}, [2])


def test_undoing_a_rewind_takes_back_a_rewrite_and_keeps_a_lock_that_reached_past_it(desk):
    book = desk(chapters=4).run()
    before = chapters_of(book)
    book.do(versions.rewind, 2)
    book.do(authoring.order, [authoring.wish(1, "Again.")])
    book.run().do(authoring.lock, range(1, 4), locked=True)
    book.do(authoring.lock, range(3, 4), locked=False)
    book.do(versions.undo_rewind)
    assert (is_sound(book), chapters_of(book), list(book.contents.history.rewrites.locked)) == (True, before, [1, 2])


def test_approval_holds_for_the_chapters_that_are_written_again_after_a_rewind(desk):
    book = desk(until=2).run().ask_for(approve=True).run()
    book.do(versions.rewind, 0)
    assert book.run().status.awaiting == 1


def test_a_locked_chapter_is_kept_from_every_kind_of_rewrite_until_it_is_unlocked(desk):
    book = desk().run()
    book.do(authoring.lock, range(2, 3), locked=True)
    for change in ((versions.rewind, 1), (versions.restore, 2, 1), (authoring.order, [authoring.wish(2, "Again.")])):
        with pytest.raises(BadInput, match="unlock tide --chapter 2"):
            book.do(*change)
    book.do(authoring.lock, range(1, 4), locked=False)
    book.do(versions.rewind, 1)
    assert book.status.committed == 1
