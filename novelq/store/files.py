"""Changes to files that are whole and durable, or not made at all."""

import os
import sys
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from novelq.errors import Damaged
from novelq.story.values import Value

V = TypeVar("V", bound=Value)


def replace(path: Path, content: bytes) -> None:
    """The caller holds the book's lock, so one temporary name is enough, and a crash leaves no litter to grow."""
    _make_directory(path.parent)
    temporary = path.with_name(f".{path.name}.tmp")
    with temporary.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    rename(temporary, path)


def rename(source: Path, target: Path) -> None:
    source.replace(target)
    _sync_directory(target.parent)


def append(path: Path, at: int, content: bytes) -> None:
    """Write at an offset, dropping whatever a crash left after it."""
    with path.open("r+b") as file:
        file.truncate(at)
        file.seek(at)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def remove(path: Path) -> None:
    path.unlink()
    _sync_directory(path.parent)


def read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def save(path: Path, value: Value) -> None:
    replace(path, value.model_dump_json(indent=2).encode() + b"\n")


def load(path: Path, kind: type[V]) -> V | None:
    content = read(path)
    try:
        return None if content is None else kind.model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Damaged(f"{path} is damaged ({' '.join(map(str, (*fault['loc'], fault['msg'])))}).") from None


def _make_directory(path: Path) -> None:
    if not path.is_dir():
        _make_directory(path.parent)
        path.mkdir(exist_ok=True)
        _sync_directory(path.parent)


def _sync_directory(path: Path) -> None:
    """Without this a power cut can undo a rename. Windows can't open a directory, and journals names itself."""
    if sys.platform != "win32":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
