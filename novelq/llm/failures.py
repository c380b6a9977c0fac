"""What each way of failing means for the book."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx2

from novelq.llm.calls import Answer
from novelq.story.values import quoted

_NO_CREDIT = re.compile(
    r"credit balance|spend.limit|usage limits|insufficient.(?:quota|balance|credits)|billing.error", re.IGNORECASE
)
_NO_MODEL = re.compile(r"model.{0,80}(?:not.exist|not.found|not a valid)|(?:invalid|unknown) model", re.IGNORECASE)
_BAD_KEY = re.compile(r"api.key.{0,20}(?:invalid|not valid)|(?:invalid|incorrect).api.key", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"(?:prompt|input|message|request)s? (?:\w+ )?too (?:long|large)|context.(?:length|window|size|limit)"
    r"|too many (?:input )?tokens|(?:token count|input length|input tokens).{0,40}exceed|reduce the length",
    re.IGNORECASE,
)
_BAD_EFFORT = re.compile(r"effort", re.IGNORECASE)
_LONGEST_WAIT = 3600


def of_stop(stop_reason: str | None) -> Answer:
    """Both SDKs end a stream that was cut short without any error, so only the stop reason tells."""
    match stop_reason:
        case None:
            return Answer(outcome="lost", reason="the stream ended early")
        case "end_turn" | "stop" | "stop_sequence" | "eos":
            return Answer(outcome="answered")
        case "refusal" | "content_filter":
            return Answer(outcome="refused", reason="the model refused to write it")
        case "max_tokens" | "length":
            return Answer(outcome="cut", reason="it was cut off at the model's limit of tokens")
        case "model_context_window_exceeded":  # going on from it would take a longer prompt still
            return Answer(outcome="missed", reason="it was cut off when the model's context was full")
        case "schema_enforcement_failed":
            return Answer(outcome="missed", reason="the provider could not keep it to its schema")
        case "error" | "insufficient_system_resource":
            return Answer(outcome="lost", reason=f"the provider broke off ({stop_reason})")
        case _:
            return Answer(outcome="missed", reason=f"it stopped for the reason {stop_reason[:40]}")


def of_error(
    error: Exception, model: str, base_url: str, key_variable: str, *, begun: bool, wrote: bool = False
) -> Answer:
    host = httpx2.URL(base_url).netloc.decode()
    response = getattr(error, "response", None)
    if isinstance(response, httpx2.Response) and response.status_code != 200:
        return _of_status(response, _message(error), model, host, key_variable)
    cause = error.__cause__ or error
    if not begun and isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return Answer(outcome="unreachable", reason=f"can't reach {host} ({cause})")
    if (body := getattr(error, "body", None)) and _NO_CREDIT.search(str(body)):
        return Answer(outcome="halted", reason=f"the account at {host} is out of credit ({_message(error)})")
    if (body and not wrote) or (not begun and isinstance(cause, httpx2.TransportError)):  # an error event, or no stream
        return Answer(outcome="waiting", reason=f"{host} failed before it began to answer ({_message(error)})")
    return Answer(outcome="lost", reason=f"the stream from {host} broke ({_message(error)})")


def _of_status(response: httpx2.Response, message: str, model: str, host: str, key_variable: str) -> Answer:
    status = response.status_code
    said = f"({status}: {message})"
    if status == 402 or (status in (400, 403, 429) and _NO_CREDIT.search(response.text)):
        return Answer(outcome="halted", reason=f"the account at {host} is out of credit or at its limit {said}")
    if status in (408, 409, 425, 429) or status >= 500:
        return Answer(
            outcome="waiting",
            reason=f"{host} is busy {said}",
            retry_after=_retry_after(response),
            rate_limited=status == 429,
        )
    if status in (401, 403) or _BAD_KEY.search(message):
        return Answer(outcome="halted", reason=f"{host} rejected the key {said}. Check {key_variable}")
    if status in (404, 405) or status < 400 or _NO_MODEL.search(message):
        return Answer(outcome="halted", reason=f"{host} has no model {model} {said}. Check the model and the base URL")
    if status == 413 or _TOO_LONG.search(response.text):
        return Answer(outcome="oversize", reason=f"{host} finds the brief too long ({status}: {quoted(message[:250])})")
    if _BAD_EFFORT.search(message):
        return Answer(outcome="halted", reason=f"{model} doesn't take this effort {said}. Choose another with --effort")
    return Answer(
        outcome="refused", reason=f"{host} rejected the request ({status}: {quoted(message[:250])})"
    )  # it may echo it


def _message(error: Exception) -> str:
    body = getattr(error, "body", None)
    while isinstance(body, dict):
        body = body.get("error") or body.get("message")
    return body if isinstance(body, str) and body else str(error.__cause__ or error) or type(error).__name__


def _retry_after(response: httpx2.Response) -> float:
    """The header holds either seconds or a date."""
    header = response.headers.get("retry-after", "")
    with suppress(ValueError):
        seconds = float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
        return min(_LONGEST_WAIT, max(0, seconds))
    return 0
