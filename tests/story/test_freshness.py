import random
import time

import pytest

from novelq.story.freshness import own_tics, tics, title_tics
from novelq.story.language import Language
from novelq.story.style import Style
from novelq.story.values import without_prose

EN, ZH, DE = Language("en"), Language("zh"), Language("de")
WORDS, CHARACTERS = [f"word{n}" for n in range(5000)], [chr(n) for n in range(0x8800, 0x8B00)]


def filler(seed, language=EN, paragraphs=4, size=30):
    """Text that shares no wording with that of another seed."""
    rng = random.Random(seed)
    words, gap, stop = (CHARACTERS, "", "。") if language == ZH else (WORDS, " ", ".")
    return "\n\n".join(gap.join(rng.choices(words, k=size)) + stop for _ in range(paragraphs))


def found(texts, language=EN, name="Orla"):
    styles = {number: Style.of(text, language) for number, text in enumerate(texts, 1)}
    return tics(styles, language, lambda phrase: name in phrase)


def around(lines, language=EN):
    return [f"{filler(n, language)}\n\n{line}\n\n{filler(-n, language)}" for n, line in enumerate(lines, 1)]


def test_a_scene_break_is_no_paragraph_and_an_honorific_ends_no_sentence():
    style = Style.of("Mrs. Pell came in. She sat.\n\n* * *\n\nNobody else came in today. Not one.", EN)
    assert (style.length, style.paragraph, style.sentence) == (13, 6.5, 3.25)


@pytest.mark.parametrize(
    ("language", "text", "counts"),
    [
        (EN, "Her jaw tightened. My jaw clenches.", {"jaw tightened": 2}),
        (EN, "I couldn’t help but wonder.", {"couldn't help but feel": 1}),
        (EN, "She let out a breath she didn't know she held.", {"let out a breath": 1}),
        (EN, "He strapped up his jaw. Tightened, it hurt less. The outlet out a breath away.", {}),
        (ZH, "他深吸一口气。她也深吸了一口气，嘴角微微上扬。", {"深吸一口气": 2, "嘴角勾起": 1}),
        (ZH, "井很深，他一口气爬了上来。", {}),
    ],
)
def test_stock_phrases_are_counted_once_in_any_of_their_forms(language, text, counts):
    assert Style.of(text, language).stock == counts


def test_each_kind_of_contrast_is_quoted_whole():
    english = ["It wasn’t anger. It was grief", "It was not a door but a lid", "not with a key, but with a spoon"]
    english += ["not gold, not silver, but tin", "Not fear. Not shame. Just hunger", "not a threat—a promise"]
    english += ["not because she cared, but because she was paid"]
    chinese = ["不是害怕，而是愤怒", "不是风。是脚步", "并非巧合，而是安排", "与其说是劝，不如说是求"]
    assert Style.of(".\n".join(english), EN).contrasts == english
    assert Style.of("。\n".join(chinese), ZH).contrasts == chinese


def test_an_ordinary_negation_is_no_contrast():
    english = """She sold not only eels but also nets.
        She did not answer, but he went on.
        He was not hungry, but the soup smelled good.
        It was not late, but Orla had gone.
        He wasn't there. It was raining.
        He tied the knot tight but loosely enough.
        "I am not going—" The door shut."""
    chinese = "他不是喝酒，就是睡觉。\n要不是你来，他是不会开门的。\n你是不是累了，是不是饿了？"
    assert Style.of(english, EN).contrasts == Style.of(chinese, ZH).contrasts == []


@pytest.mark.parametrize("language", [EN, ZH, DE])
def test_chapters_with_nothing_in_common_raise_nothing(language):
    assert found([filler(n, language) for n in range(16)], language) == []


@pytest.mark.parametrize(
    ("language", "line", "kind", "quote"),
    [
        (EN, "Her eyes widened.", "stock", "eyes widened"),
        (ZH, "他瞳孔一缩。", "stock", "瞳孔一缩"),
        (EN, "Not rain but ash.", "contrast", "Not rain but ash"),
        (ZH, "不是雨，而是灰。", "contrast", "不是雨，而是灰"),
        (EN, "The sea keeps what it is given.", "sentence", "The sea keeps what it is given"),
        (ZH, "海从来不归还它拿走的东西。", "sentence", "海从来不归还它拿走的东西"),
        (DE, "Das Meer behält, was man ihm gibt.", "sentence", "Das Meer behält, was man ihm gibt"),
    ],
)
def test_a_habit_is_told_with_the_books_own_words_but_two_uses_are_none(language, line, kind, quote):
    worst = next(tic for tic in found(around([line] * 6 + [""], language), language) if tic.kind == kind)
    assert quote in worst.advice
    assert quote not in without_prose(worst.evidence)
    assert worst.chapters == [1, 2, 3, 4, 5, 6]
    assert found(around([line] * 2 + [""] * 5, language), language) == []


@pytest.mark.parametrize(
    ("language", "phrase", "name"),
    [(EN, "rubbed the brass button on her Sunday cuff", "Sunday"), (ZH, "摩挲着袖口那颗铜扣子", "铜扣")],
)
def test_a_repeated_phrase_is_told_once_at_its_longest_unless_it_holds_a_name(language, phrase, name):
    lines = [f"{filler(n + 50, language, 1, 3)[:-1]} {phrase} {filler(n + 70, language, 1, 3)}" for n in range(5)]
    assert [(tic.kind, tic.quote) for tic in found(around(lines, language), language)] == [("phrase", phrase)]
    assert found(around(lines, language), language, name) == []


def test_a_run_of_empty_words_is_no_phrase():
    assert found(around([f"There was nothing to do but {n}." for n in range(8)])) == []


@pytest.mark.parametrize(
    ("language", "starts", "habit"),
    [
        (EN, ["Rain fell", "A wet fog", "The wind", "By then snow", "Sleet"], "with the weather"),
        (EN, ["The ship", "The ship", "the ship", "The ship", "The ship"], "with “The ship”"),
        (EN, [f"Orla {verb}" for verb in ("ran", "sat", "swore", "hid", "ate", "paid")], "with a name"),
        (ZH, ["清晨", "黄昏", "到了深夜", "午后", "天刚亮"], "with the time of day"),
        (DE, ["„Komm", "„Nein", "»Wer", "„Halt", "„Ja", "„Gut"], "with a line of dialogue"),
    ],
)
def test_chapters_that_open_alike_are_told(language, starts, habit):
    [tic] = found([f"{start} {filler(n, language)}" for n, start in enumerate(starts)], language)
    assert tic.kind == "openings"
    assert habit in tic.advice


@pytest.mark.parametrize(
    ("language", "line", "habit"),
    [(EN, "{}", "short line"), (EN, "{}?", "question"), (ZH, "{}，这才刚刚开始。", "foretelling")],
)
def test_chapters_that_end_alike_are_told(language, line, habit):
    texts = [f"{filler(n, language)}\n\n{line.format(filler(n + 9, language, 1, 3)[:-1])}" for n in range(6)]
    assert any(tic.kind == "endings" and habit in tic.advice for tic in found(texts, language))


@pytest.mark.parametrize("language", [EN, ZH])
def test_paragraphs_that_shrink_chapter_by_chapter_are_told_and_so_are_those_that_swell(language):
    texts = [filler(size, language, size=size) for size in range(90, 25, -6)]
    [shrinking], [swelling] = found(texts, language), found(texts[::-1], language)
    assert "shrunk from 8" in shrinking.evidence
    assert "swollen from 3" in swelling.evidence


def test_one_chapter_of_long_paragraphs_is_no_drift():
    assert found([filler(n, size=size) for n, size in enumerate([40, 50, 45, 40, 35, 300])]) == []


def test_the_worst_come_first_and_no_kind_crowds_out_the_rest():
    lines = [" ".join(f"The {n} boats never came home again." for n in range(9)) + " Not rain but ash."] * 6
    assert [tic.kind for tic in found(around(lines))] == ["sentence"] * 3 + ["contrast"] + ["phrase"] * 3


def test_the_editor_hears_only_of_what_the_new_chapter_holds():
    known = found(around(["The sea keeps what it is given. Gulls do not care who is drowned."] * 4))
    new = Style.of("My throat tightens. It was not salt but sand. Well, the sea keeps what it is given!", EN)
    stock, contrasts, again = own_tics(new, known)
    assert stock.endswith(": “throat tightens”")
    assert contrasts.endswith(": “It was not salt but sand”")
    assert again.endswith(": “The sea keeps what it is given”")
    assert own_tics(Style.of(filler(1), EN), known) == []


@pytest.mark.parametrize(
    ("language", "shape", "habit"),
    [
        (EN, "The {}", "start with “The”"),
        (EN, "A Tale of {}", "“The X of Y”"),
        (ZH, "夜{}", "start with “夜”"),
        (ZH, "{}的信", "“X的Y”"),
        (ZH, "{}入山门", "four characters"),
    ],
)
def test_ten_titles_that_open_alike_or_share_a_shape_are_told(language, shape, habit):
    titles = {n: shape.format(word) for n, word in enumerate("甲乙丙丁戊己庚辛壬癸", 1)}
    [tic] = [tic for tic in title_tics(titles, language) if habit in tic.advice]
    assert tic.chapters == list(range(1, 11))


def test_varied_titles_raise_nothing_whatever_came_long_before():
    recent = ["The Weir", "Salt", "", "Who Paid", "The Ewe", "Low Water", "", "A Debt", "The Tin", "Nine", "Ash", "Up"]
    assert title_tics(dict(enumerate([f"The {n}" for n in range(30)] + recent)), EN) == []


def test_a_title_used_thousands_of_chapters_before_is_told():
    titles = {n: f"{n}" for n in range(1, 5000)} | {7: "Low Water", 5000: "Low water!"}
    assert [tic.chapters for tic in title_tics(titles, EN)] == [[7, 5000]]


@pytest.mark.parametrize("language", [EN, ZH, DE])
def test_empty_chapters_raise_nothing(language):
    assert found([], language) == found(["", "* * *", "\n"] * 3, language) == []


@pytest.mark.parametrize(("language", "run"), [(EN, "it was not a "), (EN, "x"), (ZH, "不是"), (ZH, "与其说")])
def test_a_huge_paragraph_without_punctuation_is_measured_promptly(language, run):
    started = time.process_time()
    assert found([run * 20_000], language) == []
    assert time.process_time() - started < 3
