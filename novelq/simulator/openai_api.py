"""How the Chat Completions API replies."""

import time

from novelq.simulator import openai_requests
from novelq.simulator.calls import Call, Json, Rejection, Reply, data_line

_ERRORS = {
    "invalid": (400, "invalid_request_error", None),
    "too_long": (400, "invalid_request_error", "context_length_exceeded"),
    "bad_key": (401, "invalid_request_error", "invalid_api_key"),
    "not_found": (404, "invalid_request_error", "unknown_url"),
    "rate_limit": (429, "requests", "rate_limit_exceeded"),
    "no_credit": (429, "insufficient_quota", "insufficient_quota"),
    "server_error": (500, "server_error", None),
    "overload": (503, "server_error", None),
}
_FINISH_REASONS = {"finished": "stop", "cut": "length", "refused": "content_filter"}
_CHUNK = "chat.completion.chunk"


class OpenAiApi:
    name = "openai"
    ping = ": keep-alive\n\n"

    def read(self, body: Json) -> Call:
        return openai_requests.read(body)

    def too_long(self, size: int, context: int) -> Rejection:
        return Rejection(
            "too_long",
            f"This model's maximum context length is {context} tokens. However, your messages resulted in {size} "
            f"tokens. Please reduce the length of the messages.",
        )

    def model(self, name: str, context: int | None) -> Json:
        return {"object": "model", "id": name, "created": 0, "owned_by": "novelq"}

    def error(self, rejection: Rejection) -> tuple[int, Json]:
        status, kind, code = _ERRORS[rejection.cause]
        return status, {"error": {"message": str(rejection), "type": kind, "param": None, "code": code}}

    def whole(self, reply: Reply) -> Json:
        message: Json = {"role": "assistant", "content": reply.text}
        choice: Json = {"index": 0, "message": message, "finish_reason": _FINISH_REASONS[reply.stop]}
        return _envelope(reply, "chat.completion") | {"choices": [choice], "usage": _usage(reply)}

    def opening(self, reply: Reply) -> str:
        return _chunk(reply, {"role": "assistant", "content": ""})

    def piece(self, reply: Reply, text: str) -> str:
        return _chunk(reply, {"content": text})

    def closing(self, reply: Reply) -> str:
        events = _chunk(reply, {}, _FINISH_REASONS[reply.stop])
        if reply.call.wants_usage:
            events += data_line(_envelope(reply, _CHUNK) | {"choices": [], "usage": _usage(reply)})
        return events + "data: [DONE]\n\n"

    def error_event(self) -> str:
        return data_line(self.error(Rejection("server_error", "The server had an error while streaming."))[1])


def _envelope(reply: Reply, kind: str) -> Json:
    return {"id": f"chatcmpl-{reply.id}", "object": kind, "created": int(time.time()), "model": reply.call.model}


def _chunk(reply: Reply, delta: Json, finish_reason: str | None = None) -> str:
    choice: Json = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return data_line(_envelope(reply, _CHUNK) | {"choices": [choice]})


def _usage(reply: Reply) -> Json:
    prompt, completion = reply.call.size, reply.size
    return {
        "prompt_tokens": prompt,
        "completion_tokens": completion,
        "total_tokens": prompt + completion,
        "prompt_tokens_details": {"cached_tokens": reply.cache.read},
    }
