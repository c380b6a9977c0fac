import pytest

from novelq.flow import record
from novelq.llm.calls import Answer
from novelq.store import in_flight
from novelq.story.joining import join
from tests.harness.desk import reply

DRAFT = "chapter:1/draft"


@pytest.fixture(params=["en", "zh"])
def drafting(request, desk):
    """A book whose draft is in flight, and the paragraphs that the model means to write."""
    book = desk(chapters=1, words=1500, language=request.param).run(hold=[DRAFT])
    return book, reply(book.asked(DRAFT)[0]).split("\n\n")


def cut(book, text, outcome="lost"):
    book.answer(book.attempt(DRAFT), Answer(outcome=outcome, text=text, reason="it broke"))
    book.now += 60
    book.turn()


def finish(book, text):
    book.answer(book.attempt(DRAFT), text)
    return book.run().contents.version(1).text


@pytest.mark.parametrize("outcome", ["lost", "cut", "withdrawn"])
def test_a_cut_draft_goes_on_from_its_last_whole_paragraph(drafting, outcome):
    book, parts = drafting
    begun = "\n\n".join(parts[:9])
    cut(book, f"<think>Hm.</think>Here is chapter 1:\n<prose>\n{begun}\n\n{parts[9][:7]}", outcome)
    first, second = book.asked(DRAFT)
    assert f"<begun>\n{begun}\n</begun>" in second.user
    assert f"length: {1500 - book.contents.language.length(begun)} " in second.user
    assert (second.key, second.system) == (first.key, first.system)
    assert finish(book, "\n\n".join(parts[9:])) == "\n\n".join(parts)


@pytest.mark.parametrize("repeated", [1, 3, 9], ids=["a paragraph", "several", "from the start"])
def test_the_join_repeats_nothing_though_the_model_does(drafting, repeated):
    book, parts = drafting
    cut(book, "\n\n".join(parts[:9]) + "\n\n")
    assert finish(book, "\n\n".join(parts[9 - repeated :])) == "\n\n".join(parts)


@pytest.mark.parametrize(
    ("more", "added"),
    [
        ("She had not expected the tide to be so high. So she ran.", "So she ran."),
        ("“No.”\n\nHe went.", "“No.”\n\nHe went."),
        ("She had not expected him.", "She had not expected him."),
        ("* * *\n\nMorning came.", "* * *\n\nMorning came."),
    ],
)
def test_the_join_drops_a_repeated_sentence_and_nothing_else(more, added):
    begun = "“No.”\n\nIt was late. She had not expected the tide to be so high."
    assert join(begun, more) == f"{begun}\n\n{added}"


@pytest.mark.parametrize(
    ("more", "added"),
    [
        ('"No?" He laughed at her.', '"No?" He laughed at her.'),
        ('"Will you pay?"\n\n"No."\n\nHe left.', "He left."),
        ("The debt falls due at the spring tide. She read it again.",) * 2,
    ],
)
def test_the_join_tells_an_echo_or_a_quotation_from_a_repeat(more, added):
    begun = 'A letter came.\n\nThe debt falls due at the spring tide.\n\n"Will you pay?"\n\n"No."'
    assert join(begun, more) == f"{begun}\n\n{added}"


def test_a_very_short_continuation_loses_its_tags_and_nothing_else(drafting):
    book, parts = drafting
    last = "Okay!" if book.contents.language.code == "en" else "好的！"
    cut(book, "\n\n".join(parts) + "\n\n")
    assert finish(book, f"<prose>{last}</prose>") == "\n\n".join([*parts, last])


def test_a_scene_break_at_the_cut_is_neither_lost_nor_doubled(drafting):
    book, parts = drafting
    parts.insert(6, "* * *")
    cut(book, "\n\n".join(parts[:7]) + "\n\n")
    assert finish(book, "<prose>\n" + "\n\n".join(parts[6:]) + "\n</prose>") == "\n\n".join(parts)


def test_a_draft_that_is_cut_again_and_again_is_not_stuck_while_it_grows(drafting):
    book, parts = drafting
    for part in parts[:12]:
        cut(book, part + "\n\nAnd", "lost")
    assert finish(book, "\n\n".join(parts[12:])) == "\n\n".join(parts)


def test_a_draft_that_is_cut_without_growing_is_stuck(drafting):
    book, _ = drafting
    for _ in range(3):
        cut(book, "A first few", "cut")
    assert book.status.stuck[0].reason == "its draft was unusable 3 times: it broke"


def test_junk_is_not_gone_on_from(drafting):
    book, _ = drafting
    for fault in ("loop", "wrong_language"):
        cut(book, reply(book.asked(DRAFT)[0], fault) + "\n\n")
        assert "<begun>" not in book.asked(DRAFT)[-1].user


def test_an_empty_continuation_is_a_miss_and_the_last_try_starts_afresh(drafting):
    book, parts = drafting
    cut(book, "\n\n".join(parts[:-2]) + "\n\n")
    for _ in range(2):
        book.answer(book.attempt(DRAFT), "")
    assert ["<begun>" in brief.user for brief in book.asked(DRAFT)] == [False, True, True, False]


@pytest.mark.parametrize("death", ["worker", "whole run"])
def test_text_saved_in_flight_outlives_its_process_and_counts_as_paid(drafting, death):
    book, parts = drafting
    attempt = book.attempt(DRAFT)
    book.turn(lambda: in_flight.save(book.book, {attempt: "\n\n".join(parts[:5]) + "\n\nHalf a"}))
    book.turn(lambda: in_flight.save(book.book, {}))  # Redis was flushed
    if death == "worker":
        del book.flying[attempt]
        book.turn(lambda: record.give_up(book.book, [attempt], "lost", "its worker died", called=True))
    else:
        book.reopen()
    assert book.status.usage.output_tokens > 50
    assert finish(book, "\n\n".join(parts[5:])) == "\n\n".join(parts)
