import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from novelq.errors import BadInput
from novelq.story.facts import Facts
from novelq.story.language import Language
from novelq.story.ledgers import Ledgers
from novelq.story.measures import abridge, ending, is_looping, is_prose, quotes, tokens
from novelq.story.plans import Part
from novelq.story.shape import fit


@settings(derandomize=True, database=None)
@given(st.lists(st.integers(1, 500), min_size=1, max_size=12), st.integers(1, 400))
def test_parts_of_any_size_are_fitted_to_exactly_the_chapters_asked_for(sizes, total):
    fitted = fit([Part(title="Ebb", story="It ebbs.", chapters=size) for size in sizes], total, 20)
    assert sum(part.chapters for part in fitted) == total
    assert all(1 <= part.chapters <= 20 for part in fitted)


def test_parts_that_already_fit_are_left_as_they_are():
    parts = [Part(title="Ebb", story="It ebbs.", chapters=size) for size in (3, 17, 1, 9)]
    assert fit(parts, 30, 20) == parts


@pytest.mark.parametrize(
    ("premise", "tag"),
    [
        ("A heist.", "en"),
        ("A cultivator named 林远 is thrown out of the sect, and walks to the sea.", "en"),
        ("A retired detective in 1920s Shanghai investigates a murder aboard a luxury train.", "en"),
        ("A heist in Las Vegas.", "en"),
        ("Un farero hereda una deuda y el mar la reclama.", "es"),
        ("Un gardien de phare hérite d'une dette.", "fr"),
        ("少年修仙", "zh"),
        ("一个叫 Alice 的 AI 工程师穿越到了唐朝。", "zh"),
    ],
)
def test_the_language_follows_the_premise(premise, tag):
    assert Language.of_premise(premise).tag == tag


@pytest.mark.parametrize("premise", ["灯台守の娘が、海の秘密を見つける。", "Смотритель маяка наследует долг."])
def test_a_premise_in_another_language_is_not_guessed_at(premise):
    with pytest.raises(BadInput, match="--language"):
        Language.of_premise(premise)


def test_length_counts_words_in_english_and_characters_in_chinese():
    assert Language("en").length("She didn't go—not yet.\n\n* * *") == 5
    assert Language("zh").length("灯灭了。\n\n她 走了。") == 8


def test_a_refrain_is_not_a_loop_and_a_loop_is():
    verses = [f"On day {day} the wind went round to point {day * 7 % 32}, and she wrote it down." for day in range(20)]
    assert not is_looping(" ".join(verses) + " And still the bell did not ring." * 3)
    assert is_looping(" ".join(verses[:4] * 3))


def test_lists_and_data_are_not_prose_and_dialogue_is():
    assert not is_prose('# Scenes\n1. She climbs the stair.\n2. The lamp is out.\n{"goal": "light it"}')
    assert is_prose('"Go," she said.\n\n- Non, dit-il.\n\n* * *\n\n1953 was a wet year.')


def test_a_quote_is_found_despite_punctuation_but_not_despite_words():
    text = "“It’s late,” said Ada, and put out the lamp."
    assert quotes(text, '"It\'s late," said Ada … the lamp')
    assert not quotes(text, "said Bo")
    assert not quotes(text, "…")


def test_an_ending_is_whole_paragraphs_within_its_budget():
    assert ending("One two three.\n\nFour five six.\n\nSeven.", 9) == "Four five six.\n\nSeven."
    assert 90 < tokens(ending("潮" * 500 + "\n\n灯灭了。", 100)) <= 100


def test_a_long_summary_loses_whole_sentences_from_its_middle():
    summary = " ".join(f"On day {day} she rowed." for day in range(10, 50))
    assert abridge(summary, 16) == "On day 10 she rowed. … On day 49 she rowed."
    assert abridge(summary, 400) == summary


def test_later_facts_leave_earlier_ledgers_as_they_were():
    def facts(place, move):
        empty = {"timeline": [], "knowledge": [], "relationships": [], "new_cast": []}
        state = {"subject": "Ada", "aspect": "whereabouts", "value": place}
        thread = {"name": "The debt", "move": move, "note": "Owed."}
        return Facts(summary="Ada moves.", mood="Calm.", states=[state], threads=[thread], **empty)

    first = Ledgers().after([(1, facts("the tower", "opened"))])
    second = first.after([(2, facts("the quay", "Closed"))])
    assert (first.find("Ada").states["whereabouts"].value, list(first.threads)) == ("the tower", ["debt"])
    assert (second.find("Ada").states["whereabouts"].value, list(second.threads)) == ("the quay", [])
