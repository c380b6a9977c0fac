"""Books driven by seeded disorder: answers in any order, with misses, duplicates, late answers and restarts."""

import random
from collections import Counter

import pytest

from novelq.llm.calls import Answer
from novelq.story.editing import Revised, Verdict
from tests.harness.desk import changed, chapter_in, finding, reply, revision


def disorderly_answer(brief, chance, trouble):
    step = brief.label.partition("/")[2]
    if chance.random() < trouble / 2:
        return chance.choice(["", reply(brief, "cut")[:40], Answer(outcome="lost"), Answer(outcome="waiting")])
    if step == "check" and chance.random() < trouble * 1.5:
        return chance.choice([reply(brief, "block")] * 3 + [changed(brief, findings=[finding("wrong_facts")])])
    if step == "revise":
        passage = chapter_in(brief).split("\n\n")[chance.choice([0, -1])]
        facts = chance.choice([{}, {"mood": f"Mood number {chance.random()}"}])
        return revision(brief, passage, passage + chance.choice(["", " It rained.", " It froze."]), **facts)
    return reply(brief)


def world(contents, chapter):
    """What a check of this chapter has to have seen, worked out without any key."""
    facts = [contents.version(n).facts for n in range(1, chapter + 1)]
    return contents.version(chapter).text, facts, contents.version(chapter - 1).seam if chapter > 1 else None


def drive(book, chance):
    """Returns, for each check's key, the world at the moment when it was asked."""
    trouble = chance.choice([0.1, 0.25, 0.45])
    asked, delivered, seen = {}, [], {}
    for _ in range(3000):
        for attempt, brief in book.flying.items():
            if attempt not in asked:
                assert brief.key not in book.contents.history.by_key, "a step in the log was called again"
                asked[attempt] = brief
                if brief.label.endswith("/check"):
                    seen[brief.key] = world(book.contents, int(brief.label[8:-6]))
        assert max(Counter(brief.key for brief in book.flying.values()).values(), default=1) == 1
        if book.status.state != "writing":
            return seen
        roll = chance.random()
        book.now += 5
        if roll < 0.03:
            book.reopen(window=chance.choice([1, 2, 4, 8]))
        elif roll < 0.1 and delivered:
            book.answer(*chance.choice(delivered))
        elif roll < 0.35 or not book.flying:
            book.commit()
        else:
            attempt = chance.choice(list(asked if roll < 0.45 else book.flying))
            delivered.append((attempt, disorderly_answer(asked[attempt], chance, trouble)))
            book.answer(*delivered[-1])
    raise AssertionError("the book neither ended nor got stuck")


@pytest.mark.seeds(20, thorough=60)
def test_a_book_ends_or_is_stuck_and_commits_in_order_on_fresh_checks(desk, seed):
    chance = random.Random(seed)
    chapters = chance.choice([1, 3, 6, 8, 14])
    book = desk(chapters=chapters, window=chance.choice([1, 2, 4, 8]), words=chance.choice([80, 600]))
    seen = drive(book, chance)

    status, contents = book.status, book.library.open("tide").contents
    if status.state == "complete":
        assert status.committed == chapters
    else:
        assert status.state == "stuck"
        assert all(stuck.reason for stuck in status.stuck)
    log = contents.history.checkpoints
    assert len({checkpoint.key for checkpoint in log}) == len(log)
    commits = [checkpoint for checkpoint in log if checkpoint.step == "commit"]
    assert [commit.scope for commit in commits] == [f"chapter:{n}" for n in range(1, status.committed + 1)]
    for chapter, commit in enumerate(commits, 1):
        assert seen[commit.basis] == world(contents, chapter)
        assert not contents.artifacts.value(contents.history.by_key[commit.basis], Verdict).blocking
        trail = contents.history.trail(commit.scope)
        assert trail[-1] is commit
        written = [checkpoint for checkpoint in trail if checkpoint.step in ("draft", "revise")]
        assert len(written) <= 5
        if written[-1].step == "revise":
            assert contents.version(chapter).text == contents.artifacts.value(written[-1], Revised).text
