"""Asking a model. Every call comes back as an Answer, however it went."""

import threading
import time

from novelq.llm import failures
from novelq.llm.calls import Answer
from novelq.llm.endpoints import Endpoints, provider_of
from novelq.llm.prices import priced
from novelq.llm.provider import Provider
from novelq.llm.transcript import Transcript
from novelq.story.values import digest, one_line

_LONGEST_REASON = 400
_DEADLINES_IN_ALL = 12  # for a call that trickles


class Models:
    def __init__(self, endpoints: Endpoints) -> None:
        self._endpoints = endpoints
        self._providers: dict[str, Provider] = {}
        self._lock = threading.Lock()

    def ask(self, transcript: Transcript) -> Answer:
        """The stream is read by a thread of its own, so that no silence or ping can keep this one from returning."""
        model = transcript.brief.choice.model
        if lack := self.lack(model):
            return Answer(outcome="halted", reason=lack)
        provider, endpoint = self._provider(model), self._endpoints[provider_of(model)]
        transcript.heard_at = time.monotonic()
        threading.Thread(target=_listen, args=(provider, transcript, endpoint.key_variable), daemon=True).start()
        answer = _wait_for(transcript, endpoint.deadline)
        if transcript.stop_reason and answer.outcome != "missed":  # whatever happened later, the answer is whole
            answer = failures.of_stop(transcript.stop_reason)
        usage = transcript.usage()
        return answer.model_copy(
            update={
                "text": transcript.text,
                "reason": self._safe(answer.reason),
                "usage": usage and priced(usage, model, provider.base_url),
            }
        )

    @property
    def providers(self) -> list[str]:
        return [name for name, endpoint in self._endpoints.items() if endpoint.key]

    def account(self, model: str) -> str:
        """What a provider's limit applies to: one model, for one key. The key can't be had back from it."""
        endpoint = self._endpoints[provider_of(model)]
        return f"{model}:{digest(f'{endpoint.base_url} {endpoint.key}')[-8:]}"

    def warm_up(self) -> None:
        """Load an SDK that there is a key for, so that the first call doesn't wait. A second may never be needed."""
        for name in self.providers[:1]:
            self._provider(name)

    def lack(self, model: str) -> str | None:
        """Why this model can't be called, as far as is known without the network."""
        endpoint = self._endpoints[provider_of(model)]
        return None if endpoint.key else f"there is no key for {model}. Set {endpoint.key_variable}"

    def objection(self, model: str, *, strict: bool = False) -> str | None:
        """Why the provider would turn this model down. Many servers can't be asked, and then there is none.

        One that can't be reached may be back soon, so that counts only if `strict`.
        """
        provider, model_id = self._provider(model), model.partition(":")[2]
        try:
            provider.look_up(model_id)
        except Exception as error:  # noqa: BLE001 - only two answers matter
            status, body = getattr(error, "status_code", None), getattr(error, "body", None)
            names_it = isinstance(body, dict) and model_id in str(body) and "/models/" not in str(body)
            # A slash in a name confuses the routes of most servers.
            variable = self._endpoints[provider_of(model)].key_variable
            failure = failures.of_error(error, model, provider.base_url, variable, begun=False)
            unknown = status == 404 and names_it and "/" not in model_id
            if status == 401 or unknown or (strict and failure.outcome == "unreachable"):
                return self._safe(failure.reason)
        return None

    def _provider(self, model: str) -> Provider:
        """Each SDK takes over a second to import, so only the ones in use are."""
        name = provider_of(model)
        with self._lock:
            if name not in self._providers:
                if name == "anthropic":
                    from novelq.llm.anthropic_api import AnthropicApi

                    self._providers[name] = AnthropicApi(self._endpoints[name])
                else:
                    from novelq.llm.openai_api import OpenAiApi

                    self._providers[name] = OpenAiApi(self._endpoints[name])
            return self._providers[name]

    def _safe(self, reason: str) -> str:
        """A reason is stored in the book and shown, and some servers quote the key in theirs."""
        for endpoint in self._endpoints.values():
            if endpoint.key and len(endpoint.key) >= 8:
                reason = reason.replace(endpoint.key, "[key]")
        reason = one_line(reason.encode(errors="ignore").decode())
        return reason if len(reason) <= _LONGEST_REASON else reason[:300] + " … " + reason[-90:]


def _listen(provider: Provider, transcript: Transcript, key_variable: str) -> None:
    try:
        if not transcript.ending:
            provider.stream(transcript)
        transcript.end(failures.of_stop(transcript.stop_reason))
    except Exception as error:  # noqa: BLE001 - the SDKs raise all kinds on a malformed stream
        model, wrote = transcript.brief.choice.model, transcript.has_output
        transcript.end(
            failures.of_error(error, model, provider.base_url, key_variable, begun=transcript.begun, wrote=wrote)
        )


def _wait_for(transcript: Transcript, deadline: float) -> Answer:
    last = transcript.heard_at + _DEADLINES_IN_ALL * deadline
    while not transcript.ending:
        left = min(transcript.heard_at + deadline, last) - time.monotonic()
        if left > 0:
            transcript.ended.wait(left)
        elif transcript.heard_at + deadline > last:
            transcript.hang_up("lost", f"the call was still going after {_DEADLINES_IN_ALL * deadline:g} s")
        else:  # one that never began costs nothing, and is an outage like any other
            transcript.hang_up("lost" if transcript.begun else "waiting", f"the model said nothing for {deadline:g} s")
    return transcript.ending
