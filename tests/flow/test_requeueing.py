import pytest

from novelq.errors import BadInput
from novelq.flow import requeueing
from novelq.flow.verify import verify
from novelq.llm.calls import Answer
from tests.harness.desk import changed, reply

CHECKS = ["chapter:2/check", "chapter:3/check"]


def retake(book, scope, step):
    book.turn(lambda: requeueing.retake(book.book, scope, step))


def overrule(book, scope):
    results = []
    book.turn(lambda: results.append(requeueing.overrule(book.book, scope)))
    return results[0]


def assert_ends_well(book):
    assert (book.run().status.state, verify(book.library.open("tide")).faults) == ("complete", [])


def test_requeue_is_harmless_on_a_committed_a_running_and_a_future_chapter(desk):
    book = desk(chapters=9).run(hold=["chapter:2/draft"])
    flying, journal = dict(book.flying), (book.book.path / "meta/attempts.jsonl").read_bytes()
    for chapter in (1, 2, 9):
        book.requeue(chapter)
    assert (book.flying, (book.book.path / "meta/attempts.jsonl").read_bytes()) == (flying, journal)


def test_requeue_cuts_a_wait_short(desk):
    book = desk().run(hold=["chapter:2/facts"])
    book.answer(book.attempt("chapter:2/facts"), Answer(outcome="waiting", retry_after=3000))
    book.requeue(2)
    assert [brief.label for brief in book.flying.values()] == ["chapter:2/facts"]


@pytest.mark.parametrize(
    ("step", "calls"), [("plan", [2, 2, 2]), ("draft", [1, 2, 2]), ("facts", [1, 1, 2]), ("check", [1, 1, 1])]
)
def test_a_new_take_redoes_its_step_and_those_after_it_under_new_keys(desk, step, calls):
    book = desk().run(hold=CHECKS)
    old_check = book.attempt("chapter:2/check")
    retake(book, "chapter:2", step)
    book.answer(old_check, reply(book.asked("chapter:2/check")[0]))
    assert "check" not in book.steps("chapter:2")
    assert_ends_well(book)
    assert [
        len({brief.key for brief in book.asked(f"chapter:2/{name}")}) for name in ("plan", "draft", "facts")
    ] == calls
    assert len({brief.key for brief in book.asked("chapter:2/check")}) == 2
    assert len(book.asked("chapter:3/draft")) == 1
    assert len(list(book.book.path.glob("artifacts/draft/0002-*"))) == calls[1]


def test_the_facts_of_a_revised_chapter_can_be_read_again(desk):
    book = desk().run({"chapter:3/check": ["block"]}, hold=["chapter:2/check"])
    revised = book.contents.version(3).text
    retake(book, "chapter:3", "facts")
    assert_ends_well(book)
    assert (book.contents.version(3).text, len(book.asked("chapter:3/facts"))) == (revised, 2)


@pytest.mark.parametrize(
    ("scope", "step"), [("global", "foundation"), ("volume:1", "volume_plan"), ("arc:v1a1", "outline")]
)
def test_a_new_take_of_a_plan_redoes_all_that_was_built_on_it(desk, scope, step):
    book = desk(chapters=14, window=8, words=60).run(hold=["chapter:1/facts"])
    retake(book, scope, step)
    assert [brief.label for brief in book.flying.values()] == [f"{scope}/{step}"]
    parts = [{"title": "New", "story": "It is new.", "chapters": 14}]
    book.run({"volume_plan": lambda brief: changed(brief, arcs=parts)})
    assert_ends_well(book)
    assert len(book.asked("chapter:1/draft")) == 2
    assert len(book.contents.arcs) == (2 if step == "outline" else 1)


def test_a_summary_can_be_redone_in_a_finished_book(desk):
    book = desk().run()
    retake(book, "arc:v1a1", "arc_summary")
    assert_ends_well(book)
    assert [len(book.asked(step)) for step in ("arc_summary", "volume_summary", "review")] == [2, 2, 1]


@pytest.mark.parametrize(
    ("scope", "step", "complaint"),
    [
        ("chapter:1", "draft", "is committed"),
        ("arc:v1a1", "outline", "is committed"),
        ("chapter:2", "outline", "Choose from: plan, draft, facts, check"),
        ("chapter:4", "draft", "has no chapter 4"),
        ("arc:9", "outline", "has no scope"),
        ("../x", "draft", "has no scope"),
    ],
)
def test_a_take_that_cannot_be_made_is_refused_and_changes_nothing(desk, scope, step, complaint):
    book = desk().run(hold=CHECKS)
    seq = book.contents.history.seq
    with pytest.raises(BadInput, match=complaint):
        retake(book, scope, step)
    assert book.contents.history.seq == seq


@pytest.mark.parametrize("faults", [{"chapter:2/check": "block"}, {"chapter:2/check": "empty"}])
def test_accepting_commits_the_chapter_as_it_stands_and_no_other(desk, faults):
    book = desk().run(faults | {"chapter:3/check": "block"})
    text, calls = book.contents.version(2).text, len(book.asked("chapter:2/check"))
    assert overrule(book, "chapter:2")
    book.run({"chapter:3/check": "block"})
    assert (book.status.committed, book.contents.version(2).text, len(book.asked("chapter:2/check"))) == (
        2,
        text,
        calls,
    )
    assert verify(book.book).faults == []


def test_accepting_a_chapter_that_the_editor_has_not_objected_to_does_not_skip_its_check(desk):
    book = desk(chapters=9).run(hold=CHECKS)
    assert (overrule(book, "chapter:1"), overrule(book, "chapter:2"), book.commit_ready) == (None, None, None)
    with pytest.raises(BadInput, match="nothing to overrule"):
        overrule(book, "chapter:9")


def test_an_acceptance_lapses_if_the_past_changes(desk):
    book = desk().run({"chapter:3/check": "block"}, hold=["chapter:2/check"])
    assert overrule(book, "chapter:3")
    retake(book, "chapter:2", "draft")
    book.run({"chapter:2/facts": lambda brief: changed(brief, mood="Quite another."), "chapter:3/check": "block"})
    assert (book.status.committed, book.status.state) == (2, "stuck")
