"""What the architect makes of an author's note. A field's docstring reaches the model as part of the schema."""

from novelq.story.values import Described, Line, Value


class Redo(Described):
    chapter: int
    reason: Line
    """What its writer should change."""


class Steering(Described):
    reading: Line
    """To the author, in a sentence or two: what you take the note to mean."""
    rule: Line | None
    """A standing rule for how chapters are written from here on, as near the author's words as can stand alone."""
    banned: list[Line]
    """Exact words or phrases that the author wants never to see again."""
    plan: Line | None
    """A change to what happens from here on, in full."""
    outlined: list[int]
    """The outlined chapters, not yet in the book, that can't stay as they are."""
    words: int | None
    """A new length for each chapter."""
    chapters: int | None
    """A new number of chapters for the whole book."""
    rewrites: list[Redo]
    """Chapters already in the book that would have to change."""


class Steered(Value):
    """What was done about a note."""

    note: str
    done: list[str]
    proposed: list[Redo]
    failure: str | None = None


class Direction(Value):
    chapter: int  # from which it holds
    text: str


class Voice(Described):
    narration: Line
    """Person, tense, distance, and the narrator's attitude."""
    sentences: Line
    """Length, syntax, rhythm and punctuation."""
    diction: Line
    imagery: Line
    dialogue: Line
    scenes: Line
    """How they open, move and end, and what is left out."""
    never: list[Line]
    """What this writer doesn't do, and an imitator would."""
