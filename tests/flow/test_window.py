import pytest

from novelq.flow.verify import verify
from tests.harness.desk import changed, chapter_in, finding, reply, revision

LADDER = ["check", "revise", "check", "revise", "check", "draft", "facts", "check"]


def in_flight(book):
    return sorted(brief.label for brief in book.flying.values() if brief.label.startswith("chapter"))


def test_the_window_opens_when_chapter_one_is_committed(desk):
    book = desk(chapters=9, window=3).run(hold=["chapter:1/check"])
    assert in_flight(book) == ["chapter:1/check"]
    book.run(stop=lambda: book.contents.committed == 1)
    assert in_flight(book) == ["chapter:2/plan", "chapter:3/plan", "chapter:4/plan"]


def test_chapters_are_drafted_out_of_order_and_wait_for_the_past_to_be_checked(desk):
    book = desk(chapters=9, window=3).run(hold=["chapter:2/draft"])
    assert book.steps("chapter:4") == ["plan", "draft", "facts"]
    assert (in_flight(book), book.status.committed) == (["chapter:2/draft"], 1)
    book.run(hold=["chapter:2/check", "chapter:3/check", "chapter:4/check"])
    assert in_flight(book) == ["chapter:2/check", "chapter:3/check", "chapter:4/check"]


def test_without_revisions_each_step_is_called_once(desk):
    book = desk(chapters=30, words=60).run()
    assert len(book.briefs) == len({brief.label for brief in book.briefs}) == 30 * 4 + 3 * 3 + 3


def test_a_draft_has_the_real_ending_where_there_is_one_and_the_outline_where_not(desk):
    book = desk().run()
    second, third = book.asked("chapter:2/draft")[0], book.asked("chapter:3/draft")[0]
    first_text = book.contents.version(1).text
    assert first_text in second.user
    assert first_text.split("\n\n")[0] in third.system
    assert book.contents.entry(3).opening in second.user
    assert f"will close exactly here: {book.contents.entry(2).closing}" in third.user
    assert second.system == third.system


def test_at_window_one_an_arc_is_outlined_after_the_last_has_closed(desk):
    book = desk(chapters=14, window=1, words=60).run()
    labels = [brief.label for brief in book.briefs]
    assert labels.index("arc:v1a2/outline") > labels.index("arc:v1a1/review")
    assert book.contents.history.latest("arc:v1a1", "arc_summary").artifact in book.asked("arc:v1a2/outline")[0].user


def test_a_stuck_review_holds_up_no_chapter(desk):
    book = desk(chapters=14, window=1, words=60).run({"arc:v1a1/review": "empty"})
    assert (book.status.committed, [stuck.step for stuck in book.status.stuck]) == (14, ["review"])


def test_at_a_wider_window_an_arc_is_outlined_within_two_windows(desk):
    book = desk(chapters=24, window=2, words=60)
    book.run(stop=lambda: book.asked("arc:v1a2/outline"))
    assert book.contents.committed == book.contents.arcs[1].first - 4


@pytest.mark.parametrize(
    ("paragraph", "facts", "rechecked"),
    [(0, {}, []), (-1, {}, [3]), (0, {"mood": "A new dread, in everyone."}, [3, 4])],
    ids=["neither", "ending", "facts"],
)
def test_a_revision_has_only_the_chapters_that_it_touches_checked_again(desk, paragraph, facts, rechecked):
    def revise(brief):
        passage = chapter_in(brief).split("\n\n")[paragraph]
        return revision(brief, passage, passage + " It was raining.", **facts)

    book = desk(chapters=4, words=900).run(hold=["chapter:2/check"])
    book.run({"chapter:2/check": ["block"], "revise": revise})
    assert [n for n in (3, 4) if len(book.asked(f"chapter:{n}/check")) == 2] == rechecked
    assert "It was raining." in book.book.chapter_file(2).read_text("utf-8")
    assert (book.status.state, verify(book.book).faults) == ("complete", [])


def test_a_chapter_that_is_always_blocked_is_stuck_and_nothing_is_committed_past_it(desk):
    book = desk(chapters=9).run({"chapter:2/check": "block"})
    assert book.steps("chapter:2") == ["plan", "draft", "facts", *LADDER]
    assert (book.status.state, [path.name for path in book.book.path.glob("chapters/*")]) == ("stuck", ["0001.md"])
    assert "the editor still blocks it" in book.status.stuck[0].reason
    assert not book.asked("chapter:6/plan")
    book.requeue(2)
    assert book.run().status.state == "complete"


def test_revisions_that_change_nothing_use_up_the_ladder_without_being_checked_again(desk):
    book = desk().run({"chapter:2/check": "block", "revise": "no_change"})
    assert book.steps("chapter:2")[3:] == ["check", "revise", "revise", "draft", "facts", "check"]
    assert book.status.state == "stuck"


def test_before_its_predecessor_is_committed_a_chapter_gets_one_revision_which_is_free(desk):
    book = desk().run({"chapter:3/check": "block"}, hold=["chapter:2/check"])
    assert book.steps("chapter:3")[3:] == ["check", "revise", "check"]
    book.run({"chapter:3/check": "block"})
    assert book.steps("chapter:3")[3:] == ["check", "revise", *LADDER]


@pytest.mark.parametrize(
    ("kind", "quoted", "blocks"),
    [
        ("contradiction", True, True),
        ("contradiction", False, False),
        ("Seam", True, True),
        ("seam", False, False),
        ("missing_beat", False, True),
        ("broken_rule", False, True),
        ("note", True, False),
    ],
)
def test_which_findings_block_and_which_become_notes(desk, kind, quoted, blocks):
    def check(brief):
        quote = chapter_in(brief)[:40] if quoted else "Words that are not in the text"
        return changed(brief, findings=[finding(kind, quote, "The moon is wrong.")])

    book = desk().run({"chapter:1/check": [check]})
    assert ("revise" in book.steps("chapter:1")) == blocks
    assert "The moon is wrong." in book.asked("chapter:1/revise" if blocks else "chapter:2/draft")[0].user


def test_facts_that_do_not_match_their_text_are_read_again_once(desk):
    book = desk().run({"chapter:1/check": lambda brief: changed(brief, findings=[finding("wrong_facts")])})
    assert book.steps("chapter:1") == ["plan", "draft", "facts", "check", "facts", "check", "commit"]
    assert book.contents.version(1).facts.model_dump_json() == reply(book.asked("chapter:1/facts")[1])


def test_an_edit_that_matches_nothing_is_a_miss_and_no_part_of_it_is_applied(desk):
    faults = {"chapter:1/check": ["block"], "revise": [lambda brief: revision(brief, "No such words", "Junk")]}
    book = desk().run(faults)
    assert "occurs 0 times" in book.asked("revise")[1].user
    assert book.steps("chapter:1").count("revise") == 1


def test_until_given_at_chapter_three_stops_at_exactly_twenty_and_pays_for_nothing_beyond(desk):
    book = desk(chapters=40, window=8, words=60)
    book.run(stop=lambda: book.contents.committed == 3)
    book.reopen(until=20)
    book.run()
    assert (book.status.state, book.status.committed) == ("paused", 20)
    assert max(int(b.label.partition("/")[0][8:]) for b in book.briefs if b.label.startswith("chapter")) == 20
    book.reopen(until=None)
    assert book.run().status.state == "complete"


def test_two_books_with_one_premise_share_no_key_and_no_answer(desk):
    books = [desk(name=name).run() for name in ("one", "two")]
    one, two = ({value for c in book.contents.history.checkpoints for value in (c.key, c.digest)} for book in books)
    assert len(one) > 30
    assert not one & two


def test_another_model_or_window_changes_no_key(desk):
    book = desk().run(hold=["chapter:2/draft"])
    writer = book.book.run.models["writer"].model_copy(update={"model": "openai:other"})
    book.reopen(window=1, models=book.book.run.models | {"writer": writer})
    before, after = book.asked("chapter:2/draft")
    assert (after.key, after.choice.model) == (before.key, "openai:other")
