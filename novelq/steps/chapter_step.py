"""What the steps of one chapter share."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from novelq.errors import Miss
from novelq.steps.backdrop import Extent, backdrop_of
from novelq.steps.memory import Recall
from novelq.steps.neighbours import Neighbours
from novelq.steps.packing import Memory
from novelq.steps.step import ModelStep, said
from novelq.steps.verdicts import order_of, verdict_of
from novelq.story.editing import Verdict
from novelq.story.measures import is_looping, is_prose, tokens
from novelq.story.plans import Plan

SHORTEST, LONGEST = 0.6, 1.6  # of the length asked for
_SWING = 0.25  # of its own length, by which edits may always change a chapter
_UNPLANNED = Plan.model_construct(scenes=[], must=[], must_not=[], skip=[])  # an imported chapter's


class ChapterStep(ModelStep):
    extent: ClassVar[Extent | None] = None  # if it shares a backdrop with other chapters

    @property
    def plan(self) -> Plan:
        return self.contents.find(self.scope, "plan", Plan) or _UNPLANNED

    @property
    def words(self) -> int:
        return self.contents.words(self.chapter)

    @property
    def objections(self) -> Verdict:
        """What this step has been called for to mend."""
        if not self.basis:
            return Verdict(reading="", blocking=[], wrong_facts=[], notes=[])
        return verdict_of(self.contents, self.basis, self.chapter)

    def focus(self) -> Sequence[str]:
        """What the step is about. Passages are searched for with the first text, and names looked for in all."""
        return [said(self.entry)]

    def remember(self, room: int, of_draft: int) -> Memory:
        """What this chapter needs comes first. A backdrop that doesn't fit beside it is halved, or left out."""
        recall = Recall(self.contents, self.chapter, self.focus(), self.entry)
        if extent := self.extent:
            sought, rest = int(extent.sought * of_draft), int(extent.rest * of_draft)
            for scale in (of_draft, of_draft // 2) if sought + rest < room else ():
                backdrop = backdrop_of(self.contents, self.chapter, extent, scale)
                if (left := room - backdrop.memory.size - sought) >= rest // 2:
                    return recall.over(backdrop, dict(self.shares), sought, min(rest, left), extent.chapters)
        return recall.packed(dict(self.shares), room)

    def surroundings(self) -> Mapping[str, object]:
        outline = self.contents.outline_at(self.chapter)
        order = self.contents.history.rewrites.open.get(self.chapter)
        return {
            "written": self.contents.notes.written(self.chapter),
            "wish": order_of(self.contents, order, self.chapter).reason if order and order.step == "order" else None,
            "entry": self.entry,
            "fixed": outline.fixed if outline else [],
            "around": Neighbours.of(self.contents, self.chapter),
        }

    def require_chapter(self, text: str, shortest: float, longest: float) -> None:
        """Raise Miss unless the text could stand in the book."""
        language, words = self.contents.language, self.words
        if not text:
            raise Miss("it was empty")
        self.require_language(text)
        if is_looping(text):
            raise Miss("it was looping")
        if not is_prose(text):
            raise Miss("it was notes or data, not prose")
        length = language.length(text)
        if not shortest * words <= length <= longest * words:
            raise Miss(f"the chapter came to {length} {language.unit}, far from the {words} asked for")


class TextStep(ChapterStep):
    """A step that reads the chapter's text, which comes on top of its budget."""

    @property
    def size(self) -> int:
        return tokens(self.version.text)

    def focus(self) -> Sequence[str]:
        facts = said(self.version.facts) if self.version.read else ""
        return [said(self.entry), facts, self.version.text]

    def budget(self, of_draft: int) -> int:
        return super().budget(of_draft) + self.size

    def require_still_a_chapter(self, text: str) -> None:
        """The author may have asked for another length since it was drafted."""
        was = self.contents.language.length(self.version.text) / self.words
        fitted = SHORTEST <= was <= LONGEST
        self.require_chapter(text, *((SHORTEST, LONGEST) if fitted else (was * (1 - _SWING), was * (1 + _SWING))))
