"""What a chapter establishes. Each field's docstring reaches the model as part of the schema."""

from typing import Annotated, Literal

from novelq.story.plans import Disclosure
from novelq.story.values import AnyCase, Described, Line, Remark, Value, optional


class Happening(Described):
    when: Line
    """The story's own date or time, as exactly as the text allows."""
    what: Line


class State(Described):
    subject: Line
    """A person, place or object, by its full name."""
    aspect: Line
    """A word or two, such as whereabouts, health, carries, money, eyes or birthplace."""
    value: Line


class Knowledge(Value):
    who: Line
    what: Line


class Relationship(Value):
    one: Line
    other: Line
    standing: Line


class Thread(Described):
    name: Line
    move: Annotated[Literal["opened", "advanced", "closed"], AnyCase]
    note: Line
    """Where it stands now."""


class Newcomer(Described):
    name: Line
    role: Line
    speech: Remark
    """How they talk, if they spoke."""


class Alias(Described):
    name: Line
    """The full name."""
    also: Line


class Fate(Value):
    name: Line
    fate: Annotated[Literal["dead", "alive"], AnyCase]


class Days(Value):
    first: int
    last: int


class Facts(Described):
    summary: Line
    mood: Line
    """The feeling that the last page leaves, and in whom."""
    timeline: list[Happening]
    states: list[State]
    knowledge: list[Knowledge]
    """Who has learned what in this chapter."""
    relationships: list[Relationship]
    threads: list[Thread]
    """Questions, dangers, debts and promises."""
    new_cast: list[Newcomer]
    present: list[Line] = optional([])
    """Everyone who acts or speaks on the page."""
    traits: list[State] = optional([])
    """What never changes about a person, place or object."""
    aliases: list[Alias] = optional([])
    fates: list[Fate] = optional([])
    """Who dies here, or proves to be alive after being thought dead."""
    disclosures: list[Disclosure] = optional([])
    days: Days | None = optional(None)
    """The days of the story on which the chapter opens and closes."""
    departures: list[Line] = optional([])
    """Where it left its outline in a way that later plans must allow for."""


class FactChanges(Value):
    """Null leaves a section as it is. Anything else replaces that whole section."""

    summary: Line | None
    mood: Line | None
    timeline: list[Happening] | None
    states: list[State] | None
    knowledge: list[Knowledge] | None
    relationships: list[Relationship] | None
    threads: list[Thread] | None
    new_cast: list[Newcomer] | None
    present: list[Line] | None = optional(None)
    traits: list[State] | None = optional(None)
    aliases: list[Alias] | None = optional(None)
    fates: list[Fate] | None = optional(None)
    disclosures: list[Disclosure] | None = optional(None)
    days: Days | None = optional(None)

    def applied_to(self, facts: Facts) -> Facts:
        return facts.model_copy(update={section: value for section, value in self if value is not None})
