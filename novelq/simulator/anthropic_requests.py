"""What the Messages API accepts."""

from typing import Annotated, Literal

from pydantic import Field

from novelq.simulator.bodies import OrString, Strict, check_schema, longest_minimum, validated
from novelq.simulator.cache import FIVE_MINUTES, ONE_HOUR
from novelq.simulator.calls import Block, Call, Json, Rejection, invalid

_MODELS = {
    "claude-opus-5-6": "Claude Opus 5.6",
    "claude-sonnet-5-6": "Claude Sonnet 5.6",
    "claude-haiku-5-5": "Claude Haiku 5.5",
}
_MOST_BREAKPOINTS = 4
_UNREAD = frozenset(
    {"container", "diagnostics", "inference_geo", "metadata", "service_tier", "speed", "stop_sequences", "tools"}
)
_BOUNDS = frozenset(
    {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "maxItems"}
)


class _CacheControl(Strict):
    type: Literal["ephemeral"]
    ttl: Literal["5m", "1h"] = "5m"


class _Text(Strict):
    type: Literal["text"]
    text: str = Field(pattern=r"\S")
    cache_control: _CacheControl | None = None
    citations: list[Json] | None = None


class _Message(Strict):
    role: Literal["user", "assistant", "system"]
    content: Annotated[list[_Text], Field(min_length=1), OrString]


class _Format(Strict):
    type: Literal["json_schema"]
    json_schema: Json = Field(alias="schema")


class _OutputConfig(Strict):
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    format: _Format | None = None


class _Body(Strict):
    model: str
    max_tokens: int = Field(ge=0)
    messages: list[_Message] = Field(min_length=1)
    system: Annotated[list[_Text], OrString] = Field(default_factory=list)
    stream: bool = False
    cache_control: _CacheControl | None = None
    output_config: _OutputConfig = Field(default_factory=_OutputConfig)
    thinking: Json = Field(default_factory=dict)
    tool_choice: Json = Field(default_factory=dict)


def display_name(model: str) -> str:
    if model not in _MODELS:
        raise Rejection("not_found", f"model: {model}")
    return _MODELS[model]


def read(raw: Json) -> Call:
    body = validated(_Body, raw, _UNREAD)
    display_name(body.model)
    if body.messages[-1].role == "assistant":
        raise invalid("This model does not support assistant message prefill. End with a user message.")
    thinks = body.thinking.get("type") != "disabled"
    if body.model.endswith("-5-6") and (not thinks or body.tool_choice.get("type") in ("any", "tool")):
        raise invalid("This model always thinks: thinking can't be disabled, and tool use can't be forced.")
    if body.output_config.format:
        _check_format(body.output_config.format.json_schema)
    return Call(
        model=body.model,
        blocks=_blocks(body),
        settings=body.output_config.model_dump_json(),
        max_tokens=body.max_tokens,
        streams=body.stream,
        thinks=thinks,
    )


def _check_format(schema: Json) -> None:
    field = "output_config.format.schema"
    check_schema(schema, field, unsupported=_BOUNDS | {"oneOf"})
    if longest_minimum(schema) > 1:
        raise invalid(f"{field}: For 'array' type, 'minItems' values other than 0 or 1 are not supported")


def _blocks(body: _Body) -> list[Block]:
    parts = [("system", part) for part in body.system]
    parts += [(message.role, part) for message in body.messages for part in message.content]
    marks = [part.cache_control for _, part in parts]
    marks[-1] = marks[-1] or body.cache_control
    if (count := sum(mark is not None for mark in marks)) > _MOST_BREAKPOINTS:
        raise invalid(f"A maximum of {_MOST_BREAKPOINTS} blocks with cache_control may be provided. Found {count}.")
    seconds = [0 if mark is None else ONE_HOUR if mark.ttl == "1h" else FIVE_MINUTES for mark in marks]
    return [
        Block(role=role, text=part.text, cache_seconds=kept) for (role, part), kept in zip(parts, seconds, strict=True)
    ]
