"""Checks, revisions, reviews and summaries. A field's docstring reaches the model as part of the schema."""

from typing import Annotated, Literal

from pydantic import Field

from novelq.story.facts import FactChanges, Facts
from novelq.story.values import AnyCase, Line, Remark, Value


class Finding(Value):
    kind: Annotated[Literal["contradiction", "seam", "missing_beat", "broken_rule", "wrong_facts", "note"], AnyCase]
    quote: Remark
    """A short passage copied exactly from this chapter. Empty if the fault is something absent."""
    problem: Line
    """What is wrong, and what it conflicts with."""
    fix: Remark
    """The smallest change that would mend it."""


class Check(Value):
    reading: Line
    """In a sentence or two: how the opening follows from what came before, and whether each required beat is there."""
    findings: list[Finding]


class Verdict(Value):
    """A check, with its findings sorted by what is done about them."""

    reading: str
    blocking: list[Finding]
    wrong_facts: list[Finding]
    notes: list[Finding]


class Edit(Value):
    find: str
    """A passage copied exactly from the chapter, long enough to occur only once."""
    replace: str
    """What stands in its place. Empty to cut it."""


class Revision(Value):
    edits: list[Edit]
    facts: FactChanges


class Revised(Value):
    """A chapter with a revision applied."""

    text: str
    facts: Facts
    edits: list[Edit]


class Score(Value):
    aspect: Annotated[Literal["consistency", "character", "pacing", "continuity", "threads", "hooks", "prose"], AnyCase]
    evidence: Line
    score: int = Field(ge=1, le=10)


class RewriteOrder(Value):
    chapter: int
    reason: Line


class Review(Value):
    scores: list[Score] = Field(min_length=1)
    advice: list[Line]
    """What the coming chapters should do differently."""
    rewrites: list[RewriteOrder]


class Snapshot(Value):
    name: Line
    standing: Line
    """Where they are, what they want now, and what the arc has done to them."""


class ArcSummary(Value):
    summary: Line
    cast: list[Snapshot]


class VolumeSummary(Value):
    summary: Line
