import random
import shutil

import pytest

from novelq import clock, settings
from novelq.errors import BadInput
from novelq.flow import operations, purse, record
from novelq.flow.cost import cost_of
from novelq.flow.opening import BudgetChange
from novelq.llm.calls import Answer
from novelq.llm.prices import priced
from novelq.store import daybook
from novelq.story.budget import Budget
from novelq.story.usage import Usage
from tests.harness.desk import reply

DAY = 24 * 3600


@pytest.fixture
def desk(desk, monkeypatch):
    """The journal's dates follow the desk's clock, which starts in 1970."""

    class Early(clock.datetime):
        @classmethod
        def now(cls, zone):
            return cls(1970, 1, 1, tzinfo=zone)

    monkeypatch.setattr(clock, "datetime", Early)
    return desk


def set_budget(book, **limits):
    book.turn(lambda: operations.set_budget(book.book, Budget(**limits)))


def set_daily(book, **limits):
    purse.set_daily(book.library, lambda _: Budget(**limits), book.now)


def answer_dearly(book, chance):
    """Any call may think right up to its limit, on a tokeniser that is far from the estimate, and then fail."""
    attempt, brief = chance.choice(list(book.flying.items()))
    output = chance.choice([500, 500, brief.max_tokens])
    usage = priced(Usage(calls=1, input_tokens=brief.tokens * 3 // 2, output_tokens=output), brief.choice.model)
    outcome = "lost" if chance.random() < 0.1 else "answered"
    book.answer(attempt, Answer(outcome=outcome, text=reply(brief), usage=usage))


def run_dearly(books, seed, check=lambda: None):
    chance = random.Random(seed)
    while writing := [book for book in books if book.status.state == "writing"]:
        book = chance.choice(writing)
        for each in books:
            each.now += 1
        if book.commit_ready or not book.flying:
            book.commit()
        else:
            answer_dearly(book, chance)
        check()


@pytest.mark.seeds(1, thorough=4)
@pytest.mark.parametrize(("limit", "spent"), [({"usd": 9}, "cost_usd"), ({"tokens": 1_200_000}, "tokens")])
def test_at_window_32_spend_never_passes_the_budget(desk, seed, limit, spent):
    book, most, widest = desk(chapters=60, window=32, words=60), next(iter(limit.values())), []
    set_budget(book, **limit)

    def check():
        assert getattr(book.book.attempts.usage, spent) <= most
        widest.append(len(book.flying))

    run_dearly([book], seed, check)
    assert max(widest) > 15
    assert (book.status.state, "its budget is spent" in book.status.reason) == ("paused", True)
    assert getattr(book.library.open("tide").attempts.usage, spent) > 0.9 * most


def test_raising_the_budget_resumes_the_book(desk):
    book = desk()
    set_budget(book, usd=0.01)
    assert "$0.01 of $0.01 is used, and the next call could cost" in book.run().status.reason
    set_budget(book, usd=50)
    assert book.run().status.state == "complete"


def test_a_call_whose_worker_died_counts_against_the_budget(desk):
    book = desk()
    book.turn(lambda: record.give_up(book.book, list(book.flying), "lost", "its worker died", called=True))
    assert book.book.attempts.usage.cost_usd > 0


def test_a_withdrawn_call_keeps_its_reservation_until_it_has_had_time_to_report(desk):
    book = desk().run(hold=["chapter:2/check", "chapter:3/check"])
    book.turn(lambda: operations.pause(book.book))
    book.answer(book.attempt("chapter:2/check"), reply(book.asked("chapter:2/check")[0], "block"))
    book.turn(lambda: operations.unpause(book.book))
    book.run(hold=["chapter:3/check"], stop=lambda: len(book.asked("chapter:2/check")) == 2)
    attempts = book.book.attempts
    assert attempts.reserved(book.now).calls == len(attempts.open) + 1
    assert attempts.reserved(book.now + 6).calls == len(attempts.open)


def test_books_share_the_daily_budget_and_go_on_the_next_day(desk):
    books = [desk(name=name, chapters=12, window=8, words=60) for name in ("one", "two", "three")]
    set_daily(books[0], usd=6)
    wheels = [book.book.take_wheel() for book in books]
    assert all(wheels)

    def check():
        assert sum(book.book.attempts.usage.cost_usd for book in books) <= 6

    run_dearly(books, 0, check)
    spent = daybook.load(books[0].library.root).spent(books[0].now).cost_usd
    assert spent == pytest.approx(sum(book.book.attempts.usage.cost_usd for book in books))
    assert spent > 4.5
    assert all(book.status.reason.startswith("the library's budget for today is spent") for book in books)
    books[0].now += DAY
    books[0].turn()
    assert (books[0].status.state, bool(books[0].flying)) == ("writing", True)


def test_a_daily_budget_counts_what_was_spent_before_it_was_set_and_by_a_deleted_book(desk):
    first = desk(name="one").run()
    set_daily(first, usd=0.3)
    first.library.discard(first.book)
    assert f"${first.book.attempts.usage.cost_usd:.2f} of $0.30 is used" in desk(name="two").status.reason


def test_restoring_a_backup_gives_back_none_of_the_days_money(desk, tmp_path):
    book = desk().run(hold=["chapter:2/draft"])
    set_daily(book, usd=50)
    shutil.copytree(book.book.path, tmp_path / "backup")
    spent = book.run().book.attempts.usage.cost_usd
    shutil.rmtree(book.book.path)
    shutil.copytree(tmp_path / "backup", book.book.path)
    book.reopen()
    assert daybook.load(book.library.root).spent(book.now).cost_usd == pytest.approx(spent)


@pytest.mark.parametrize("end", ["deleted", "killed"])
def test_a_book_waits_for_anothers_reservation_only_while_that_one_lives(desk, end):
    first = desk(name="one")
    wheel = first.book.take_wheel()
    set_daily(first, usd=0.4)
    second = desk(name="two")
    second.turn()
    assert (second.flying, second.status.state, "is reserved" in second.status.reason) == ({}, "writing", True)
    first.library.discard(first.book) if end == "deleted" else wheel.release()
    for _ in range(2):
        second.turn()
    assert second.flying


def test_a_budget_that_is_lowered_below_what_is_reserved_is_overdrawn(desk):
    book = desk()
    set_budget(book, usd=5)
    assert not purse.is_overdrawn(book.book, book.now)
    set_budget(book, usd=0.05)
    assert purse.is_overdrawn(book.book, book.now)


def test_a_budget_in_dollars_stops_a_model_with_no_price_and_one_in_tokens_lets_it_write(desk):
    book = desk(settings=settings.from_flags(writer_model="openai:my-own-finetune"))
    set_budget(book, usd=50)
    assert "openai:my-own-finetune has no known price" in book.run().status.reason
    assert not book.asked("draft")
    set_budget(book, usd=50, tokens=5_000_000)
    assert book.run().status.state == "complete"


def test_a_budget_is_read_as_people_type_it():
    assert BudgetChange("$1,250.50", " 2,000,000").applied_to(Budget()) == Budget(usd=1250.5, tokens=2_000_000)
    assert BudgetChange(usd="None").applied_to(Budget(usd=1, tokens=9)) == Budget(tokens=9)
    for typed in ("0", "-3", "nan", "inf", "2,5", "ten", ""):
        with pytest.raises(BadInput, match="is not a budget"):
            BudgetChange(usd=typed).applied_to(Budget())


def test_cost_adds_up_by_step_and_forecasts_the_rest(desk):
    book = desk(chapters=48, words=60, until=24).run({"chapter:2/draft": ["empty"]})
    cost = cost_of(book.book)
    assert Usage.total(line.usage for line in cost.lines) == cost.spent
    assert (next(line.usage.calls for line in cost.lines if line.step == "draft"), cost.unused.calls) == (25, 1)
    book.reopen(until=None)
    assert cost.spent.plus(cost.to_come).cost_usd == pytest.approx(book.run().status.usage.cost_usd, rel=0.05)
