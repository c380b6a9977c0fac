import json

import pytest

from novelq.flow import publishing, requeueing
from novelq.flow.report import report_of
from novelq.flow.verify import verify
from novelq.store import saga
from tests.harness.desk import changed, facts, opening_with, reply, state, thread

MARK = "The ring was pawned that day."
STORY = {
    "chapter:2/draft": opening_with(MARK),
    "chapter:2/facts": facts(threads=[thread("The pawned ring", "opened")]),
    "chapter:4/facts": facts(threads=[thread("The pawned ring", "advanced")], states=[state("Zeb", "fate", "hanged")]),
}
WITHOUT_IT = {"chapter:2/facts": facts()}


def ordering(*orders):
    sent_back = [{"chapter": n, "quote": quote, "reason": "It drags.", "kind": kind} for n, quote, kind in orders]
    return lambda brief: changed(brief, orders=sent_back)


def sent_back(desk, kind="rewrite", **options):
    book = desk(chapters=6, **options)
    book.run(STORY | {"review": ordering((2, MARK, kind))}, stop=lambda: book.contents.has("arc:v1a1", "review"))
    return book


def concerns(book, kind):
    return [concern for concern in report_of(book.book).concerns if concern.kind == kind]


def test_the_review_reads_every_word_and_keeps_only_quotes_that_are_there(desk):
    def review(brief):
        scores = json.loads(reply(brief))["scores"]
        scores[0]["quote"] = "Nobody ever wrote this."
        return changed(brief, scores=scores, orders=json.loads(ordering((2, "Nor this.", "rewrite"))(brief))["orders"])

    book = desk(chapters=6).run({"review": review})
    assert all(book.contents.version(n).text in book.asked("review")[0].user for n in range(1, 7))
    assert [bool(score.quote) for score in report_of(book.book).trends[0].scores] == [False] + [True] * 6
    assert len(book.asked("draft")) == 6


def test_a_rewrite_without_a_thread_that_a_later_chapter_advances_flags_that_chapter_and_the_book_goes_on(desk):
    book = sent_back(desk)
    later = [book.book.chapter_file(n).read_bytes() for n in range(3, 7)]
    book.run(WITHOUT_IT, stop=lambda: book.steps("chapter:2").count("commit") == 2)
    book.reopen()
    book.run()
    assert (book.status.state, book.status.flagged, verify(book.book).faults) == ("complete", [4], [])
    assert MARK not in book.book.chapter_file(2).read_text()
    assert "chapter 2 no longer plants" in concerns(book, "flagged")[0].evidence
    assert {brief.label for brief in book.asked("recheck")} == {"chapter:3/recheck", "chapter:4/recheck"}
    assert [book.book.chapter_file(n).read_bytes() for n in range(3, 7)] == later
    book.turn(lambda: requeueing.overrule(book.book, "chapter:4"))
    assert book.status.flagged == []
    trail = book.contents.history
    assert trail.latest("arc:v1a1", "arc_summary").seq > trail.commits[1].seq
    assert trail.latest("volume:1", "volume_summary").seq > trail.latest("arc:v1a1", "arc_summary").seq


def test_a_rewrite_sees_only_its_own_past(desk):
    book = sent_back(desk).run(WITHOUT_IT)
    for step in ("draft", "facts", "check"):
        again = book.asked(f"chapter:2/{step}")[1].user
        assert "hanged" not in again
        assert not any(book.contents.version(n).facts.summary in again for n in (3, 5, 6))


def test_a_polish_is_checked_and_committed_like_any_other_text(desk):
    book = sent_back(desk, "polish").run()
    assert book.steps("chapter:2")[-4:] == ["commit", "revise", "check", "commit"]
    assert (book.status.state, verify(book.book).faults) == ("complete", [])


@pytest.mark.parametrize("faults", [{"chapter:2/check": "block"}, {"chapter:2/draft": "empty"}])
def test_a_rewrite_that_fails_leaves_the_old_chapter_standing(desk, faults):
    book = sent_back(desk)
    old = book.book.chapter_file(2).read_bytes()
    book.run(faults)
    assert (book.status.state, book.book.chapter_file(2).read_bytes()) == ("complete", old)
    assert "That failed" in concerns(book, "rewrite")[0].evidence
    assert verify(book.book).faults == []


@pytest.mark.parametrize("when", ["draft", "check"])
@pytest.mark.parametrize("why", ["exported", "edited"])
def test_a_chapter_that_is_the_authors_is_only_proposed_for_a_rewrite(desk, tmp_path, why, when):
    book = sent_back(desk).run(hold=[f"chapter:2/{when}"])
    path = book.book.chapter_file(2)
    if why == "exported":
        publishing.export(book.book, tmp_path / "out.md", range(1, 7))
    else:
        path.write_text(path.read_text() + "\nShe left.\n")
    old = path.read_bytes()
    book.run()
    assert (path.read_bytes(), book.status.rewriting) == (old, [])
    assert f"only proposed, since it has been {why}" in concerns(book, "rewrite")[0].evidence


def test_a_review_orders_no_more_than_it_may(desk):
    book = desk(chapters=6, rewrites=1)
    book.run({"draft": opening_with(MARK), "review": ordering(*((n, MARK, "polish") for n in range(1, 7)))})
    assert (len(book.asked("revise")), len(book.asked("review")), len(concerns(book, "rewrite"))) == (1, 1, 3)


@pytest.mark.parametrize("stage", ["started", "state_applied", "progress_marked"])
def test_a_rewrite_that_is_cut_in_its_commit_is_finished_once(desk, monkeypatch, stage):
    book = sent_back(desk)
    with monkeypatch.context() as patch:
        patch.setitem(saga._NEXT, stage, ("", lambda *_: 1 / 0))
        with pytest.raises(ZeroDivisionError):
            book.run(WITHOUT_IT)
    book.reopen()
    book.run()
    assert (book.steps("chapter:2").count("commit"), verify(book.book).faults) == (2, [])
    assert book.book.chapter_file(2).read_text().endswith(book.contents.version(2).text + "\n")


def test_chapters_in_flight_are_checked_against_a_rewritten_past(desk):
    book = desk(chapters=30).run({"review": "rewrite"})
    assert book.steps("chapter:1").count("commit") == 2
    assert (book.status.state, verify(book.book).faults) == ("complete", [])


def test_the_report_names_what_is_going_stale_with_evidence_and_a_remedy(desk):
    def scoring(brief):
        return changed(brief, scores=[score | {"score": 4} for score in json.loads(reply(brief))["scores"]])

    faults = {
        f"chapter:{n}/facts": facts(present=["Zeb Tarr"], threads=[thread("The bet", "opened")]) for n in range(1, 7)
    }
    book = desk(chapters=60, until=50).run(faults | {"review": scoring})
    evidence = " ".join(concern.evidence for concern in report_of(book.book).concerns if concern.remedy)
    assert "“The bet” was opened in chapter 1 and last moved in 6" in evidence
    assert "Zeb Tarr was in 6 chapters, and in none since 6" in evidence
    assert "The last scores for pacing are 4, 4" in evidence
    assert concerns(book, "length") == []
