import json

import pytest

from novelq.llm.calls import Answer
from novelq.story.usage import Usage
from tests.harness.desk import changed, reply

DRAFT = "chapter:2/draft"


@pytest.mark.parametrize(
    ("language", "fault", "reason"),
    [
        ("en", "empty", "it was empty"),
        ("en", "loop", "it was looping"),
        ("en", "short", "far from the 300 asked for"),
        ("en", "long", "far from the 300 asked for"),
        ("zh", "long", "characters, far from the 300 asked for"),
        ("zh", "wrong_language", "it wasn't in Chinese"),
        ("en", "wrong_language", "it wasn't in English"),
    ],
)
def test_a_bad_draft_is_not_committed_and_is_asked_for_again_with_the_reason(desk, language, fault, reason):
    book = desk(language=language, words=300).run({DRAFT: [fault]})
    first, second = book.asked(DRAFT)
    assert reason in second.user
    assert reason not in first.user
    assert book.contents.version(2).text == reply(second)
    assert book.status.state == "complete"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_wrapping_costs_no_call_and_none_of_it_reaches_the_book(desk, language):
    steps = ["foundation", "volume_plan", "outline", "plan", "draft", "facts", "check", "review", "arc_summary"]
    book = desk(language=language).run(dict.fromkeys(steps, "wrapped"))
    assert len({brief.key for brief in book.briefs}) == len(book.briefs)
    for number, brief in enumerate(book.asked("draft"), 1):
        title = book.contents.entry(number).title
        assert book.book.chapter_file(number).read_text("utf-8") == f"# {title}\n\n{reply(brief)}\n"
    assert len(list(book.book.path.glob("unused/draft/*"))) == 3


def test_three_misses_make_a_step_stuck_on_disk_until_it_is_requeued(desk):
    book = desk().run({DRAFT: "empty"})
    book.reopen()
    (stuck,) = book.run().status.stuck
    assert (book.status.state, book.status.committed, len(book.asked(DRAFT))) == ("stuck", 1, 3)
    assert (stuck.scope, stuck.step, stuck.reason) == (
        "chapter:2",
        "draft",
        "its draft was unusable 3 times: it was empty",
    )
    book.requeue(3)
    assert book.status.state == "stuck"
    book.requeue(2)
    assert book.run().status.state == "complete"
    assert len(book.asked("chapter:2/plan")) == 1


def test_requeueing_a_chapter_frees_the_outline_that_it_waits_for(desk):
    book = desk().run({"outline": "off_schema"})
    assert [stuck.scope for stuck in book.status.stuck] == ["arc:v1a1"]
    book.requeue(1)
    assert book.run().status.state == "complete"


def test_an_unusable_draft_is_kept_for_the_author_to_see(desk):
    book = desk().run({DRAFT: ["long"]})
    (kept,) = (book.book.path / "unused/draft").iterdir()
    assert kept.read_text("utf-8") == reply(book.asked(DRAFT)[0], "long")


@pytest.mark.parametrize("step", ["chapter:2/facts", "chapter:2/check"])
@pytest.mark.parametrize("emptiness", ["", "{}", '{"reading": "", "findings": []}'])
def test_an_empty_reply_after_a_good_draft_keeps_the_draft_and_is_no_pass(desk, step, emptiness):
    book = desk().run({step: lambda brief: emptiness})
    assert (book.status.state, book.status.committed) == ("stuck", 1)
    book.requeue()
    assert book.run().contents.version(2).text == reply(*book.asked(DRAFT))


def test_json_cut_in_an_array_is_asked_for_again(desk):
    book = desk(chapters=6).run({"outline": [lambda brief: reply(brief).partition(',{"number":4')[0]]})
    assert "cut off" in book.asked("outline")[1].user
    assert book.status.committed == 6


@pytest.mark.parametrize("numbers", [[1, 2, "…", 9], [1, 2, 9], [1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 2, 4, 5, 6, 7, 8, 9]])
def test_an_outline_with_a_gap_is_rejected(desk, numbers):
    def gapped(brief):
        entries = json.loads(reply(brief))["chapters"]
        return changed(brief, chapters=[entry | {"number": n} for entry, n in zip(entries, numbers, strict=False)])

    book = desk(chapters=9).run({"outline": [gapped]})
    assert len(book.asked("outline")) == 2
    assert [book.contents.entry(n).number for n in range(1, 10)] == list(range(1, 10))


@pytest.mark.parametrize("size", [2, 400])
def test_the_book_ends_at_the_chapter_asked_for_whatever_the_architect_plans(desk, size):
    part = [{"title": "All of it", "story": "It goes on.", "chapters": size}]
    faults = {"foundation": lambda b: changed(b, volumes=part), "volume_plan": lambda b: changed(b, arcs=part)}
    book = desk(chapters=23, words=60).run(faults)
    assert (book.status.state, book.status.committed, len(book.asked("draft"))) == ("complete", 23, 23)
    assert "This is the last chapter" in book.asked("chapter:23/draft")[0].user


def test_without_a_number_the_architect_sizes_the_book(desk):
    volumes = [
        {"title": "Ebb", "story": "It ebbs.", "chapters": 2},
        {"title": "Flood", "story": "It floods.", "chapters": 3},
    ]
    book = desk(chapters=None).run({"foundation": lambda brief: changed(brief, volumes=volumes)})
    assert (book.status.state, book.status.chapters, book.status.committed) == ("complete", 5, 5)


def test_waiting_on_a_provider_is_not_a_miss_and_keeps_to_retry_after(desk):
    book = desk()
    for _ in range(20):
        book.answer(book.attempt("global/foundation"), Answer(outcome="waiting", reason="busy", retry_after=100))
        book.now += 99
        book.turn()
        assert (book.flying, book.status.state, book.status.waiting[0].reason) == ({}, "writing", "busy")
        book.now += 1
        book.turn()
    assert book.run().status.state == "complete"


@pytest.mark.parametrize(("outcome", "calls"), [("refused", 1), ("lost", 8)])
def test_refusals_and_losses_have_bounds_of_their_own(desk, outcome, calls):
    book = desk()
    while book.flying:
        book.answer(*book.flying, Answer(outcome=outcome, reason="no luck", usage=Usage(calls=1)))
        book.now += 60
        book.turn()
    assert (book.status.state, book.status.usage.calls) == ("stuck", calls)
    assert "no luck" in book.status.stuck[0].reason


@pytest.mark.parametrize(("paused", "title"), [(False, "Second"), (True, "First")])
def test_a_late_answer_is_used_only_if_nothing_has_taken_its_place_and_its_cost_always_counts(desk, paused, title):
    book = desk()
    ((first, brief),) = book.flying.items()
    book.reopen(paused=paused)
    assert book.status.usage.estimated_calls == 1
    answers = [(first, "First"), (first, "Again"), *((second, "Second") for second in book.flying)]
    for attempt, given in answers:
        book.answer(attempt, changed(brief, title=given))
    assert book.status.title == title
    assert book.status.usage == (Usage(calls=1, cost_usd=0.01) if paused else Usage(calls=2, cost_usd=0.02))
    assert book.library.open("tide").attempts.usage == book.status.usage
