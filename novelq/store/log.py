"""An append-only file of JSON lines, read from where the last reading stopped."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from novelq.errors import Damaged
from novelq.store import files
from novelq.story.values import Value

V = TypeVar("V", bound=Value)


class Replaced(Exception):
    """The file no longer holds what was read from it: a backup has been restored."""


class Log(Generic[V]):
    def __init__(self, path: Path, kind: type[V]) -> None:
        self.path = path
        self._kind = kind
        self._offset = 0
        self._last = b""  # the bytes just before the offset
        self._lines = 0

    def read_new(self) -> list[V]:
        """The entries added since the last reading."""
        return self.take(self.new_lines())

    def new_lines(self) -> list[bytes]:
        try:
            with self.path.open("rb") as file:
                file.seek(self._offset - len(self._last))
                if file.read(len(self._last)) != self._last:
                    raise Replaced
                return file.readlines()
        except FileNotFoundError:
            raise Damaged(f"{self.path} is missing.") from None

    def take(self, lines: list[bytes], is_moot: Callable[[bytes], bool] = lambda _line: False) -> list[V]:
        """Parse the new lines, but for those that no longer matter. A torn last one is left; other damage is raised."""
        entries, whole = [], len(lines)
        for number, line in enumerate(lines, 1):
            if not (line.isspace() or is_moot(line)):
                try:
                    entries.append(self._kind.model_validate_json(line))
                except ValidationError as error:
                    if number < len(lines) or error.errors()[0]["type"] != "json_invalid":
                        raise Damaged(f"Line {self._lines + number} of {self.path} is damaged.") from None
                    whole -= 1
        self._pass(b"".join(lines[:whole]))
        return entries

    def append(self, entry: V) -> None:
        """Call with the book's lock held, and everything read. Each line is synced, so only the last can be torn."""
        content = entry.model_dump_json(exclude_defaults=True).encode() + b"\n"
        if self._last and not self._last.endswith(b"\n"):
            content = b"\n" + content
        files.append(self.path, self._offset, content)
        self._pass(content)

    def _pass(self, content: bytes) -> None:
        self._offset += len(content)
        self._last = (self._last + content[-1000:])[-1000:]
        self._lines += content.count(b"\n")
