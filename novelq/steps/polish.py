"""A line edit of a draft, before its facts are read."""

from collections.abc import Mapping, Sequence

from novelq.errors import Miss
from novelq.steps import habits
from novelq.steps.chapter_step import TextStep
from novelq.steps.edits import applicable, edited
from novelq.steps.neighbours import voice
from novelq.story.editing import LineEdit, Polished
from novelq.story.freshness import own_tics
from novelq.story.replies import read_value
from novelq.story.wrapping import bare_prose

_LEAST_LEFT = 0.75  # of the draft


class Polish(TextStep):
    name = "polish"
    role = "writer"
    answer = LineEdit
    shares = (("tics", 3), ("edits", 3), ("notes", 2))
    weight = 0.35

    def inputs(self) -> Sequence[str]:
        return [self.version.text_digest]

    def material(self) -> Mapping[str, object]:
        contents = self.contents
        return {
            "entry": self.entry,
            "plan": self.plan,
            "voice": voice(contents),
            "text": self.version.text,
            "own_tics": own_tics(contents.style(self.version), habits.before(contents, self.chapter)),
        }

    def longest(self) -> int:
        return 8000 + 2 * self.size

    def accept(self, reply: str) -> bytes:
        """Each edit stands alone, so one that can't be placed is passed over."""
        offered, draft = read_value(reply, LineEdit).edits, self.version.text
        edits = applicable(draft, offered)
        if len(edits) * 2 < len(offered):
            raise Miss("most of its edits didn't quote a passage that occurs exactly once")
        text = bare_prose(edited(draft, edits), self.entry.title)
        if len(text) < _LEAST_LEFT * len(draft):
            raise Miss("it cut more than a quarter of the chapter")
        self.require_still_a_chapter(text)
        return Polished(text=text, edits=edits).to_bytes()
