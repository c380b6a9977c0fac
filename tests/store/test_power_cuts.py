"""A crash at every write, sync, rename and unlink of a chapter's life, and of the recovery from each."""

import itertools
import os

import pytest

from novelq import clock
from novelq.errors import NovelqError
from novelq.flow.verify import verify
from tests.harness.crashes import chapters_of, crashes_of, reopened
from tests.harness.desk import chapter_in, reply, revision


def strict_editor(brief):
    """Blocks chapter 1's draft, and passes its revision. It depends on nothing but the request."""
    if brief.label == "chapter:1/revise":
        passage = chapter_in(brief).split("\n\n")[0]
        return revision(brief, passage, passage + " It was mended.")
    return reply(brief, None if "It was mended." in brief.user else "block")


FAULTS = {"chapter:1/check": strict_editor, "revise": strict_editor}


@pytest.fixture(autouse=True)
def _still_clock(monkeypatch):
    """So that crashes that leave the same state leave the same bytes, and are tried once."""

    class Still(clock.datetime):
        @classmethod
        def now(cls, zone):
            return cls(2030, 1, 1, tzinfo=zone)

    monkeypatch.setattr(clock, "datetime", Still)


def harm(case, root, expected):
    """What is wrong after this crash, if anything."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)  # nothing crashes from here on
        try:
            book = reopened(case, root)
            logged = set(book.contents.history.by_key)
            book.reopen()
            book.run(FAULTS)
        except NovelqError as error:
            return str(error)
    if not case.promised <= logged:
        return "a finished step was forgotten"
    if logged & {brief.key for brief in book.briefs}:
        return "a step in the log was called again"
    if chapters_of(book) != expected or book.status.state != "complete":
        return "the chapters differ"
    return next(iter(verify(book.book).faults), None)


def life(desk, **options):
    """Chapter 1 from its plan to its commit, with a revision. Chapter 2 shows whether its facts came through."""
    book = desk(chapters=2, window=1, words=60).run(hold=["chapter:1/plan"])
    cases, points = crashes_of(lambda: book.run(FAULTS, hold=["chapter:2/plan"]), book, **options)
    assert book.steps("chapter:1") == ["plan", "draft", "facts", "check", "revise", "check", "commit"]
    return cases, points, chapters_of(book.run(FAULTS))


def test_every_crash_in_a_chapters_life_ends_with_the_same_chapters(desk, tmp_path, record_property):
    cases, points, expected = life(desk)
    record_property("crashes", (points, len(cases)))
    assert points > 150
    assert {harm(case, tmp_path / "again", expected) for case in cases} == {None}


@pytest.mark.timeout(3600)
def test_so_does_every_crash_in_the_recovery_from_one(desk, tmp_path, request, record_property):
    """Without --thorough, an even sample of the pairs."""
    cases, _, expected = life(desk)
    stride = 1 if request.config.getoption("thorough") else 12
    harms = []
    for first in cases[::stride]:
        book = reopened(first, tmp_path / "first")

        def recover(book=book):
            book.reopen()
            book.run(stop=lambda: not book.commit_ready)

        seconds, _ = crashes_of(recover, book, synced=first.synced, promised=first.promised)
        harms += [harm(second, tmp_path / "second", expected) for second in seconds[len(harms) % stride :: stride]]
    record_property("crashes", len(harms))
    assert set(harms) == {None}


@pytest.mark.parametrize(
    "is_left_out",
    [
        lambda path: path.name == "checkpoints.jsonl",
        lambda path: path.parent.name == "draft",
        lambda path: path.name == "draft",
        lambda path: path.name == "artifacts",
        lambda path: path.name == ".pending_commit.json.tmp",
        lambda path: path.parent.name == "chapters",
        lambda path: path.name == "chapters",
    ],
    ids=["log", "artifact", "its directory", "a new directory", "pending commit", "chapter file", "chapters directory"],
)
def test_without_one_of_the_syncs_some_crash_does_harm(desk, tmp_path, is_left_out):
    cases, _, expected = life(desk, ignore=is_left_out)
    nearest_the_end_first = itertools.chain(cases[::-8], cases)
    assert any(harm(case, tmp_path / "again", expected) for case in nearest_the_end_first)
