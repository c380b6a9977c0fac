"""Where calls go, and with which key. These come from this process's own settings, never from a brief."""

import os
from dataclasses import dataclass, field

from novelq.errors import BadInput
from novelq.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    base_url: str | None
    key: str | None = field(repr=False)
    key_variable: str = ""  # where the key is looked for
    deadline: float = Settings().deadline
    direct: bool = False  # whether to ignore the environment's proxies


Endpoints = dict[str, Endpoint]


def provider_of(model: str) -> str:
    return model.partition(":")[0]


def from_settings(settings: Settings) -> Endpoints:
    anthropic_key = _key("ANTHROPIC_API_KEY") or _key("ANTHROPIC_AUTH_TOKEN")
    # Local servers such as Ollama take any key, but the SDK insists on one.
    openai_key = _key(settings.openai_key_variable) or ("none" if settings.openai_base_url else None)
    places = {
        "anthropic": (settings.anthropic_base_url, anthropic_key),
        "openai": (settings.openai_base_url, openai_key),
    }
    return {
        name: Endpoint(base_url=url, key=key, key_variable=key_variable(name, settings), deadline=settings.deadline)
        for name, (url, key) in places.items()
    }


def of_simulator(url: str) -> Endpoints:
    return {
        "anthropic": Endpoint(base_url=url, key="rehearsal", direct=True),
        "openai": Endpoint(base_url=url + "/v1", key="rehearsal", direct=True),
    }


def key_variable(model: str, settings: Settings) -> str:
    return settings.openai_key_variable if provider_of(model) == "openai" else "ANTHROPIC_API_KEY"


def _key(variable: str) -> str | None:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"{variable} holds a character that no key has. Copy the key again.")
    return key or None
