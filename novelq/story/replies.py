"""Reading a value from a model's reply. Slips of punctuation are mended; missing content never is."""

import json
import re
from typing import TypeVar

from pydantic import ValidationError

from novelq.errors import Miss
from novelq.story.values import Value
from novelq.story.wrapping import without_thoughts

V = TypeVar("V", bound=Value)

_DECODER = json.JSONDecoder(strict=False)  # allows a raw newline in a string
_OBJECT = re.compile(r'\{\s*"')
_MOST_MENDS = 400
_QUOTE_BEFORE = re.compile(r'"[ ,:]*\Z')
_COMMA_BEFORE = re.compile(r",\s*\Z")
_SPARE_COMMA = re.compile(r",\s*[\]}]")


def read_value(reply: str, kind: type[V]) -> V:
    """The last JSON object in the reply that is a valid `kind`."""
    rest = without_thoughts(reply).strip()
    if not rest:
        raise Miss("it was empty")
    found = None
    faults = [(0, "it held no JSON object")]
    while opening := _OBJECT.search(rest):
        rest = rest[opening.start() :]
        try:
            data, size, rest = _decode(rest)
            json.dumps(data, ensure_ascii=False).encode()  # fails on half a surrogate pair, which can't be stored
            found = kind.model_validate(data)
        except json.JSONDecodeError as error:
            if error.pos >= len(error.doc) or error.msg.startswith("Unterminated"):
                raise Miss("its JSON was cut off") from None
            faults.append((error.pos, f"its JSON was malformed ({error.msg})"))
            rest = error.doc[error.pos :]
        except ValidationError as error:
            faults.append((size, f"it was off its schema ({_first_faults(error)})"))
        except (RecursionError, ValueError):
            raise Miss("its JSON was malformed") from None
    if found is None:
        raise Miss(max(faults)[1])  # the fault of the largest object, which is the one that was meant
    return found


def _decode(text: str) -> tuple[object, int, str]:
    """The object that the text starts with, its size, and the text after it."""
    mends = 0
    while True:
        try:
            data, end = _DECODER.raw_decode(text)
        except json.JSONDecodeError as error:
            mends += 1
            if mends > _MOST_MENDS or (text := _mended(error)) == error.doc:
                raise
        else:
            return data, end, text[end:]


def _mended(error: json.JSONDecodeError) -> str:
    """The text without the spare comma, or with the bare quote escaped, at which the decoder stopped."""
    text, at = error.doc, error.pos
    if at >= len(text) or error.msg.startswith("Unterminated"):
        return text
    comma = _COMMA_BEFORE.search(text, max(0, at - 200), at)
    for place in (at, comma.start() if comma else at):  # Python's versions differ in which they point to
        if _SPARE_COMMA.match(text, place):
            return text[:place] + text[place + 1 :]
    quote = _QUOTE_BEFORE.search(text, max(0, at - 8), at)
    if quote and text[at] not in "]}" and not (text[at] == '"' and quote.end() - quote.start() > 1):
        return text[: quote.start()] + "\\" + text[quote.start() :]
    return text


def _first_faults(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3])
