"""The immutable files that checkpoints name. Nothing is read from one without checking its digest."""

from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

from novelq.errors import Damaged
from novelq.store import files
from novelq.store.records import Stored
from novelq.story.shape import chapter_of
from novelq.story.values import Value, digest

V = TypeVar("V", bound=Value)


def artifact_path(folder: str, scope: str, key: str, suffix: str) -> str:
    chapter = chapter_of(scope)
    return f"{folder}/{f'{chapter:04}' if chapter else scope.replace(':', '-')}-{key[:12]}{suffix}"


class Artifacts:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._value = lru_cache(maxsize=1024)(self._parse)

    def put(self, path: str, content: bytes) -> Stored:
        files.replace(self.root / path, content)
        return Stored(artifact=path, digest=digest(content))

    def text(self, stored: Stored) -> str:
        return self._read(stored.artifact, stored.digest).decode()

    def value(self, stored: Stored, kind: type[V]) -> V:
        return cast(V, self._value(stored.artifact, stored.digest, kind))

    def _parse(self, path: str, expected: str, kind: type[Value]) -> Value:
        return kind.model_validate_json(self._read(path, expected))

    def _read(self, path: str, expected: str) -> bytes:
        content = files.read(self.root / path)
        if content is None or digest(content) != expected:
            fault = "is missing" if content is None else "doesn't match its digest"
            raise Damaged(f"{self.root / path} {fault}.")
        return content
