"""Anthropic's Messages API."""

from itertools import pairwise
from typing import cast

import anthropic
from anthropic.types import MessageDeltaUsage, OutputConfigParam, TextBlockParam

from novelq.llm.calls import Brief
from novelq.llm.endpoints import Endpoint
from novelq.llm.provider import http_client
from novelq.llm.transcript import Transcript
from novelq.story.usage import Usage


class AnthropicApi:
    def __init__(self, endpoint: Endpoint) -> None:
        self._client = anthropic.Anthropic(
            api_key=endpoint.key, base_url=endpoint.base_url, max_retries=0, http_client=http_client(endpoint)
        )

    @property
    def base_url(self) -> str:
        return str(self._client.base_url)

    def look_up(self, model_id: str) -> None:
        self._client.models.retrieve(model_id, timeout=5)

    def stream(self, transcript: Transcript) -> None:
        brief = transcript.brief
        system: TextBlockParam = {"type": "text", "text": brief.system}
        if brief.cached:
            system["cache_control"] = {"type": "ephemeral"}
        config: dict[str, object] = {} if brief.choice.effort == "default" else {"effort": brief.choice.effort}
        if brief.output_schema:
            config["format"] = {"type": "json_schema", "schema": brief.output_schema}
        counts: dict[str, int] = {}
        with self._client.messages.create(
            model=brief.model_id,
            max_tokens=brief.max_tokens,
            system=[system],
            messages=[{"role": "user", "content": _blocks(brief)}],
            output_config=cast(OutputConfigParam, config) if config else anthropic.omit,
            extra_headers=brief.headers,
            stream=True,
        ) as events:
            transcript.connect(events.response)
            for event in events:
                if event.type == "message_start":
                    transcript.reported = _counted(counts, event.message.usage)
                    transcript.hear()
                elif event.type == "message_delta":
                    transcript.reported = _counted(counts, event.usage)
                    transcript.stop_reason = event.delta.stop_reason
                elif event.type == "content_block_delta" and event.delta.type == "text_delta":
                    transcript.hear(event.delta.text)
                elif event.type == "content_block_delta" and event.delta.type == "thinking_delta":
                    transcript.hear(thought=event.delta.thinking)


def _blocks(brief: Brief) -> list[TextBlockParam]:
    """The provider looks back from a breakpoint to the earlier blocks, so those between the two need none."""
    pieces = [piece for start, end in pairwise([0, *brief.pauses, None]) if (piece := brief.user[start:end]).strip()]
    blocks: list[TextBlockParam] = [{"type": "text", "text": piece} for piece in pieces]
    for block in (blocks[0], blocks[-2]) if brief.cached and len(blocks) > 1 else ():
        block["cache_control"] = {"type": "ephemeral"}
    return blocks


def _counted(counts: dict[str, int], usage: anthropic.types.Usage | MessageDeltaUsage | None) -> Usage | None:
    """Each report is a running total of the counts that it names."""
    if usage is None:
        return None
    counts |= {name: count for name, count in usage if isinstance(count, int)}
    read, written = counts.get("cache_read_input_tokens", 0), counts.get("cache_creation_input_tokens", 0)
    return Usage(
        calls=1,
        input_tokens=counts.get("input_tokens", 0) + read + written,
        cache_read_tokens=read,
        cache_write_tokens=written,
        output_tokens=counts.get("output_tokens", 0),
    )
