import pytest

from novelq import settings
from novelq.llm.calls import Answer
from tests.harness.desk import reply

MAIN, SECOND, THIRD = "anthropic:claude-sonnet-5-6", "anthropic:claude-opus-5-6", "openai:deepseek-chat"
DRAFT = "chapter:1/draft"


def drafting(desk):
    chosen = settings.from_flags(writer_fallback=f"{SECOND}, {THIRD}", effort="high")
    return desk(chapters=2, words=900, settings=chosen).run(hold=[DRAFT])


def fail(book, **answer):
    book.answer(book.attempt(DRAFT), Answer(**{"outcome": "waiting", "reason": "busy"} | answer))


def model_in_flight(book):
    return next(((brief.choice.model, brief.choice.effort) for brief in book.flying.values()), None)


def test_one_hiccup_is_waited_out_and_a_second_goes_to_the_fallback(desk):
    book = drafting(desk)
    fail(book)
    assert model_in_flight(book) is None
    book.now += 1
    book.turn()
    assert model_in_flight(book) == (MAIN, "high")
    fail(book)
    assert model_in_flight(book) == (SECOND, "high")


def test_a_long_wait_goes_down_the_fallbacks_at_once_and_then_waits_visibly(desk):
    book = drafting(desk)
    fail(book, retry_after=300)
    fail(book, retry_after=600)
    assert model_in_flight(book) == (THIRD, "default")
    fail(book, retry_after=600, reason="still busy")
    assert (model_in_flight(book), book.status.waiting[0].reason) == (None, "still busy")
    book.now += 300
    book.turn()
    assert model_in_flight(book) == (MAIN, "high")


@pytest.mark.parametrize("outcome", ["halted", "refused"])
def test_a_fallback_that_cannot_help_is_passed_over_and_stops_nothing(desk, outcome):
    book = drafting(desk)
    fail(book, retry_after=300)
    fail(book, outcome=outcome)
    assert (model_in_flight(book), book.status.state, book.status.stuck) == ((THIRD, "default"), "writing", [])


def test_each_chapter_records_the_models_that_wrote_it(desk):
    book = drafting(desk)
    fail(book, outcome="lost", retry_after=300, text=reply(book.asked(DRAFT)[0])[:2000])
    commits = book.run().contents.history.commits
    assert [commit.writers for commit in commits] == [[SECOND, MAIN], [MAIN]]
    assert book.status.written_by == {MAIN: 2, SECOND: 1}


def test_a_bad_key_pauses_at_once_and_calls_under_way_are_still_recorded(desk):
    book = desk().run(hold=["chapter:2/draft", "chapter:3/draft"])
    book.answer(book.attempt("chapter:2/draft"), Answer(outcome="halted", reason="no credit"))
    assert (book.status.state, book.status.reason) == ("paused", "no credit")
    assert (book.run().steps("chapter:3"), book.flying) == (["plan", "draft"], {})
    book.reopen()
    assert book.run().status.state == "complete"
