"""A crash at every write, sync, rename and unlink of what an author does to a book."""

import os

import pytest

from novelq.flow import authoring, steering, versions
from novelq.flow.verify import verify
from novelq.manuscript.splitting import split
from novelq.store.library import Library
from tests.harness.crashes import chapters_of, crashes_of, reopened
from tests.harness.desk import Desk, changed

EDIT = "She went home."
NOTE = {"steer": lambda brief: changed(brief, rule="No dreams.", plan="It rains.", outlined=[3], words=80, chapters=4)}


def recovered(book, work, root, faults=None):
    """Each state, reopened as `write` does and left to come to rest, with whether its log had kept up."""
    cases, _ = crashes_of(work, book)
    assert len(cases) > 20
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        for case in cases:
            again = reopened(case, root)
            logged = set(again.contents.history.by_key)
            again.ask_for(until=2).run(faults)
            assert case.promised <= logged
            assert logged.isdisjoint(brief.key for brief in again.briefs)
            assert (verify(again.book).faults, again.status.stuck) == ([], [])
            yield again


def texts_of(book, chapter):
    return {take.text for take in versions.takes_of(book.book, chapter)}


@pytest.fixture
def book(desk):
    return desk(words=50, window=1, until=2).run()


def test_a_note_is_acted_on_wholly_and_once_or_was_never_left(book, tmp_path):
    def work():
        book.do(steering.leave, "Change it all.")
        book.run(NOTE)

    outcomes = set()
    for again in recovered(book, work, tmp_path / "again", NOTE):
        said = again.contents.guidance
        rules = said.rules.get("book", "").count("No dreams.")
        outcomes.add(
            (again.contents.has("global", "note"), rules, len(said.directions), said.words, again.status.chapters)
        )
    assert outcomes == {(False, 0, 0, 50, 3), (True, 1, 1, 80, 4)}


def test_an_edit_that_is_being_synced_ends_up_in_the_book(book, tmp_path):
    saved = book.edit(1, EDIT).read_bytes()
    for again in recovered(book, lambda: (book.do(authoring.sync), book.run()), tmp_path / "again"):
        assert (again.contents.version(1).text.endswith(EDIT), again.book.chapter_file(1).read_bytes()) == (True, saved)


def test_a_restore_loses_neither_the_old_text_nor_the_edit_that_it_replaces(book, tmp_path):
    book.edit(2, EDIT)
    both = texts_of(book, 2)
    for again in recovered(book, lambda: (book.do(versions.restore, 2, 1), book.run()), tmp_path / "again"):
        assert texts_of(again, 2) == both
        assert again.book.chapter_file(2).read_text().endswith(again.contents.version(2).text + "\n")


def test_a_rewind_and_its_undoing_lose_no_text_and_can_be_taken_back(book, tmp_path):
    book.edit(2, EDIT)
    before = chapters_of(book)
    work = lambda: (book.do(versions.rewind, 1), book.do(versions.undo_rewind))  # noqa: E731
    for again in recovered(book, work, tmp_path / "again"):
        if chapters_of(again) != before:
            again.do(versions.undo_rewind)
        assert chapters_of(again.run()) == before


def test_an_import_is_there_whole_or_not_at_all_and_goes_on(tmp_path):
    manuscript = split("".join(f"Chapter {n}\n\nShe walked to the quay on day {n}.\n\n" for n in (1, 2)), "tide")
    root, seen = tmp_path / "books", set()

    def look(descriptor):
        there = Library(root).has("tide")
        seen.add(there and tuple(Desk.of(root).contents.version(n).text for n in (1, 2)))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", look)
        book = Desk.opened(root, manuscript)
    assert seen == {False, tuple(one.prose for one in manuscript.chapters)}
    for again in recovered(book, lambda: book.run(hold=["global/foundation"]), tmp_path / "again"):
        assert list(map(bytes.decode, (chapters_of(again)[f"000{n}.md"] for n in (1, 2)))) == [
            one.markdown for one in manuscript.chapters
        ]
        assert again.contents.is_founded
