"""What the two protocols have in common."""

from typing import Protocol

import httpx2

from novelq.llm.endpoints import Endpoint
from novelq.llm.transcript import Transcript


class Provider(Protocol):
    @property
    def base_url(self) -> str: ...

    def stream(self, transcript: Transcript) -> None:
        """Make the call, and tell the transcript what comes back."""

    def look_up(self, model_id: str) -> None:
        """Ask about a model, which costs nothing. Raises what a call would for a bad key or name."""


def http_client(endpoint: Endpoint) -> httpx2.Client:
    """Pings defeat the timeout, so the deadline is kept elsewhere. This only frees a thread that is left behind."""
    return httpx2.Client(
        timeout=httpx2.Timeout(endpoint.deadline + 5, connect=5),
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=256),
        trust_env=not endpoint.direct,
    )
