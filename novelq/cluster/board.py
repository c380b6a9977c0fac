"""The board: the attempts in flight, as Redis holds them. All of it can be lost and made again."""

import secrets
from importlib.resources import files
from typing import Literal, NamedTuple, cast

from redis import Redis
from redis.commands.core import Script

from novelq import VERSION
from novelq.llm.calls import Answer, Brief

LEASE_SECONDS = 3
RENEW_SECONDS = 0.5
_KEEP_SECONDS = 7 * 24 * 3600
_REMEMBER_SECONDS = 600  # that an attempt is closed
_EPOCH = "novelq:epoch"


class Sighting(NamedTuple):
    state: Literal["absent", "posted", "leased", "lapsed", "answered"]
    text: str = ""
    begun: bool = False  # a worker may hold an attempt while it waits on a provider's limit


class Ticket(NamedTuple):
    """All that a Celery message carries, so no prose ever shows in a queue, a log or Flower."""

    book: str
    book_id: str
    attempt: str
    version: str = VERSION  # of the novelq that wrote the brief. No version may change this tuple.


def load_script(redis: Redis, name: str) -> Script:
    return redis.register_script((files("novelq.cluster") / "scripts" / f"{name}.lua").read_text("utf-8"))


class Board:
    def __init__(self, redis: Redis) -> None:
        self.redis = redis
        self._scripts = {name: load_script(redis, name) for name in ("post", "claim", "renew", "offer", "close")}

    def post(self, ticket: Ticket, brief: Brief) -> bool:
        return bool(self._run("post", ticket, _KEEP_SECONDS, brief.to_bytes()))

    def claim(self, ticket: Ticket, token: str) -> bytes | None:
        """The brief, unread: it may be another version's."""
        return cast(bytes | None, self._run("claim", ticket, _KEEP_SECONDS, token, LEASE_SECONDS * 1000))

    def renew(self, ticket: Ticket, token: str, offset: int, text: bytes, *, begun: bool) -> int | None:
        """Returns how many bytes of the attempt's text the board holds, or None if the call is no longer wanted."""
        held = cast(
            int, self._run("renew", ticket, _KEEP_SECONDS, token, LEASE_SECONDS * 1000, offset, text, int(begun))
        )
        return None if held < 0 else held

    def offer(self, ticket: Ticket, token: str, answer: Answer) -> bool:
        """Returns whether the worker must still keep the answer."""
        return bool(self._run("offer", ticket, _KEEP_SECONDS, token, answer.to_bytes()))

    def answer(self, ticket: Ticket) -> Answer | None:
        answer = self.redis.hget(_keys(ticket)[0], "answer")
        return Answer.model_validate_json(answer) if answer else None

    def close(self, ticket: Ticket, why: Literal["recorded", "withdrawn", "dead", "unbegun"]) -> bool:
        return bool(self._run("close", ticket, _REMEMBER_SECONDS, why))

    def sightings(self, book: str, book_id: str) -> dict[str, Sighting]:
        """Every attempt of the book that is on the board."""
        members = cast(set[bytes], self.redis.smembers(_keys(Ticket(book, book_id, ""))[2]))
        attempts = [member.decode() for member in members]
        with self.redis.pipeline() as pipeline:
            for attempt in attempts:
                record, lease, _, text = _keys(Ticket(book, book_id, attempt))
                pipeline.hkeys(record)
                pipeline.exists(lease)
                pipeline.get(text)
            replies = pipeline.execute()
        return {attempt: _sighting(*replies[3 * index : 3 * index + 3]) for index, attempt in enumerate(attempts)}

    def epoch(self) -> object:
        """A value that changes whenever Redis loses its data."""
        self.redis.set(_EPOCH, secrets.token_hex(8), nx=True)
        return self.redis.get(_EPOCH)

    def _run(self, script: str, ticket: Ticket, *arguments: str | bytes | int) -> object:
        return self._scripts[script](keys=_keys(ticket), args=[ticket.attempt, *arguments])


def _sighting(fields: list[bytes], leased: int, streamed: bytes | None) -> Sighting:
    text, begun = (streamed or b"").decode(), b"begun" in fields
    if b"answer" in fields:
        return Sighting("answered", text, begun)
    if leased:
        return Sighting("leased", text, begun)
    return Sighting("lapsed" if b"holder" in fields else "posted", text, begun)


def _keys(ticket: Ticket) -> list[str]:
    """A copy of a book has its id, and another library's book may have its name, so both are in the keys."""
    book = f"novelq:book:{ticket.book}:{ticket.book_id}"
    attempt = f"{book}:attempt:{ticket.attempt}"
    return [attempt, f"{attempt}:lease", f"{book}:attempts", f"{attempt}:text"]
