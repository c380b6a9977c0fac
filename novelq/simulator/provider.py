"""What becomes of a request: it is refused, struck by a fault or answered, and it is logged. No sockets here."""

import hashlib
import json
import threading
import time
from dataclasses import dataclass

from pydantic_core import from_json

from novelq.errors import BadInput
from novelq.simulator.answers import answer
from novelq.simulator.cache import PromptCache
from novelq.simulator.calls import Api, Call, Json, Rejection, Reply, Stop, invalid
from novelq.simulator.faults import Faults
from novelq.simulator.limits import Limits
from novelq.simulator.options import Options
from novelq.simulator.pacing import first_token
from novelq.story.measures import clip, tokens

_THINKING = "Working out what is asked."
_STOPS: dict[str | None, Stop] = {"refusal": "refused", "cut": "cut"}
_STATUS_FAULT_MESSAGES = {
    "overload": "Overloaded",
    "rate_limit": "This request would exceed your rate limit. Please try again later.",
    "server_error": "Internal server error",
    "no_credit": "Your credit balance is too low. Please check your plan and billing details.",
}


@dataclass(frozen=True, kw_only=True)
class Request:
    api: Api
    api_key: str
    step_header: str
    key_header: str
    body: bytes
    arrived: float
    """On the monotonic clock."""


class Provider:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._faults = Faults(options)
        self._cache = PromptCache()
        self.limits = Limits(options)
        self._log_lock = threading.Lock()
        try:
            self._append_to_log("")
        except OSError as error:
            raise BadInput(f"The log {options.log} can't be written: {error.strerror}. Choose another.") from None

    def describe(self, request: Request, model: str) -> Json:
        self._authenticate(request)
        return request.api.model(model, self.options.context)

    def serve(self, request: Request) -> tuple[Reply, str | None]:
        """The reply, and the fault that is to break its stream. Raises Rejection in place of an error status."""
        body = _parsed(request.body)
        headers = f"{request.step_header}\0{request.key_header}\0"
        fingerprint = hashlib.sha256(headers.encode() + request.body).hexdigest()[:24]
        transport = None
        try:
            call = self._admit(request, body)
            transport = self._faults.transport(request.step_header, fingerprint, streams=call.streams)
            if transport not in _STATUS_FAULT_MESSAGES and not self.limits.admit():
                transport = "rate_limit"
            if transport in _STATUS_FAULT_MESSAGES:
                raise Rejection(transport, _STATUS_FAULT_MESSAGES[transport])
        except Rejection as rejection:
            self._log(request, body, request.api.error(rejection)[0], transport)
            raise
        content = self._faults.content(request.step_header, fingerprint)
        self._log(request, body, 200, transport or content)
        return self._reply(request, call, fingerprint, content), transport

    def _authenticate(self, request: Request) -> None:
        if not request.api_key:
            raise Rejection("bad_key", "No API key was provided.")
        if self.options.key not in (None, request.api_key):
            raise Rejection("bad_key", "Invalid API key.")

    def _admit(self, request: Request, body: Json | None) -> Call:
        self._authenticate(request)
        if body is None:
            raise invalid("The request body is not a valid JSON object.")
        call = request.api.read(body)
        if self.options.context and call.size > self.options.context:
            raise request.api.too_long(call.size, self.options.context)
        return call

    def _reply(self, request: Request, call: Call, fingerprint: str, fault: str | None) -> Reply:
        cache = self._cache.use(call, now=time.monotonic(), begins=request.arrived + first_token(self.options.pace))
        thinking = _THINKING if call.thinks else ""
        text = answer(request.step_header, call.prompt, fault)
        stop = _STOPS.get(fault, "finished")
        if call.max_tokens is not None and tokens(thinking) + tokens(text) > call.max_tokens:
            thinking = clip(thinking, call.max_tokens)
            text = clip(text, call.max_tokens - tokens(thinking))
            stop = "cut"
        return Reply(id=fingerprint, call=call, cache=cache, thinking=thinking, text=text, stop=stop)

    def _log(self, request: Request, body: Json | None, status: int, fault: str | None) -> None:
        line = {
            "time": time.time(),
            "step": request.step_header or None,
            "key": request.key_header or None,
            "model": body.get("model") if body else None,
            "protocol": request.api.name,
            "status": status,
            "fault": fault,
        }
        self._append_to_log(json.dumps(line) + "\n")

    def _append_to_log(self, text: str) -> None:
        if self.options.log:
            with self._log_lock, self.options.log.open("a", encoding="utf-8") as log:
                log.write(text)


def _parsed(body: bytes) -> Json | None:
    try:
        value = from_json(body, allow_inf_nan=False)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
