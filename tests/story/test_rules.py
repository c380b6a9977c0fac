import pytest

from novelq.story.bans import banned_in
from novelq.story.facts import Facts
from novelq.story.ledgers import Ledgers
from novelq.story.lengths import length_in
from novelq.story.slips import banned_pattern
from tests.harness.desk import facts


@pytest.mark.parametrize(
    ("rules", "banned"),
    [
        ("## Banned words\n\n- suddenly\n* **a testament to**\n\n## Tone\n- dry", ["suddenly", "a testament to"]),
        ("**Banned:** delve, tapestry.", ["delve", "tapestry"]),
        ("Words to avoid:\n1. smirk (too often)\n\nKeep it dry.", ["smirk"]),
        ('Never use "somehow" or “very”.', ["somehow", "very"]),
        ('Never use "said" without a name.', []),
        ("禁用词：仿佛、一丝，不禁", ["仿佛", "一丝", "不禁"]),
        ("Banned words:\nsuddenly\nsomehow\n\nCharacters:\n- Maren", ["suddenly", "somehow"]),
        ("【禁用词】\n仿佛 不禁等\n\n林舟，沈月是主角。", ["仿佛", "不禁"]),
        (
            '## 1. Banned words (strict)\n### Tags\n- "exclaimed", use "said"\n- utilize -> use',
            ["exclaimed", "utilize"],
        ),
        ("# Banned\n| Word | Instead |\n|---|---|\n| orbs | eyes |", ["orbs"]),
        ("Banned words: none", []),
        ("Banned: smirk / leer, and somehow", ["smirk", "leer", "somehow"]),
        ('Never use "very". Never use "somehow".', ["very", "somehow"]),
        ("Magic is banned in the capital.", []),
    ],
)
def test_banned_words_are_read_as_people_list_them(rules, banned):
    assert banned_in(rules) == banned


@pytest.mark.parametrize(
    ("word", "text", "found"),
    [
        ("delve", "Delving in.", True),
        ("shrug", "He _shrugged_.", True),
        ("TAPESTRY", "Old tapestries.", True),
        ("even", "That evening.", False),
        ("very", "Every day.", False),
        ("couldn't help", "She couldn’t\nhelp it.", True),
        ("仿佛", "他仿佛醒了。", True),
    ],
)
def test_a_ban_covers_the_word_and_not_its_lookalikes(word, text, found):
    assert bool(banned_pattern(word).search(text)) == found


@pytest.mark.parametrize(
    ("text", "length"),
    [
        ("Chapters should be about 2,500 words.", 2500),
        ("2-3k words per chapter", 2500),
        ("每章两千五百字左右", 2500),
        ("Chapters of 2,500 words.\nKeep flashbacks under 200 words per chapter.", 2500),
        ("每章3000字。回忆每章不超过200字。", 3000),
        ("每章两三千字", 2500),
        ("The last chapter should be 6000 words", None),
        ("A book of 90,000 words.", None),
        ("Make chapters 1500 words from now on.", 1500),
        ("Chapter 12 has a 300-word letter.", None),
    ],
)
def test_a_length_is_read_as_people_state_it(text, length):
    assert length_in(text) == length


def test_a_shared_surname_means_nobody_in_particular_and_two_records_of_one_person_are_joined():
    def chapter(number, **sections):
        return number, Facts.model_validate_json(facts(**sections)(None))

    ledgers = Ledgers().after([chapter(1, present=["Ada Finch", "Tom Finch", "The Stranger", "沈青禾"])])
    assert (ledgers.find("Finch"), ledgers.find("Ada").name, ledgers.find("青禾").name) == (None, "Ada Finch", "沈青禾")
    assert [one.name for one in ledgers.mentioned("Ada Finch fed a finch.")] == ["Ada Finch"]
    later = ledgers.after([chapter(2, aliases=[{"name": "Tom Finch", "also": "the stranger"}])])
    assert (later.find("The Stranger").name, ledgers.find("The Stranger").name) == ("Tom Finch", "The Stranger")
