import threading

import pytest
from fakeredis import FakeRedis, FakeServer
from rig import wait_until

from novelq.cluster.board import Board, Ticket
from novelq.cluster.caller import Caller
from novelq.cluster.roster import fair_share
from novelq.cluster.throttle import Throttle
from novelq.flow import operations
from novelq.flow.gate import Room, release
from novelq.llm import endpoints
from novelq.llm.calls import Answer
from novelq.llm.models import Models
from novelq.llm.transcript import Transcript
from novelq.settings import Settings
from novelq.story.values import without_prose
from tests.harness.desk import revision


@pytest.fixture
def redis():
    return FakeRedis(server=FakeServer())


@pytest.mark.parametrize(
    ("slots", "demands", "share"),
    [
        (8, [128], 10),
        (8, [128, 1], 9),
        (8, [128, 32], 5),
        (8, [8] * 16, 1),
        (64, [2, 3, 100, 100], 38),
        (0, [4], 1),
        (8, [], 10),
    ],
)
def test_a_book_that_wants_little_gets_it_and_the_others_share_the_rest(slots, demands, share):
    assert fair_share(slots, demands) == share


def test_the_gate_lets_out_a_books_share_with_the_earliest_chapters_first(desk):
    book = desk(chapters=12, window=8)
    book.run(stop=lambda: book.commit_ready)
    with book.book.transaction():
        operations.commit(book.book, 0)
        dispatch = release(book.book, 0, Room(calls={"architect": 3}, unserved={"architect", "writer"}))
    assert [brief.label for _, brief in dispatch.sent] == [f"chapter:{n}/plan" for n in (2, 3, 4)]
    assert (dispatch.demand["architect"], book.status.reason) == (8, "no architect worker is running")


def test_one_workers_refusal_holds_another_back_for_as_long_as_the_provider_said(redis, desk):
    (brief,) = desk().briefs
    one, other = Throttle(redis, Settings()), Throttle(redis, Settings())
    assert one.enter("model", "tide", "a", Transcript(brief))
    one.leave("model", "a", 0, Answer(outcome="waiting", rate_limited=True, retry_after=120))
    held = Transcript(brief)
    assert not other.enter("model", "tide", "b", held)
    assert (held.ending.outcome, round(held.ending.retry_after / 10)) == ("waiting", 12)
    assert other.enter("another model", "tide", "c", Transcript(brief))


def test_a_set_limit_counts_the_calls_of_every_worker(redis, desk):
    (brief,) = desk().briefs
    one, other = (Throttle(redis, Settings(max_calls=2)) for _ in range(2))
    assert one.enter("model", "tide", "a", Transcript(brief))
    assert other.enter("model", "tide", "b", Transcript(brief))
    third = Transcript(brief)
    threading.Timer(0.2, third.hang_up, ("withdrawn", "enough")).start()
    assert not one.enter("model", "tide", "c", third)
    other.leave("model", "b", 0, Answer(outcome="answered"))
    assert one.enter("model", "tide", "d", Transcript(brief))


def test_under_a_limit_a_new_book_does_not_wait_for_all_of_a_long_ones_calls(redis, desk):
    (brief,) = desk().briefs
    throttle, order = Throttle(redis, Settings(max_calls=1)), []
    assert throttle.enter("model", "long", "first", Transcript(brief))

    def call(book, token):
        throttle.enter("model", book, token, Transcript(brief))
        order.append(book)
        throttle.leave("model", token, 0, Answer(outcome="answered"))

    callers = [threading.Thread(target=call, args=(book, str(n))) for n, book in enumerate([*["long"] * 8, "short"])]
    for caller in callers:
        caller.start()
    wait_until(lambda: len(throttle._lines["model"]._waiting) == 8)
    throttle.leave("model", "first", 0, Answer(outcome="answered"))
    for caller in callers:
        caller.join()
    assert order.index("short") <= 1


def test_only_a_call_that_has_not_begun_is_called_off_by_a_pause(redis, desk):
    board, (brief,) = Board(redis), desk().briefs
    waiting, begun = Ticket("tide", "id", "waiting"), Ticket("tide", "id", "begun")
    for ticket in (waiting, begun):
        board.post(ticket, brief)
        board.claim(ticket, "token")
        board.renew(ticket, "token", 0, b"", begun=ticket is begun)
    assert [board.close(ticket, "unbegun") for ticket in (waiting, begun)] == [True, False]
    assert [board.renew(ticket, "token", 0, b"", begun=True) for ticket in (waiting, begun)] == [None, 0]


def test_a_worker_of_another_version_says_so_and_makes_no_call(redis, desk):
    board, ticket = Board(redis), Ticket("tide", "id", "attempt", version="9.9")
    board.post(ticket, *desk().briefs)
    assert Caller(board, Models(endpoints.from_settings(Settings())), Throttle(redis, Settings())).call(ticket)
    answer = board.answer(ticket)
    assert (answer.outcome, answer.usage, answer.reason.endswith("and the coordinator 9.9")) == ("waiting", None, True)


@pytest.mark.parametrize("faults", [{}, {"revise": lambda brief: revision(brief, "Her “secret” words", "x")}])
def test_a_reason_loses_what_it_quotes_from_the_book_before_it_leaves_the_book(desk, faults):
    (stuck,) = desk(chapters=1).run({"check": "block"} | faults).status.stuck
    assert stuck.reason.partition("“")[2][:10] not in without_prose(stuck.reason)
    assert without_prose(stuck.reason).startswith(("the editor still blocks it", "its revise was unusable"))
    assert without_prose(stuck.reason).endswith(("a fresh draft", "not exactly once"))
