"""Changes to files that are whole and durable, or not made at all."""

import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from pydantic import ValidationError

from novelq.errors import Damaged
from novelq.story.values import Value, digest

V = TypeVar("V", bound=Value)

_LEAST_ROOM = 100_000  # bytes; about what one commit writes


def replace(path: Path, content: bytes) -> None:
    """The caller holds the book's lock, so one temporary name is enough, and a crash leaves no litter to grow."""
    _make_directory(path.parent)
    temporary = path.with_name(f".{path.name}.tmp")
    try:
        with temporary.open("wb") as file:
            _write(file, content)
        rename(temporary, path)
    except OSError:
        with suppress(OSError):
            temporary.unlink()  # the disk may be full
        raise


def jot(path: Path, value: Value) -> None:
    """For a file that is rebuilt whenever it is wrong: it is whole to any reader, but not synced."""
    temporary = path.with_name(f".{path.name}.tmp")
    temporary.write_bytes(value.model_dump_json(indent=2).encode() + b"\n")
    temporary.replace(path)


def rename(source: Path, target: Path) -> None:
    source.replace(target)
    _sync_directory(target.parent)


def append(path: Path, at: int, content: bytes) -> None:
    """Write at an offset, dropping whatever a crash left after it."""
    with path.open("r+b") as file:
        if file.seek(0, os.SEEK_END) != at:
            file.truncate(at)
            os.fsync(file.fileno())  # or a power cut could leave the old tear beside a new one
        file.seek(at)
        _write(file, content)


def settle(root: Path, logs: Iterable[Path]) -> None:
    """Make durable whatever a killed process wrote and never synced, before anything is built on it."""
    for log in logs:
        with log.open("r+b") as file:
            os.fsync(file.fileno())
    for directory in (root, *root.glob("*/"), *root.glob("artifacts/*/")):
        _sync_directory(directory)


def obstacle(directory: Path) -> str | None:
    """Why nothing can be written there, as far as that can be told without trying."""
    if not os.access(directory, os.W_OK):
        return "its disk or directory is read-only"
    return "its disk is full" if shutil.disk_usage(directory).free < _LEAST_ROOM else None


def remove(path: Path) -> None:
    path.unlink()
    _sync_directory(path.parent)


def set_aside(root: Path, path: Path) -> str:
    """Copy a file that is about to be replaced or removed to where the author can find it. Returns that place."""
    content = path.read_bytes()
    place = f"set-aside/{path.stem}-{digest(content)[-8:]}{path.suffix}"
    replace(root / place, content)
    return place


def read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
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


def _write(file: BinaryIO, content: bytes) -> None:
    file.write(content)
    file.flush()
    os.fsync(file.fileno())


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
