"""An answer's shape, as a schema for the provider and as a sketch for the prompt."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from pydantic import JsonValue

from novelq.story.values import Value

_Node: TypeAlias = dict[str, Any]


@cache
def schema_of(kind: type[Value]) -> dict[str, JsonValue]:
    """The part of JSON Schema that every provider takes. Bounds are left to validation, and meanings to the sketch."""
    return _schema(kind, lambda _field: {})


def _schema(kind: type[Value], describe: Callable[[_Node], _Node]) -> _Node:
    whole = kind.model_json_schema()

    def plain(node: _Node) -> _Node:
        if "$ref" in node:
            node = whole["$defs"][node["$ref"].rpartition("/")[2]]
        if "anyOf" in node:
            return {"anyOf": [plain(option) for option in node["anyOf"]]}
        kept = {name: node[name] for name in ("type", "enum") if name in node}
        if "items" in node:
            kept["items"] = plain(node["items"])
        if "properties" in node:
            fields = {name: plain(field) | describe(field) for name, field in node["properties"].items()}
            kept |= {"properties": fields, "required": list(fields), "additionalProperties": False}
        return kept

    return plain(whole)


@cache
def sketch_of(kind: type[Value]) -> str:
    """Some servers ignore a schema without saying so. This takes a third of its tokens."""
    return _sketch(_schema(kind, _description), "")


def _description(field: _Node) -> _Node:
    return {"description": field["description"]} if "description" in field else {}


def _sketch(node: _Node, indent: str) -> str:
    if "anyOf" in node:
        return " or ".join(_sketch(option, indent) for option in node["anyOf"])
    if "enum" in node:
        return " or ".join(map(json.dumps, node["enum"]))
    if "items" in node:
        return f"list of {_sketch(node['items'], indent)}"
    if "properties" not in node:
        return str(node["type"])
    lines = [
        f'{indent}  "{name}": {_sketch(field, indent + "  ")}'
        + (f"  // {field['description']}" if "description" in field else "")
        for name, field in node["properties"].items()
    ]
    return "\n".join(["{", *lines, indent + "}"])
