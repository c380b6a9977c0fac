"""A chapter's prose. With a basis, it is a fresh draft of one that revising could not mend."""

from collections.abc import Mapping, Sequence

from novelq.errors import Miss
from novelq.steps.chapter_step import LONGEST, ChapterStep
from novelq.steps.check import verdict_of
from novelq.steps.neighbours import voice
from novelq.story.joining import SCENE_BREAK, join, whole_paragraphs
from novelq.story.wrapping import bare_prose

_LEAST_LEFT = 20  # words that a draft is asked for, however far it has come


class Draft(ChapterStep):
    name = "draft"
    role = "writer"
    answer = None

    def inputs(self) -> Sequence[str]:
        return [self.digest_of(self.scope, "plan")]

    def material(self) -> Mapping[str, object]:
        return {
            **self.surroundings(self.plan.model_dump_json()),
            "plan": self.plan,
            "shares": sum(scene.share for scene in self.plan.scenes),
            "voice": voice(self.contents),
            "begun": self.begun,
            "findings": verdict_of(self.contents, self.basis).blocking if self.basis else [],
        }

    def order(self) -> Mapping[str, object]:
        language, words = self.contents.language, self.contents.spec.words
        return {"length": f"{max(words - language.length(self.begun), _LEAST_LEFT)} {language.unit}"}

    def longest(self) -> int:
        # Half as much again, since languages differ in tokens to a word.
        return int(self.contents.language.tokens(self.contents.spec.words) * LONGEST * 1.5) + 500

    def accept(self, reply: str) -> bytes:
        prose = self._with(reply)
        self.require_chapter(prose)
        return prose.encode()

    def salvage(self, reply: str) -> str | None:
        try:
            prose = self._with(whole_paragraphs(reply))
            self.require_chapter(prose, shortest=0)
        except Miss:
            return None
        has_room = self.contents.language.length(prose) + 2 * _LEAST_LEFT <= LONGEST * self.contents.spec.words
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
