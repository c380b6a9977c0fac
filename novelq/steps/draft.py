"""A chapter's prose. With a basis, it is a fresh draft of one that a check or a review has sent back."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from novelq.errors import Miss
from novelq.steps import habits
from novelq.steps.backdrop import Extent
from novelq.steps.chapter_step import LONGEST, SHORTEST, ChapterStep
from novelq.steps.neighbours import voice
from novelq.steps.step import said
from novelq.story.joining import SCENE_BREAK, join, whole_paragraphs
from novelq.story.wrapping import bare_prose

_LEAST_LEFT = 20  # words that a draft is asked for, however far it has come


class Draft(ChapterStep):
    name = "draft"
    role = "writer"
    answer = None
    shares = (
        *(("stage", 30), ("passages", 19), ("chapters", 17), ("summaries", 9), ("secrets", 8), ("threads", 6)),
        *(("tics", 5), ("edits", 6), ("notes", 4), ("timeline", 3)),
    )
    extent = Extent(summaries=0.1, leads=0.12, sought=0.22, rest=0.14, chapters=5)

    def inputs(self) -> Sequence[str]:
        words = self.words
        return [self.digest_of(self.scope, "plan"), *[str(words)] * (words != self.contents.spec.words)]

    def focus(self) -> Sequence[str]:
        return [f"{said(self.entry)} ; {said(self.plan)}"]

    def material(self) -> Mapping[str, object]:
        standing = self.contents.standing(self.chapter) if self.basis else None
        return {
            **self.surroundings(),
            "plan": self.plan,
            "asked": self.asked(),
            "shares": sum(scene.share for scene in self.plan.scenes),
            "voice": voice(self.contents),
            "begun": self.begun,
            "findings": self.objections.blocking,
            "standing_facts": standing and standing.facts,
        }

    def asked(self) -> int:
        return self._asked

    @cached_property
    def _asked(self) -> int:
        return habits.length_to_ask(self.contents, self.chapter)

    def order(self) -> Mapping[str, object]:
        language = self.contents.language
        return {"length": f"{max(self.asked() - language.length(self.begun), _LEAST_LEFT)} {language.unit}"}

    def longest(self) -> int:
        # Half as much again, since languages differ in tokens to a word.
        return int(self.contents.language.tokens(self.words) * LONGEST * 1.5) + 500

    def accept(self, reply: str) -> bytes:
        prose = self._with(reply)
        self.require_chapter(prose, SHORTEST, LONGEST)
        return prose.encode()

    def salvage(self, reply: str) -> str | None:
        try:
            prose = self._with(whole_paragraphs(reply))
            self.require_chapter(prose, 0, LONGEST)
        except Miss:
            return None
        has_room = self.contents.language.length(prose) + 2 * _LEAST_LEFT <= LONGEST * self.words
        return prose if has_room else None

    def _with(self, reply: str) -> str:
        """The chapter so far, with what the reply adds to it."""
        more = bare_prose(reply, self.entry.title)
        if not (self.begun and more):
            return more
        self.require_language(more)
        # A break that opens a reply is wrapping, unless the reply opens in mid-chapter.
        if reply.partition(more.partition("\n")[0])[0].rstrip().endswith(SCENE_BREAK):
            more = f"{SCENE_BREAK}\n\n{more}"
        prose = join(self.begun, more)
        if prose == self.begun:
            raise Miss("it added nothing to the part already written")
        return prose
