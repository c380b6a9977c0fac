import json

import pytest
from pydantic import ValidationError

from novelq.simulator.answers import PLACEHOLDER, answer
from novelq.story.editing import ArcSummary, Check, Review, Revision, VolumeSummary
from novelq.story.facts import Facts
from novelq.story.language import Language
from novelq.story.measures import is_jammed, is_looping, tokens
from novelq.story.plans import Foundation, Outline, Plan, VolumePlan

ENGLISH, CHINESE = Language("en"), Language("zh")
DRAFT = "chapter:12/draft"
JSON_STEPS = [
    ("global/foundation", Foundation, 3000),
    ("volume:2/volume_plan", VolumePlan, 600),
    ("arc:v1a2/outline", Outline, 8 * 150),
    ("arc:v1a2/review", Review, 600),
    ("arc:v1a2/arc_summary", ArcSummary, 600),
    ("chapter:12/plan", Plan, 400),
    ("chapter:12/facts", Facts, 500),
    ("chapter:12/check", Check, 200),
    ("chapter:12/revise", Revision, 500),
    ("volume:1/volume_summary", VolumeSummary, 600),
]
in_both_languages = pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["en", "zh"])


def prompt(language=ENGLISH, *, premise="A tide.", chapter="", **order):
    lines = "".join(f"{name.replace('_', ' ')}: {value}\n" for name, value in order.items())
    language_line = f"language: {language.name} ({language.tag})"
    return f"{premise}\n<chapter>\n{chapter}\n</chapter>\n<order>\n{language_line}\n{lines}</order>"


def draft(language=ENGLISH, length=3000, fault=None):
    return answer(DRAFT, prompt(language, length=f"{length} {language.unit}"), fault)


def strings(value):
    if isinstance(value, str):
        return [value]
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [text for item in items for text in strings(item)]


@in_both_languages
@pytest.mark.parametrize(("step", "model", "size"), JSON_STEPS)
def test_json_answers_are_valid_in_the_books_language_and_of_the_reference_size(language, step, model, size):
    text = answer(step, prompt(language, chapter=draft(language), first_chapter=9, last_chapter=16))

    model.model_validate_json(text)
    assert language.fits(" ".join(strings(json.loads(text))))
    assert tokens(text) == pytest.approx(size, rel=0.15)


@pytest.mark.parametrize(("step", "model", "size"), JSON_STEPS)
def test_a_prompt_without_an_order_still_gets_a_valid_answer(step, model, size):
    model.model_validate_json(answer(step, "Anything."))


@pytest.mark.parametrize("language", [ENGLISH, CHINESE, Language("pt-BR")], ids=["en", "zh", "pt"])
@pytest.mark.parametrize("length", [60, 300, 3000, 20000])
def test_a_draft_has_the_length_asked_for_and_reads_as_finished_prose(language, length):
    text = draft(language, length)

    assert language.length(text) == pytest.approx(length, rel=0.1)
    assert language.fits(text)
    assert not is_looping(text)
    assert all(paragraph.endswith((".", "。", "”")) for paragraph in text.split("\n\n"))


def test_three_thousand_words_are_about_four_thousand_tokens():
    assert tokens(draft()) == pytest.approx(4000, rel=0.05)


def test_the_same_prompt_gets_the_same_answer_and_another_prompt_another():
    first, again, other = (answer("global/foundation", prompt(premise=premise)) for premise in ["A", "A", "B"])

    assert first == again != other


def test_only_the_last_order_counts():
    text = answer(DRAFT, prompt(premise=prompt(CHINESE, length=9000), length=200))

    assert ENGLISH.length(text) == pytest.approx(200, rel=0.1)


def test_a_request_without_a_step_gets_a_placeholder():
    assert answer("", prompt()) == PLACEHOLDER


@pytest.mark.parametrize(("chapters", "parts", "expected"), [(1, 1, 1), (10, 3, 3), (2, 5, 2), (1000, 25, 25)])
def test_volumes_and_arcs_add_up_to_the_chapters_ordered(chapters, parts, expected):
    order = prompt(chapters=chapters, volumes=parts, arcs=parts)
    volumes = Foundation.model_validate_json(answer("global/foundation", order)).volumes
    arcs = VolumePlan.model_validate_json(answer("volume:1/volume_plan", order)).arcs

    assert len(volumes) == len(arcs) == expected
    assert sum(volume.chapters for volume in volumes) == sum(arc.chapters for arc in arcs) == chapters


def test_a_book_of_no_given_size_gets_twelve_to_thirty_chapters():
    for premise in range(20):
        foundation = Foundation.model_validate_json(answer("global/foundation", prompt(premise=premise)))
        assert 12 <= sum(volume.chapters for volume in foundation.volumes) <= 30


def test_an_outline_covers_exactly_the_chapters_ordered():
    outline = Outline.model_validate_json(answer("arc:v1a2/outline", prompt(first_chapter=9, last_chapter=12)))

    assert [entry.number for entry in outline.chapters] == [9, 10, 11, 12]


@in_both_languages
def test_facts_are_about_the_cast_that_the_prompt_names(language):
    cast = [lead.name for lead in Foundation.model_validate_json(answer("global/foundation", prompt(language))).cast]
    facts = Facts.model_validate_json(answer("chapter:1/facts", prompt(language, premise=", ".join(cast))))

    assert {state.subject for state in facts.states} | {known.who for known in facts.knowledge} <= set(cast)


def test_a_plain_check_finds_nothing_worse_than_a_note():
    chapter = draft(length=300)
    checks = [
        Check.model_validate_json(answer("chapter:1/check", prompt(premise=n, chapter=chapter))) for n in range(40)
    ]

    assert {finding.kind for check in checks for finding in check.findings} == {"note"}
    assert sum(not check.findings for check in checks) > 20


@pytest.mark.parametrize(
    "chapter",
    [draft(length=3000), draft(CHINESE, 200), "One line", "Again. " * 50],
    ids=["long", "chinese", "tiny", "repetitive"],
)
def test_a_revision_makes_one_to_three_edits_that_each_match_once(chapter):
    for premise in range(20):
        revision = Revision.model_validate_json(answer("chapter:1/revise", prompt(premise=premise, chapter=chapter)))
        text = chapter
        assert 1 <= len(revision.edits) <= 3
        for edit in revision.edits:
            assert chapter.count(edit.find) == text.count(edit.find) == 1
            text = text.replace(edit.find, edit.replace)
        assert text != chapter


def test_a_revision_seldom_changes_facts_and_then_one_section():
    revisions = [json.loads(answer("chapter:1/revise", prompt(premise=n, chapter="It rained."))) for n in range(40)]
    changed = [sum(section is not None for section in revision["facts"].values()) for revision in revisions]

    assert set(changed) == {0, 1}
    assert sum(changed) < 20


@in_both_languages
def test_each_content_fault_spoils_a_draft_in_its_own_way(language):
    sound = draft(language, 900)

    assert draft(language, 900, "empty") == ""
    assert draft(language, 900, "cut") == sound[: len(sound) // 2]
    assert language.length(draft(language, 900, "refusal")) < 20
    assert is_looping(draft(language, 900, "loop"))
    assert language.length(draft(language, 900, "short")) == pytest.approx(300, rel=0.1)
    assert language.length(draft(language, 900, "long")) == pytest.approx(2700, rel=0.1)
    assert not language.fits(draft(language, 900, "wrong_language"))


def test_wrapping_surrounds_the_sound_answer():
    before, found, after = draft(fault="wrapped").partition(draft())

    assert found
    assert before.startswith("<think>")
    assert before.endswith("```markdown\n# Chapter 12\n\n")
    assert after.startswith("\n```\n\nLet me know")
    assert f"```json\n{answer('chapter:1/plan', prompt())}\n```" in answer("chapter:1/plan", prompt(), "wrapped")


@pytest.mark.parametrize(("step", "model", "size"), JSON_STEPS)
def test_an_answer_off_its_schema_is_json_that_does_not_validate(step, model, size):
    value = json.loads(answer(step, prompt(), "off_schema"))

    with pytest.raises(ValidationError):
        model.model_validate(value)


def test_looping_json_is_jammed():
    assert is_jammed(answer("chapter:1/check", prompt(), "loop"))


@in_both_languages
def test_a_blocking_check_quotes_the_chapter(language):
    chapter = draft(language, 300)
    [finding] = Check.model_validate_json(
        answer("chapter:1/check", prompt(language, chapter=chapter), "block")
    ).findings

    assert finding.kind == "contradiction"
    assert finding.quote
    assert finding.quote in chapter


def test_a_revision_with_no_change_replaces_text_with_itself():
    revision = Revision.model_validate_json(answer("chapter:1/revise", prompt(chapter=draft()), "no_change"))

    assert revision.edits
    assert all(edit.find == edit.replace for edit in revision.edits)


@pytest.mark.parametrize(
    ("step", "fault"),
    [(DRAFT, "off_schema"), (DRAFT, "drop"), ("chapter:1/plan", "short"), ("chapter:1/facts", "block"), ("", "loop")],
)
def test_a_fault_that_makes_no_sense_for_a_step_does_nothing(step, fault):
    assert answer(step, prompt(), fault) == answer(step, prompt())
