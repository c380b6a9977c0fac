from contextlib import contextmanager

import openai
import pytest

from novelq.simulator.answers import answer
from novelq.simulator.options import Fault, Options
from novelq.simulator.server import Simulator
from novelq.story.measures import tokens

STEP = "chapter:1/draft"
PROMPT = "<order>\nlanguage: English (en)\nlength: 600 words\n</order>"
DRAFT = answer(STEP, PROMPT)
USER = {"role": "user", "content": PROMPT}
REQUEST = {"model": "any/model", "messages": [USER], "stream": True, "extra_headers": {"Novelq-Step": STEP}}
WITH_USAGE = {"include_usage": True}


@contextmanager
def connected(*faults, **options):
    with (
        Simulator(Options(faults=tuple(map(Fault.parse, faults)), **options)) as simulator,
        openai.OpenAI(base_url=simulator.url + "/v1", api_key="sesame", max_retries=0) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with connected() as client:
        yield client


def ask(client, **changes):
    return list(client.chat.completions.create(**REQUEST | changes))


def outcome(chunks):
    return "".join(chunk.choices[0].delta.content or "" for chunk in chunks), chunks[-1].choices[0].finish_reason


def response_format(*, strict=True, **schema):
    schema = {"type": "object", "properties": {"title": {"type": "string"}}} | schema
    return {"type": "json_schema", "json_schema": {"name": "book", "strict": strict, "schema": schema}}


def test_a_draft_streams_without_usage_unless_it_is_asked_for(client):
    chunks = ask(client)

    assert outcome(chunks) == (DRAFT, "stop")
    assert not any(chunk.usage for chunk in chunks)


def test_usage_comes_in_a_last_chunk_with_no_choices(client):
    last = ask(client, stream_options=WITH_USAGE)[-1]

    assert last.choices == []
    assert (last.usage.prompt_tokens, last.usage.completion_tokens) == (tokens(PROMPT), tokens(DRAFT))


def test_prompt_tokens_count_the_cached_ones_in(client):
    messages = [{"role": "system", "content": "word" * 2000}, USER]
    first = ask(client, messages=messages, stream_options=WITH_USAGE)[-1].usage
    messages[1] = {"role": "user", "content": "More"}
    second = ask(client, messages=messages, stream_options=WITH_USAGE)[-1].usage

    assert first.prompt_tokens_details.cached_tokens == 0
    assert (second.prompt_tokens, second.prompt_tokens_details.cached_tokens) == (2001, 2000)


def test_a_call_need_not_stream(client):
    assert client.chat.completions.create(**REQUEST | {"stream": False}).choices[0].message.content == DRAFT


@pytest.mark.parametrize("field", ["max_tokens", "max_completion_tokens"])
def test_a_token_limit_cuts_the_reply(client, field):
    text, reason = outcome(ask(client, **{field: 100}))

    assert DRAFT.startswith(text)
    assert 97 <= tokens(text) <= 100
    assert reason == "length"


def test_any_model_is_found(client):
    assert client.models.retrieve("any/model").id == "any/model"


@pytest.mark.parametrize(
    "changes",
    [
        {"temperature": 0.5},
        {"response_format": response_format(strict=False)},
        {"response_format": response_format(additionalProperties=False, required=["title"])},
    ],
)
def test_what_the_real_api_accepts_is_accepted(client, changes):
    assert outcome(ask(client, **changes)) == (DRAFT, "stop")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"extra_body": {"top_k": 5}}, "top_k"),
        ({"stream": False, "stream_options": WITH_USAGE}, "stream_options"),
        ({"max_tokens": 5, "max_completion_tokens": 5}, "at the same time"),
        ({"response_format": {"type": "json_schema"}}, "response_format.json_schema"),
        ({"response_format": response_format(required=["title"])}, "additionalProperties"),
        ({"response_format": response_format(additionalProperties=False)}, "title"),
    ],
)
def test_what_the_real_api_rejects_is_rejected(client, changes, reason):
    with pytest.raises(openai.BadRequestError, match=reason):
        ask(client, **changes)


@pytest.mark.parametrize(
    ("faults", "options", "status", "code"),
    [
        (["overload"], {}, 503, None),
        (["server_error"], {}, 500, None),
        (["rate_limit"], {}, 429, "rate_limit_exceeded"),
        (["no_credit"], {}, 429, "insufficient_quota"),
        ([], {"key": "barley"}, 401, "invalid_api_key"),
        ([], {"context": 5}, 400, "context_length_exceeded"),
    ],
)
def test_errors_have_the_real_status_and_code(faults, options, status, code):
    with connected(*faults, **options) as client, pytest.raises(openai.APIStatusError) as caught:
        ask(client)

    assert (caught.value.status_code, caught.value.code) == (status, code)


@pytest.mark.parametrize(("fault", "message"), [("drop", "Connection error"), ("error_event", "while streaming")])
def test_a_broken_stream_raises(fault, message):
    with connected(fault) as client, pytest.raises(openai.APIError, match=message):
        ask(client)


@pytest.mark.parametrize(("fault", "reason"), [("early_end", None), ("cut", "length"), ("refusal", "content_filter")])
def test_a_spoiled_reply_has_the_matching_finish_reason(fault, reason):
    with connected(fault) as client:
        text, finish_reason = outcome(ask(client))

    assert finish_reason == reason
    assert 0 < len(text) < len(DRAFT)
