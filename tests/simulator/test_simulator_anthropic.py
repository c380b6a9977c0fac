from contextlib import contextmanager

import anthropic
import httpx2
import pytest

from novelq.simulator.answers import PLACEHOLDER, answer
from novelq.simulator.options import Fault, Options
from novelq.simulator.server import Simulator
from novelq.story.editing import Review, Revision
from novelq.story.measures import tokens
from novelq.story.plans import Foundation

STEP = "chapter:1/draft"
PROMPT = "<order>\nlanguage: Chinese (zh)\nlength: 600 characters\n</order>"
DRAFT = answer(STEP, PROMPT)
USER = {"role": "user", "content": PROMPT}
REQUEST = {"model": "claude-opus-5-6", "max_tokens": 8000, "messages": [USER], "extra_headers": {"Novelq-Step": STEP}}


@contextmanager
def connected(*faults, **options):
    with (
        Simulator(Options(faults=tuple(map(Fault.parse, faults)), **options)) as simulator,
        anthropic.Anthropic(base_url=simulator.url, api_key="sesame", max_retries=0) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with connected() as client:
        yield client


def ask(client, **changes):
    with client.messages.stream(**REQUEST | changes) as stream:
        return stream.get_final_message()


def cached(text):
    return {"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}


def output_config(schema):
    return {"format": {"type": "json_schema", "schema": schema}}


def holding(field):
    schema = {"type": "object", "properties": {"field": field}, "additionalProperties": False}
    return {"output_config": output_config(schema)}


def test_a_draft_streams_in_several_pieces_after_a_thinking_block(client):
    with client.messages.stream(**REQUEST) as stream:
        pieces = list(stream.text_stream)
        message = stream.get_final_message()

    assert len(pieces) > 2
    assert "".join(pieces) == DRAFT
    assert [block.type for block in message.content] == ["thinking", "text"]
    assert message.stop_reason == "end_turn"
    assert message.usage.input_tokens == tokens(PROMPT)
    assert message.usage.output_tokens == tokens(message.content[0].thinking) + tokens(DRAFT)


def test_a_call_need_not_stream_or_name_a_step(client):
    message = client.messages.create(**REQUEST | {"extra_headers": {}})

    assert (message.content[-1].text, message.stop_reason) == (PLACEHOLDER, "end_turn")


@pytest.mark.parametrize("max_tokens", [0, 3, 100])
def test_max_tokens_cuts_the_reply_and_counts_the_thinking(client, max_tokens):
    message = ask(client, max_tokens=max_tokens)

    assert message.stop_reason == "max_tokens"
    assert max_tokens - 3 <= message.usage.output_tokens <= max_tokens
    assert DRAFT.startswith("".join(block.text for block in message.content if block.type == "text"))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        *[({"extra_body": {field: 1}}, field) for field in ["temperature", "top_p", "top_k", "colour"]],
        ({"max_tokens": anthropic.omit}, "max_tokens: Field required"),
        ({"messages": [USER, {"role": "assistant", "content": "Once"}]}, "prefill"),
        ({"messages": []}, "messages"),
        ({"messages": [{"role": "user", "content": ""}]}, "messages.0.content"),
        ({"system": [cached(" ")]}, "system.0.text"),
        ({"system": [cached("Be brief.")] * 5}, "maximum of 4"),
        ({"thinking": {"type": "disabled"}}, "always thinks"),
        ({"tool_choice": {"type": "any"}}, "forced"),
        (holding({"type": "object"}), "additionalProperties"),
        (holding({"type": "integer", "minimum": 1}), "minimum"),
        (holding({"anyOf": [{"type": "array", "items": {"type": "string", "maxLength": 9}}]}), "maxLength"),
        (holding({"type": "array", "minItems": 2}), "minItems"),
        (holding({"oneOf": [{"type": "string"}]}), "oneOf"),
    ],
)
def test_what_the_real_api_rejects_is_rejected(client, changes, reason):
    with pytest.raises(anthropic.BadRequestError, match=reason) as caught:
        client.messages.create(**REQUEST | changes, timeout=60)

    assert caught.value.body["error"]["type"] == "invalid_request_error"


@pytest.mark.parametrize("model", [Foundation, Review, Revision])
def test_a_schema_is_accepted_only_once_the_sdk_has_transformed_it(client, model):
    assert ask(client, output_config=output_config(anthropic.transform_schema(model))).stop_reason == "end_turn"
    with pytest.raises(anthropic.BadRequestError):
        ask(client, output_config=output_config(model.model_json_schema()))


def test_a_property_may_be_named_like_a_forbidden_keyword(client):
    field = {"type": "object", "properties": {"minimum": {"type": "integer"}}, "additionalProperties": False}

    assert ask(client, **holding(field)).stop_reason == "end_turn"


def test_only_known_models_are_found(client):
    assert client.models.retrieve("claude-haiku-5-5").display_name == "Claude Haiku 5.5"
    with pytest.raises(anthropic.NotFoundError):
        client.models.retrieve("claude-nonesuch")
    with pytest.raises(anthropic.NotFoundError, match="claude-nonesuch"):
        ask(client, model="claude-nonesuch")


def test_only_the_chosen_key_is_accepted():
    with connected(key="sesame") as client:
        assert ask(client).stop_reason == "end_turn"
        with pytest.raises(anthropic.AuthenticationError):
            ask(client.with_options(api_key="barley"))
        with pytest.raises(anthropic.AuthenticationError):
            client.with_options(api_key="barley").models.retrieve("claude-opus-5-6")


def test_a_prompt_above_the_context_is_refused():
    with connected(context=tokens(PROMPT)) as client:
        assert ask(client).stop_reason == "end_turn"
        with pytest.raises(anthropic.BadRequestError, match="prompt is too long"):
            ask(client, system="More.")


def test_a_cached_prefix_is_written_once_then_read_and_left_out_of_the_input(client):
    system = [cached("word" * 2000)]
    calls = [ask(client, system=system), ask(client, system=system)]
    calls.append(ask(client, system=system, output_config={"effort": "low"}))

    counts = [(call.usage.cache_creation_input_tokens, call.usage.cache_read_input_tokens) for call in calls]
    assert counts == [(2000, 0), (0, 2000), (2000, 0)]
    assert {call.usage.input_tokens for call in calls} == {tokens(PROMPT)}


@pytest.mark.parametrize(
    ("fault", "status", "kind", "retry_after"),
    [
        ("overload", 529, "overloaded_error", None),
        ("rate_limit", 429, "rate_limit_error", "1"),
        ("server_error", 500, "api_error", None),
        ("no_credit", 402, "billing_error", None),
        ("error_event", 200, "overloaded_error", None),
    ],
)
def test_a_fault_raises_the_sdks_own_error(fault, status, kind, retry_after):
    with connected(fault) as client, pytest.raises(anthropic.APIStatusError) as caught:
        ask(client)

    assert (caught.value.status_code, caught.value.body["error"]["type"]) == (status, kind)
    assert caught.value.response.headers.get("retry-after") == retry_after


@pytest.mark.parametrize(("fault", "stop_reason"), [("early_end", None), ("cut", "max_tokens")])
def test_a_reply_can_stop_halfway_without_an_error(fault, stop_reason):
    with connected(fault) as client:
        message = ask(client)

    assert (message.content[-1].text, message.stop_reason) == (DRAFT[: len(DRAFT) // 2], stop_reason)


def test_a_refusal_has_its_stop_reason():
    with connected("refusal") as client:
        assert ask(client).stop_reason == "refusal"


def test_a_dropped_connection_raises_after_half_the_text():
    pieces = []
    with (
        connected("drop") as client,
        client.messages.stream(**REQUEST) as stream,
        pytest.raises((anthropic.APIConnectionError, httpx2.RemoteProtocolError)),
    ):
        pieces.extend(stream.text_stream)

    assert "".join(pieces) == DRAFT[: len(DRAFT) // 2]
