import pytest

from novelq.errors import Miss
from novelq.story.editing import ArcSummary
from novelq.story.replies import read_value

WHOLE = (
    '{"summary": "The tide turns.", '
    '"cast": [{"name": "Ada", "standing": "Ashore."}, {"name": "Bo", "standing": "At sea."}]}'
)


@pytest.mark.parametrize(
    "reply",
    [
        WHOLE,
        f"```json\n{WHOLE}\n```",
        f"Sure! Here is the JSON {{as asked}}:\n\n{WHOLE}\n\nLet me know if {{anything}} is amiss.",
        f'{{"note": "a stray object"}}\n{WHOLE}',
        f'{WHOLE}\n{{"done": true}}',
        f'<think>Perhaps {{"summary": "no", "cast": []}}, or {{"summ</think>{WHOLE}',
        f'I might say {{"summary": "no", "cast": []}}</think>{WHOLE}',
        f'{{"summary": "A first try.", "cast": []}}\nOr better:\n{WHOLE}',
        WHOLE.replace("}]}", "},\n],\n}"),
        WHOLE.replace("The tide", "The\ntide"),
    ],
)
def test_json_is_read_through_fences_chatter_and_stray_objects(reply):
    assert read_value(reply, ArcSummary) == ArcSummary.model_validate_json(WHOLE)


@pytest.mark.parametrize(
    "summary",
    [
        '他说"你好"就走了。',
        '他说"你好"',
        '"走吧"，她说。',
        '他说"好", 然后走了',
        '所谓"潮汐": 一本账',
        'She said "go" and "now".',
    ],
)
def test_bare_quotes_inside_a_string_are_kept_as_text(summary):
    value = read_value(WHOLE.replace("The tide turns.", summary), ArcSummary)
    assert (value.summary, len(value.cast)) == (summary, 2)


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```", '{{"summary": "A stray.", "cast": []}}\n{}'])
def test_json_cut_at_any_point_is_never_made_into_a_shorter_answer(wrapping):
    for length in range(3, len(WHOLE)):
        with pytest.raises(Miss):
            read_value(wrapping.format(WHOLE[:length]), ArcSummary)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (" \n", "empty"),
        ("<think>It goes on and on", "empty"),
        ("I can't help with that.", "no JSON"),
        ('{"a": 1} {"summary": "The tide turns."}', "cast: Field required"),
        ('{"summary": "…", "cast": []}', "placeholder"),
        ('{"summary": "\\ud800 x", "cast": []}', "malformed"),
        ('{"summary": ' + "[" * 100_000, "malformed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_miss_says_what_was_wrong(reply, reason):
    with pytest.raises(Miss, match=reason):
        read_value(reply, ArcSummary)
