"""A call and its reply, in terms that both protocols share."""

import json
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import JsonValue

from novelq.story.measures import tokens

Json = dict[str, JsonValue]
Stop = Literal["finished", "cut", "refused"]


class Rejection(Exception):
    """An error reply. Each protocol gives the cause its own status and shape."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


def invalid(message: str) -> Rejection:
    return Rejection("invalid", message)


@dataclass(frozen=True, kw_only=True)
class Block:
    role: str
    text: str
    cache_seconds: int = 0
    """Above 0 if the block ends a prefix that is to be cached."""


@dataclass(frozen=True, kw_only=True)
class Call:
    model: str
    blocks: list[Block]
    settings: str
    """What must match, besides the model and the text, for a cached prefix to be read."""
    max_tokens: int | None
    streams: bool
    wants_usage: bool = True
    thinks: bool = False

    @property
    def prompt(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)

    @property
    def size(self) -> int:
        return sum(tokens(block.text) for block in self.blocks)


@dataclass(frozen=True, kw_only=True)
class CacheUse:
    read: int
    written: dict[int, int]
    """Tokens, by the seconds for which they are kept."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    id: str
    call: Call
    cache: CacheUse
    thinking: str
    text: str
    stop: Stop

    @property
    def size(self) -> int:
        return tokens(self.thinking) + tokens(self.text)


class Api(Protocol):
    """One vendor's protocol. The methods that return a string return server-sent events."""

    name: str
    ping: str

    def read(self, body: Json) -> Call: ...
    def too_long(self, size: int, context: int) -> Rejection: ...
    def model(self, name: str, context: int | None) -> Json: ...
    def error(self, rejection: Rejection) -> tuple[int, Json]: ...
    def whole(self, reply: Reply) -> Json: ...
    def opening(self, reply: Reply) -> str: ...
    def piece(self, reply: Reply, text: str) -> str: ...
    def closing(self, reply: Reply) -> str: ...
    def error_event(self) -> str: ...


def data_line(data: Json) -> str:
    return f"data: {json.dumps(data, ensure_ascii=False)}\n\n"
