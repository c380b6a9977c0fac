"""How the Messages API replies."""

from pydantic import JsonValue

from novelq.simulator import anthropic_requests
from novelq.simulator.cache import FIVE_MINUTES, ONE_HOUR
from novelq.simulator.calls import Call, Json, Rejection, Reply, data_line, invalid
from novelq.story.measures import tokens

_ERRORS = {
    "invalid": (400, "invalid_request_error"),
    "bad_key": (401, "authentication_error"),
    "no_credit": (402, "billing_error"),
    "not_found": (404, "not_found_error"),
    "rate_limit": (429, "rate_limit_error"),
    "server_error": (500, "api_error"),
    "overload": (529, "overloaded_error"),
}
_STOP_REASONS = {"finished": "end_turn", "cut": "max_tokens", "refused": "refusal"}
_SIGNATURE = "c2ltdWxhdGVk"
_CONTEXT = 1_000_000


def _event(kind: str, **fields: JsonValue) -> str:
    return f"event: {kind}\n" + data_line({"type": kind, **fields})


class AnthropicApi:
    name = "anthropic"
    ping = _event("ping")

    def read(self, body: Json) -> Call:
        return anthropic_requests.read(body)

    def too_long(self, size: int, context: int) -> Rejection:
        return invalid(f"prompt is too long: {size} tokens > {context} maximum")

    def model(self, name: str, context: int | None) -> Json:
        return {
            "type": "model",
            "id": name,
            "display_name": anthropic_requests.display_name(name),
            "created_at": "1970-01-01T00:00:00Z",
            "lifecycle": "active",
            "max_input_tokens": context or _CONTEXT,
        }

    def error(self, rejection: Rejection) -> tuple[int, Json]:
        status, kind = _ERRORS[rejection.cause]
        return status, {"type": "error", "error": {"type": kind, "message": str(rejection)}}

    def whole(self, reply: Reply) -> Json:
        content: list[JsonValue] = []
        if reply.thinking:
            content.append({"type": "thinking", "thinking": reply.thinking, "signature": _SIGNATURE})
        if reply.text:
            content.append({"type": "text", "text": reply.text})
        return _message(reply) | _stop(reply) | {"content": content, "usage": _final_usage(reply)}

    def opening(self, reply: Reply) -> str:
        events = [_event("message_start", message=_message(reply)), self.ping]
        if reply.thinking:
            block: Json = {"type": "thinking", "thinking": "", "signature": ""}
            events += [
                _event("content_block_start", index=0, content_block=block),
                _event("content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": reply.thinking}),
                _event("content_block_delta", index=0, delta={"type": "signature_delta", "signature": _SIGNATURE}),
                _event("content_block_stop", index=0),
            ]
        if reply.text:
            events.append(_event("content_block_start", index=_at(reply), content_block={"type": "text", "text": ""}))
        return "".join(events)

    def piece(self, reply: Reply, text: str) -> str:
        return _event("content_block_delta", index=_at(reply), delta={"type": "text_delta", "text": text})

    def closing(self, reply: Reply) -> str:
        return (
            (_event("content_block_stop", index=_at(reply)) if reply.text else "")
            + _event("message_delta", delta=_stop(reply), usage=_final_usage(reply))
            + _event("message_stop")
        )

    def error_event(self) -> str:
        return _event("error", error=self.error(Rejection("overload", "Overloaded"))[1]["error"])


def _at(reply: Reply) -> int:
    """The index of the text block."""
    return 1 if reply.thinking else 0


def _message(reply: Reply) -> Json:
    return {
        "id": f"msg_{reply.id}",
        "type": "message",
        "role": "assistant",
        "model": reply.call.model,
        "content": [],
        "stop_reason": None,
        "stop_sequence": None,
        "usage": _input_usage(reply) | {"output_tokens": 1},
    }


def _stop(reply: Reply) -> Json:
    details: Json | None = {"type": "refusal"} if reply.stop == "refused" else None
    return {"stop_reason": _STOP_REASONS[reply.stop], "stop_sequence": None, "stop_details": details}


def _input_usage(reply: Reply) -> Json:
    written = reply.cache.written
    return {
        "input_tokens": reply.call.size - reply.cache.read - sum(written.values()),
        "cache_read_input_tokens": reply.cache.read,
        "cache_creation_input_tokens": sum(written.values()),
        "cache_creation": {
            "ephemeral_5m_input_tokens": written.get(FIVE_MINUTES, 0),
            "ephemeral_1h_input_tokens": written.get(ONE_HOUR, 0),
        },
    }


def _final_usage(reply: Reply) -> Json:
    details: Json = {"thinking_tokens": tokens(reply.thinking)}
    return _input_usage(reply) | {"output_tokens": reply.size, "output_tokens_details": details}
