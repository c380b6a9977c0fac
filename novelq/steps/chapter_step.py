"""What the steps of one chapter share."""

from collections.abc import Mapping

from novelq.errors import Miss
from novelq.steps.memory import recall
from novelq.steps.neighbours import Neighbours
from novelq.steps.step import ModelStep
from novelq.story.measures import is_looping, is_prose
from novelq.story.plans import Plan

SHORTEST, LONGEST = 0.6, 1.6  # of the length asked for


class ChapterStep(ModelStep):
    @property
    def plan(self) -> Plan:
        return self.contents.get(self.scope, "plan", Plan)

    def surroundings(self, focus: str = "") -> Mapping[str, object]:
        """The chapter's place in the story. Memory favours whatever its entry or `focus` mentions."""
        outline = self.contents.outline_at(self.chapter)
        return {
            "entry": self.entry,
            "fixed": outline.fixed if outline else [],
            "around": Neighbours.of(self.contents, self.chapter),
            "memory": recall(self.contents, self.chapter, self.entry.model_dump_json() + focus),
        }

    def require_chapter(self, text: str, shortest: float = SHORTEST) -> None:
        """Raise Miss unless the text could stand in the book."""
        language, words = self.contents.language, self.contents.spec.words
        if not text:
            raise Miss("it was empty")
        self.require_language(text)
        if is_looping(text):
            raise Miss("it was looping")
        if not is_prose(text):
            raise Miss("it was notes or data, not prose")
        length = language.length(text)
        if not shortest * words <= length <= LONGEST * words:
            raise Miss(f"the chapter came to {length} {language.unit}, far from the {words} asked for")
