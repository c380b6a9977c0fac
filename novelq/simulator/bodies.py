"""What the request bodies of both protocols have in common."""

from collections.abc import Iterator
from typing import TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, JsonValue, ValidationError

from novelq.simulator.calls import Json, invalid

_Shape = TypeVar("_Shape", bound=BaseModel)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


def _as_blocks(content: object) -> object:
    if isinstance(content, str):
        return [{"type": "text", "text": content}] if content else []
    return content


# A plain string is short for one block of text.
OrString = BeforeValidator(_as_blocks)


def validated(shape: type[_Shape], body: Json, unread: frozenset[str]) -> _Shape:
    """The body, without the fields that the real API accepts and that make no difference here."""
    try:
        return shape.model_validate({name: value for name, value in body.items() if name not in unread})
    except ValidationError as error:
        first = error.errors()[0]
        raise invalid(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def check_schema(schema: Json, field: str, *, unsupported: frozenset[str], all_required: bool = False) -> None:
    """Refuse a schema that structured output can't enforce."""
    for node in _nodes(schema):
        if found := sorted(unsupported & node.keys()):
            raise invalid(f"{field}: property '{found[0]}' is not supported")
        types = node.get("type")
        if "object" not in (types if isinstance(types, list) else [types]):
            continue
        if node.get("additionalProperties") is not False:
            raise invalid(f"{field}: For 'object' type, 'additionalProperties' must be explicitly set to false")
        if all_required and (optional := _optional(node)):
            raise invalid(f"{field}: 'required' must include every key in properties. Missing '{optional[0]}'")


def longest_minimum(schema: Json) -> int:
    """The highest `minItems` anywhere in the schema."""
    return max((least for node in _nodes(schema) if isinstance(least := node.get("minItems"), int)), default=0)


def _optional(node: Json) -> list[str]:
    properties, required = node.get("properties"), node.get("required")
    names = properties if isinstance(properties, dict) else {}
    return [name for name in names if not isinstance(required, list) or name not in required]


def _nodes(schema: JsonValue) -> Iterator[Json]:
    """The schema and each one inside it. A property that happens to be named like a keyword is not one."""
    if isinstance(schema, list):
        for item in schema:
            yield from _nodes(item)
    elif isinstance(schema, dict):
        yield schema
        for keyword in ("items", "prefixItems", "anyOf", "allOf", "oneOf"):
            yield from _nodes(schema.get(keyword))
        for keyword in ("properties", "$defs", "definitions"):
            if isinstance(named := schema.get(keyword), dict):
                yield from _nodes(list(named.values()))
