"""What the Chat Completions API accepts."""

import json
from typing import Annotated, Literal

from pydantic import Field

from novelq.simulator.bodies import OrString, Strict, check_schema, validated
from novelq.simulator.cache import FIVE_MINUTES
from novelq.simulator.calls import Block, Call, Json, invalid

_UNREAD = frozenset(
    {"audio", "frequency_penalty", "function_call", "functions", "logit_bias", "logprobs", "metadata", "modalities"}
    | {"moderation", "n", "parallel_tool_calls", "prediction", "presence_penalty", "prompt_cache_key"}
    | {"prompt_cache_options", "prompt_cache_retention", "safety_identifier", "seed", "service_tier", "stop", "store"}
    | {"temperature", "tool_choice", "tools", "top_logprobs", "top_p", "user", "verbosity", "web_search_options"}
)


class _Text(Strict):
    type: Literal["text"]
    text: str


class _Message(Strict):
    role: Literal["developer", "system", "user", "assistant"]
    content: Annotated[list[_Text], OrString]
    name: str | None = None


class _Schema(Strict):
    name: str = Field(pattern=r"^[a-zA-Z0-9_-]{1,64}$")
    description: str | None = None
    json_schema: Json = Field(alias="schema", default_factory=dict)
    strict: bool | None = None


class _Format(Strict):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _Schema | None = None


class _StreamOptions(Strict):
    include_usage: bool = False
    include_obfuscation: bool = True


class _Body(Strict):
    model: str = Field(min_length=1)
    messages: list[_Message] = Field(min_length=1)
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    reasoning_effort: str | None = None
    response_format: _Format | None = None


def read(raw: Json) -> Call:
    body = validated(_Body, raw, _UNREAD)
    if body.stream_options and not body.stream:
        raise invalid("The 'stream_options' parameter is only allowed when 'stream' is enabled.")
    if body.max_tokens and body.max_completion_tokens:
        raise invalid("Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported.")
    if body.response_format and body.response_format.type == "json_schema":
        _check_format(body.response_format.json_schema)
    return Call(
        model=body.model,
        # This API caches without being asked, so every block ends a prefix.
        blocks=[
            Block(role=message.role, text=part.text, cache_seconds=FIVE_MINUTES)
            for message in body.messages
            for part in message.content
        ],
        settings=json.dumps([body.reasoning_effort, raw.get("response_format")]),
        max_tokens=body.max_completion_tokens or body.max_tokens,
        streams=bool(body.stream),
        wants_usage=bool(body.stream_options and body.stream_options.include_usage),
    )


def _check_format(schema: _Schema | None) -> None:
    if schema is None:
        raise invalid("Missing required parameter: 'response_format.json_schema'.")
    if schema.strict:
        field = f"Invalid schema for response_format '{schema.name}'"
        check_schema(schema.json_schema, field, unsupported=frozenset({"oneOf", "allOf"}), all_required=True)
