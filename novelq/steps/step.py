"""What every step has: a scope, a name, and a key."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, TypeVar

from novelq.errors import Miss
from novelq.steps.packing import Memory
from novelq.store.artifacts import artifact_path
from novelq.store.contents import Contents
from novelq.store.version import Version
from novelq.story.plans import Entry
from novelq.story.replies import read_value
from novelq.story.shape import GLOBAL, Role, Span, chapter_of
from novelq.story.values import Value, digest

V = TypeVar("V", bound=Value)


class Step(ABC):
    name: ClassVar[str]

    def __init__(self, contents: Contents, scope: str, basis: str | None = None) -> None:
        self.contents = contents
        self.scope = scope
        self.basis = basis  # the key of the check that called for this step, if one did

    @abstractmethod
    def inputs(self) -> Sequence[str]:
        """The declared inputs. Prompt wording, the model and merely helpful context stay out."""

    def take(self) -> int:
        return self.contents.history.takes[self.label] + self.contents.history.retakes[self.label]

    @cached_property
    def key(self) -> str:
        inputs = digest("\n".join([*map(digest, self.inputs()), str(self.take())]))
        return digest("\n".join([self.contents.spec.id, self.scope, self.name, inputs]))[-32:]

    @property
    def label(self) -> str:
        return f"{self.scope}/{self.name}"

    @property
    def span(self) -> Span:
        return self.contents.span(self.scope)

    @property
    def chapter(self) -> int:
        chapter = chapter_of(self.scope)
        assert chapter, f"{self.label} is not a chapter's step"
        return chapter

    @property
    def first_chapter(self) -> int:
        return self.contents.committed + 1 if self.scope == GLOBAL else chapter_of(self.scope) or self.span.first

    @property
    def entry(self) -> Entry:
        entry = self.contents.entry(self.chapter)
        assert entry, f"{self.label} was routed before its outline"
        return entry

    @property
    def version(self) -> Version:
        version = self.contents.working(self.chapter)
        assert version, f"{self.label} was routed before its draft"
        return version

    def digest_of(self, scope: str, step: str) -> str:
        checkpoint = self.contents.history.latest(scope, step)
        assert checkpoint, f"{self.label} was routed before {scope}/{step}"
        return checkpoint.digest


class Chore(Step):
    """Something that the coordinator has to finish before anything else is done. It needs no model."""

    name = "chore"

    def inputs(self) -> Sequence[str]:
        return []


class ModelStep(Step):
    """A step that is one call to a model. Its prompt is prompts/NAME.md.j2."""

    role: ClassVar[Role]
    answer: ClassVar[type[Value] | None]  # None for prose
    shares: ClassVar[Sequence[tuple[str, int]]] = ()  # the sections of memory that it has, and how they share the room
    weight: ClassVar[float] = 1  # its budget, against a draft's
    begun = ""  # the prose that earlier attempts left, for this one to go on from

    @abstractmethod
    def material(self) -> Mapping[str, object]:
        """What the template is filled with."""

    @abstractmethod
    def accept(self, reply: str) -> bytes:
        """The artifact that this reply makes. Raises Miss."""

    @property
    def artifact(self) -> str:
        return artifact_path(f"artifacts/{self.name}", self.scope, self.key, ".json" if self.answer else ".md")

    def budget(self, of_draft: int) -> int:
        return int(of_draft * self.weight)

    def remember(self, room: int, of_draft: int) -> Memory:
        """What its brief recalls, in this many tokens at most. `of_draft` is a draft's budget."""
        return Memory()

    def foregone(self) -> bytes | None:
        """Its artifact, if code can tell that without a model."""
        return None

    def marks(self, content: bytes) -> Mapping[str, object]:
        """What its checkpoint says of this artifact, so that the log can be read without it."""
        return {}

    def asked(self) -> int | None:
        """The length that it asks for, if it asks for a chapter."""
        return None

    def salvage(self, reply: str) -> str | None:
        """What another attempt could go on from, if this unfinished reply has added to it."""
        return None

    def order(self) -> Mapping[str, object]:
        """The numbers that the answer must keep to."""
        return {}

    def longest(self) -> int:
        """Tokens that no good answer would pass."""
        return 8000

    def read(self, reply: str, kind: type[V]) -> V:
        """The reply as a value whose words are in the book's language."""
        value = read_value(reply, kind)
        self.require_language(said(value))
        return value

    def require_language(self, text: str) -> None:
        if not self.contents.language.fits(text):
            raise Miss(f"it wasn't in {self.contents.language.name}")


def said(value: Value) -> str:
    """All of its words, without the names of its fields."""
    return " ; ".join(_words(value.model_dump()))


def _words(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _words(item)
