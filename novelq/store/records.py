"""The shapes of the files in a book's meta directory. docs/book-format.md describes them."""

from typing import Literal

from pydantic import Field

from novelq.settings import DEFAULT_BRIEF_TOKENS, DEFAULT_REWRITES, Choice
from novelq.story.budget import Budget
from novelq.story.facts import Facts
from novelq.story.plans import Part
from novelq.story.shape import Role, chapter_scope
from novelq.story.steering import Direction
from novelq.story.usage import Outcome, Usage
from novelq.story.values import Value, digest

FORMAT = 2

Driver = Literal["embedded", "cluster"]


class Spec(Value):
    """What the author asked for. Only its format ever changes."""

    format: int = FORMAT
    id: str
    premise: str
    language: str
    chapters: int | None
    words: int
    own_length: bool = False  # whether --words gave them
    rehearsal: bool


class Run(Value):
    """How the book is being written now. No key depends on it."""

    driver: Driver
    name: str | None = None  # under which it was started, so that the pools leave a copy alone
    paused: bool = False
    window: int
    until: int | None = None
    budget: Budget = Budget()
    models: dict[Role, Choice]
    polish: bool = False
    rewrites: int = DEFAULT_REWRITES  # that one review may order
    brief_tokens: int = DEFAULT_BRIEF_TOKENS
    approval: int | None = None  # the first chapter that waits for the author's approval
    drafting: bool = True  # or else it stops at the outline
    by_web: bool = False  # whether `novelq web` is to keep it running
    errands: bool = False  # while it is paused, what the author has asked for since is still done


class Guidance(Value):
    """The author's standing word, as it was last taken in."""

    words: int
    own_length: bool = False  # it was set for this book, so the library's rules don't change it
    rules: dict[str, str] = Field(default={})  # by source, the weakest first
    banned: list[str] = Field(default=[])
    genre: str | None = None
    voice: str = ""
    directions: list[Direction] = Field(default=[])  # the author's changes of plan
    prompts: dict[str, str] = Field(default={})  # templates that replace novelq's own
    given: dict[str, str] = Field(default={})  # by path: the digest of what --rules or --prompts last put there

    @property
    def binding(self) -> list[str]:
        """What a check's key has of it."""
        return [digest(text) for text in self.rules.values()]


class Protection(Value):
    """Chapters that no review may have rewritten. Nothing rewrites those that are locked or published."""

    why: Literal["exported", "approved", "locked", "published", "unlocked"]
    first: int
    last: int


class Layout(Value):
    """The book's volumes, where an import or a change of its length has set them."""

    volumes: list[Part]
    arcs: dict[str, list[Part]]  # by a volume's scope, in place of its plan's
    imported: int = 0  # how many of the volumes come before those of any foundation
    chapters: int | None  # None leaves the rest to the architect
    title: str = ""  # of an imported book
    source: str = ""  # the digest of its manuscript


class Stored(Value):
    """An immutable file in the book."""

    artifact: str
    digest: str


class Kept(Stored):
    """The whole paragraphs of a draft that was cut short."""

    writers: list[str]


class Checkpoint(Stored):
    seq: int
    at: str
    scope: str
    step: str
    key: str
    basis: str | None = None  # the key of the check that this step answers, or that this commit passed
    attempt: str | None = None
    model: str | None = None
    usage: Usage | None = None
    facts: Stored | None = None  # of a commit
    length: int | None = None  # of a commit
    writers: list[str] | None = None  # of prose: the models that had a hand in it
    redo: list[str] | None = None  # of a retake: the steps, such as chapter:12/draft, that no longer count as done
    asked: int | None = None  # of a draft: the length that it was asked for
    target: int | None = None  # of a commit: the length that the author wanted, unless that is the book's first
    orders: list[int] | None = None  # of a review: the chapters to be polished or rewritten, the most pressing first
    recheck: list[int] | None = None  # of a rewrite's commit: the later chapters to be checked again
    flags: int | None = None  # of such a check: how many faults it found
    protects: Protection | None = None
    title: str | None = None  # of a commit
    void: list[int] | None = None  # chapters whose outline entries no longer count, nor anything built on them
    imports: int | None = None  # of a layout: how many chapters came from a manuscript
    rewind_to: int | None = None  # the last chapter that still stands
    as_of: int | None = None  # of an undone rewind: the seq at which the book is taken up again


class Event(Value):
    """A line of the journal: an attempt goes out, or ends without a checkpoint, or the author steps in.

    `spent`, `unserved` and `edited` say what holds the whole book back, until one with no reason. `told` is a webhook.
    """

    kind: Literal["sent", "dropped", "requeued", "resumed", "spent", "unserved", "edited", "told"] | Outcome
    at: str
    scope: str = ""
    step: str = ""
    key: str = ""
    basis: str | None = None
    attempt: str | None = None
    model: str | None = None
    reserved: Usage | None = None
    usage: Usage | None = None
    presumed: bool = False  # nobody reported on the call, so its usage is a guess and an answer may yet come
    reason: str = ""
    retry_at: float = 0
    asked: int | None = None  # the length that a draft was asked for
    size: int | None = None  # of a brief that was too large, in tokens
    after: int = 0  # the last seq in the log, when an attempt was sent or a scope requeued
    kept: Kept | None = None  # what this attempt goes on from or, once it has ended, what the next one will

    def then(self, kind: Literal["dropped"] | Outcome, at: str, **details: object) -> "Event":
        """What became of this attempt."""
        identity = self.model_dump(include={"scope", "step", "key", "attempt", "model", "kept"})
        return Event.model_validate({"kind": kind, "at": at, **identity, **details})


class PendingCommit(Value):
    """Everything that a commit will write. `stage` is the last phase that is durable."""

    stage: Literal["started", "state_applied", "progress_marked", "signal_saved"]
    chapter: int
    key: str
    check: str
    expected: str | None  # the digest of the chapter file that may be replaced
    title: str
    text: str
    facts: Facts
    length: int
    writers: list[str]
    target: int | None = None
    recheck: list[int] | None = None
    authored: bool = False  # the text is the author's, so a file that is there is left as they saved it

    @property
    def scope(self) -> str:
        return chapter_scope(self.chapter)
