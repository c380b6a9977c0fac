"""Where calls go, and with which key. These come from this process's own settings, never from a brief."""

import os
from dataclasses import dataclass, field

from novelq.errors import BadInput
from novelq.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    base_url: str | None
    key: str | None = field(repr=False)
    deadline: float = Settings().deadline
    direct: bool = False  # whether to ignore the environment's proxies


Endpoints = dict[str, Endpoint]


def provider_of(model: str) -> str:
    return model.partition(":")[0]


def from_settings(settings: Settings) -> Endpoints:
    anthropic_key = _key("ANTHROPIC_API_KEY") or _key("ANTHROPIC_AUTH_TOKEN")
    # Local servers such as Ollama take any key, but the SDK insists on one.
    openai_key = _key(settings.openai_key_variable) or ("none" if settings.openai_base_url else None)
    return {
        "anthropic": Endpoint(base_url=settings.anthropic_base_url, key=anthropic_key, deadline=settings.deadline),
        "openai": Endpoint(base_url=settings.openai_base_url, key=openai_key, deadline=settings.deadline),
    }


def of_simulator(url: str) -> Endpoints:
    return {
        "anthropic": Endpoint(base_url=url, key="rehearsal", direct=True),
        "openai": Endpoint(base_url=url + "/v1", key="rehearsal", direct=True),
    }


def key_variable(model: str) -> str:
    return f"{provider_of(model).upper()}_API_KEY"


def _key(variable: str) -> str | None:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"{variable} holds a character that no key has. Copy the key again.")
    return key or None
