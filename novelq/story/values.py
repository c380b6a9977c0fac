"""The base of every value that is stored, sent or read from a model."""

import hashlib
import re
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

_QUOTED = re.compile(r":? ?“[^”]*(?:”|$)")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]")


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, hide_input_in_errors=True)

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode()


class Described(Value):
    """A model answers with one, and is told its fields' docstrings. Reading those from the source slows every start."""

    model_config = ConfigDict(use_attribute_docstrings=True)


def optional(default: object) -> Any:  # noqa: ANN401 - as pydantic's own Field
    """A field that is stored only when it says something, so that a value without it keeps its bytes and its digest."""
    return Field(default=default, exclude_if=lambda value: value == default)


def digest(content: bytes | str) -> str:
    return "sha256:" + hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def printable(text: str) -> str:
    """Drop colour codes and control characters, which could drive a terminal. Newlines and tabs stay."""
    return _CONTROL.sub("", text)


def tidy(text: str) -> str:
    """The same words, however they were typed or saved."""
    lines = (printable(line).replace("\xa0", " ").rstrip() for line in text.splitlines())
    return unicodedata.normalize("NFC", re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip())


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def quoted(text: str) -> str:
    """Marks what a reason takes from the book or a model, so that `without_prose` can leave it out."""
    return "“" + text.replace("“", '"').replace("”", '"') + "”"


def without_prose(reason: str) -> str:
    """A reason that is fit for a log, a webhook or Flower."""
    return _QUOTED.sub("", reason)


def _filled(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("is empty or a placeholder")
    return text


Remark = Annotated[str, AfterValidator(one_line)]
Line = Annotated[Remark, AfterValidator(_filled)]

# Structured output doesn't promise the capitalisation of an enum's values.
AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
