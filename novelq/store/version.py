"""A chapter's text and facts as they stand."""

from dataclasses import dataclass, replace
from functools import cached_property

from novelq.store.artifacts import Artifacts
from novelq.store.records import Checkpoint, Stored
from novelq.story.chapter import Chapter
from novelq.story.editing import Polished, Revised
from novelq.story.facts import Facts
from novelq.story.measures import ending
from novelq.story.values import digest

_SEAM_TOKENS = 550  # about 400 words. Part of a check's key.


@dataclass(frozen=True)
class Version:
    artifacts: Artifacts
    written: Checkpoint  # a draft, a line edit, a revision, the author's own text, or a commit
    read: Checkpoint | None  # where the facts are, once there are any
    reread: bool = False
    writers: frozenset[str] = frozenset()  # the models that had a hand in it
    mark: str = ""  # names this text with these facts, and stays the same when they are committed

    def after(self, step: Checkpoint) -> "Version":
        writers = self.writers.union(step.writers or ())
        if step.step == "facts":
            return replace(self, read=step, reread=self.read is not None, mark=step.key)
        if step.step == "polish":
            return Version(self.artifacts, step, None, writers=writers)
        if step.step == "revise":
            return Version(self.artifacts, step, step, writers=writers, mark=step.key)
        return replace(self, read=None) if f"{self.written.scope}/facts" in (step.redo or ()) else self

    @cached_property
    def text(self) -> str:
        if self.written.step == "revise":
            return self.artifacts.value(self.written, Revised).text
        if self.written.step == "polish":
            return self.artifacts.value(self.written, Polished).text
        text = self.artifacts.text(self.written)
        return text if self.written.step == "draft" else Chapter.parse(text).prose

    @property
    def title(self) -> str | None:
        """None until it is committed, unless it is the author's."""
        return (
            Chapter.parse(self.artifacts.text(self.written)).title if self.written.step in ("own", "commit") else None
        )

    @property
    def is_authors(self) -> bool:
        """Whether it is their text, on its way into the book."""
        return self.written.step == "own"

    @property
    def facts_file(self) -> Stored:
        assert self.read, "a step asked for facts that the router had not waited for"
        return self.read.facts or self.read

    @cached_property
    def facts(self) -> Facts:
        if self.read and self.read.step == "revise":
            return self.artifacts.value(self.read, Revised).facts
        return self.artifacts.value(self.facts_file, Facts)

    @cached_property
    def seam(self) -> str:
        """The ending that the next chapter is checked against."""
        return ending(self.text, _SEAM_TOKENS)

    @cached_property
    def text_digest(self) -> str:
        return digest(self.text)

    @cached_property
    def facts_digest(self) -> str:
        return digest(self.facts.to_bytes())
