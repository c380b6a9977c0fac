"""Applying a model's exact-match edits to a text."""

import re
from collections.abc import Sequence

from novelq.errors import Miss
from novelq.story.editing import Edit
from novelq.story.measures import passage_pattern
from novelq.story.values import quoted


def edited(text: str, edits: Sequence[Edit]) -> str:
    """Raises Miss unless every edit has a place of its own."""
    places = sorted((_place(text, edit.find), edit.replace.strip()) for edit in edits)
    pieces, done = [], 0
    for (start, end), replacement in places:
        if start < done:
            raise Miss(f"two of its edits overlap at {quoted(text[start:end][:60])}")
        pieces += [text[done:start].rstrip(" ") if not replacement else text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])


def applicable(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """Those that can be applied together."""
    taken: dict[tuple[int, int], Edit] = {}
    for edit in edits:
        try:
            start, end = _place(text, edit.find)
        except Miss:
            continue
        if all(end <= first or last <= start for first, last in taken):
            taken[start, end] = edit
    return list(taken.values())


def _place(text: str, passage: str) -> tuple[int, int]:
    pattern = passage_pattern(passage)
    found = list(re.finditer(pattern, text)) if pattern else []
    if len(found) != 1:
        raise Miss(f"the passage {quoted(passage[:80])} occurs {len(found)} times in the chapter, not exactly once")
    return found[0].span()
