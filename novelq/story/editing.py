"""Checks, revisions, reviews and summaries. A field's docstring reaches the model as part of the schema."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from novelq.story.facts import FactChanges, Facts
from novelq.story.values import AnyCase, Described, Line, Remark, Value, optional


class Finding(Described):
    kind: Annotated[Literal["contradiction", "seam", "missing_beat", "broken_rule", "wrong_facts", "note"], AnyCase]
    quote: Remark
    """A short passage copied exactly from this chapter. Empty if the fault is something absent."""
    problem: Line
    """What is wrong, and what it conflicts with."""
    fix: Remark
    """The smallest change that would mend it."""


class Ruling(Described):
    doubt: str
    """Its label."""
    why: Remark
    fault: bool


class Check(Described):
    reading: Line
    """In a sentence or two: how the opening follows from what came before, and whether each required beat is there."""
    rulings: list[Ruling] = optional([])
    """One for each doubt that was put to you."""
    findings: list[Finding]


class Verdict(Value):
    """A check, with its findings sorted by what is done about them."""

    reading: str
    blocking: list[Finding]
    wrong_facts: list[Finding]
    notes: list[Finding]
    by_code: bool = optional(False)  # no model was asked


class Edit(Described):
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


class LineEdit(Value):
    edits: list[Edit]


class Polished(LineEdit):
    """A chapter with a line edit applied."""

    text: str


class Score(Described):
    aspect: Annotated[Literal["consistency", "character", "pacing", "continuity", "threads", "hooks", "prose"], AnyCase]
    quote: Remark = optional("")
    """A sentence copied exactly from these chapters."""
    evidence: Line
    """What it shows, and how typical it is."""
    score: int = Field(ge=1, le=10)


ASPECTS: tuple[str, ...] = get_args(Score.model_fields["aspect"].annotation)


class Order(Described):
    chapter: int
    quote: Remark
    """A sentence copied exactly from that chapter, where the fault shows."""
    reason: Line
    """What is wrong and what should be done, told without reference to later chapters."""
    kind: Annotated[Literal["polish", "rewrite"], AnyCase]


class Orders(Value):
    """The author's own, and all that is needed of a review's."""

    orders: list[Order] = optional([])


class Review(Described):
    scores: list[Score] = Field(min_length=1)
    advice: list[Line]
    """What the coming chapters should do differently."""
    orders: list[Order] = optional([])


class Snapshot(Described):
    name: Line
    standing: Line
    """Where they are, what they want now, and what the arc has done to them."""


class ArcSummary(Value):
    summary: Line
    cast: list[Snapshot]


class VolumeSummary(Value):
    summary: Line
