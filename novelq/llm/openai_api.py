"""OpenAI's chat completions, as spoken by the many servers that are more or less compatible with it."""

import re
from collections import defaultdict
from collections.abc import Mapping

import openai
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletionChunk

from novelq.llm.calls import Brief
from novelq.llm.endpoints import Endpoint
from novelq.llm.provider import http_client
from novelq.llm.transcript import Transcript
from novelq.story.usage import Usage

# The words by which a server's complaint is traced to a part of the request.
_COMPLAINTS = {
    "format": re.compile(r"response_format|json[_ ](?:schema|object)|structured.output|grammar", re.IGNORECASE),
    "limit": re.compile(r"max_(?:completion_|new_)?tokens|in the completion", re.IGNORECASE),
    "usage": re.compile(r"stream_options|include_usage"),
}


def _wordings(brief: Brief) -> dict[str, list[Mapping[str, object]]]:
    """The ways to say each part of the request, best first. The prompt describes the schema too."""
    schema = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": brief.output_schema}}
    formats: list[Mapping[str, object]] = [{"response_format": schema}, {"response_format": {"type": "json_object"}}]
    return {
        "format": [*formats, {}] if brief.output_schema else [{}],
        "limit": [
            {"max_tokens": brief.max_tokens},
            {"max_completion_tokens": brief.max_tokens},
            {"max_tokens": min(brief.max_tokens, 8192)},
            {},
        ],
        "usage": [{"stream_options": {"include_usage": True}}, {}],
    }


class OpenAiApi:
    def __init__(self, endpoint: Endpoint) -> None:
        self._client = openai.OpenAI(
            api_key=endpoint.key, base_url=endpoint.base_url, max_retries=0, http_client=http_client(endpoint)
        )
        self._learned: defaultdict[str, dict[str, int]] = defaultdict(dict)  # by model: the wordings that work

    @property
    def base_url(self) -> str:
        return str(self._client.base_url)

    def look_up(self, model_id: str) -> None:
        self._client.models.retrieve(model_id, timeout=5)

    def stream(self, transcript: Transcript) -> None:
        with self._open(transcript.brief) as chunks:
            transcript.connect(chunks.response)
            for chunk in chunks:
                if chunk.usage:
                    transcript.reported = _counted(chunk.usage)
                for choice in chunk.choices or ():
                    if delta := choice.delta:
                        thought = getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None)
                        transcript.hear(delta.content, thought if isinstance(thought, str) else None)
                        transcript.stop_reason = "refusal" if delta.refusal else transcript.stop_reason
                    transcript.stop_reason = transcript.stop_reason or choice.finish_reason

    def _open(self, brief: Brief) -> openai.Stream[ChatCompletionChunk]:
        """A rejected request costs nothing, so a part that the server objects to is said in its next wording."""
        wordings, learned = _wordings(brief), self._learned[brief.model_id]
        chosen = {part: min(learned.get(part, 0), len(ways) - 1) for part, ways in wordings.items()}
        while True:
            body = {name: value for part, way in chosen.items() for name, value in wordings[part][way].items()}
            try:
                chunks = self._client.chat.completions.create(
                    model=brief.model_id,
                    messages=[{"role": "system", "content": brief.system}, {"role": "user", "content": brief.user}],
                    reasoning_effort=openai.omit if brief.choice.effort == "default" else brief.choice.effort,
                    extra_body=body,
                    extra_headers=brief.headers,
                    stream=True,
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                parts = [part for part, way in chosen.items() if way + 1 < len(wordings[part])]
                if not (part := next((part for part in parts if _COMPLAINTS[part].search(error.message)), None)):
                    raise
                chosen[part] += 1
            else:
                learned |= {part: way for part, way in chosen.items() if way > learned.get(part, 0)}
                return chunks


def _counted(usage: CompletionUsage) -> Usage:
    details = usage.prompt_tokens_details
    return Usage(
        calls=1,
        input_tokens=usage.prompt_tokens or 0,
        cache_read_tokens=(details and details.cached_tokens) or 0,
        cache_write_tokens=(details and details.cache_write_tokens) or 0,
        output_tokens=usage.completion_tokens or 0,
    )
