"""The architect's answers. Each field's docstring reaches the model as part of the schema."""

from pydantic import Field

from novelq.story.values import Described, Line, Remark, optional


class Narration(Described):
    point_of_view: Line
    """Whose eyes, in which person, and when it may change."""
    tense: Line
    distance: Line
    """How close the narration sits to the character's mind."""
    audience: Line
    style: Line
    """The texture of the sentences: diction, rhythm, humour, what the narrator notices."""


class Lead(Described):
    name: Line
    role: Line
    """Age, station, ties to the others, and the traits that never change."""
    want: Line
    flaw: Line
    speech: Line
    """How they talk, and what they never say."""
    sample: Line
    """One line that only they would speak."""


class Part(Described):
    """A volume of the book, or an arc of a volume."""

    title: Line
    story: Line
    """The conflict that drives it, how it turns, and what is different for good when it ends."""
    chapters: int = Field(ge=1)


class Secret(Described):
    name: Line
    """A few words that don't give it away."""
    truth: Line
    known_to: list[Line]
    """Everyone who knows it from the start, lead or not, and whomever it is about if they know."""


class Disclosure(Described):
    """A secret comes out."""

    secret: Line
    """Its name."""
    to: list[Line]
    """The names of those who learn it."""
    reader: bool
    """Whether the reader is told."""


class Due(Described):
    thread: Line
    chapter: int | None
    """The chapter that closes it. Null lets a slight one go."""


class Foundation(Described):
    title: Line
    synopsis: Line
    narration: Narration
    cast: list[Lead] = Field(min_length=1)
    world_rules: list[Line]
    """Hard facts and limits of the setting that the plot must respect."""
    author_rules: list[Line]
    """Each constraint that the author stated, in the author's exact words. Empty if there are none."""
    ending: Line
    """Where the book is headed: the last choice, and its price."""
    volumes: list[Part] = Field(min_length=1)
    secrets: list[Secret] = optional([])
    """What is hidden from the reader when the book opens."""
    conflicts: list[Line] = optional([])
    """Where the author's notes contradict each other: both sides, and which you followed."""


class VolumePlan(Described):
    arcs: list[Part] = Field(min_length=1)
    ending: Line
    """The whole book's ending direction, brought up to date."""


class Entry(Described):
    """One chapter of an outline."""

    number: int
    title: Line
    """Without the chapter's number."""
    opening: Line
    """The first moment: when, where, through whose eyes, and how long after the previous closing."""
    events: list[Line] = Field(min_length=1)
    change: Line
    """What is different afterwards, what it cost, and what the reader is paid."""
    cast: list[Line]
    """The names of those on stage."""
    threads: list[Line]
    """The names of the threads that it opens, advances or closes."""
    closing: Line
    """The last moment: when, where, who is there, what they hold and know, and their mood."""
    hook: Line
    """What pulls the reader on."""
    day: int | None = optional(None)
    """The day of the story on which it opens. The book opens on day 1."""
    disclosures: list[Disclosure] = optional([])

    @classmethod
    def unplanned(cls, number: int, **known: object) -> "Entry":
        """For a chapter that the author wrote."""
        blank = cls.model_construct(
            number=number, title="", opening="", events=[], change="", cast=[], threads=[], closing="", hook=""
        )
        return blank.model_copy(update=known)


class Outline(Described):
    fixed: list[Line]
    """Particulars that more than one of these chapters will mention, settled now so that all agree."""
    secrets: list[Secret] = optional([])
    """New ones only."""
    chapters: list[Entry] = Field(min_length=1)
    due: list[Due] = optional([])
    conflicts: list[Line] = optional([])
    """Where the author's own entries contradict each other or the story so far, and what you did."""


class Scene(Described):
    setting: Line
    """When, where and who."""
    goal: Line
    obstacle: Line
    turn: Line
    subtext: Remark
    share: int = Field(ge=1)
    """Percent of the chapter's length."""


class Plan(Described):
    scenes: list[Scene] = Field(min_length=1)
    must: list[Line]
    """The few events without which later chapters would not work."""
    must_not: list[Line]
    """What may not happen or be revealed yet."""
    skip: list[Line]
    """What to leave out or pass over in a line."""
