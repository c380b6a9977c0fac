"""A chapter's entry into the book. It needs no model; its basis is the check that it passed, or the author's text."""

from collections.abc import Sequence

from novelq.steps.recheck import to_recheck
from novelq.steps.step import Step
from novelq.store.records import PendingCommit
from novelq.story.slips import banned_pattern


class Commit(Step):
    name = "commit"

    def inputs(self) -> Sequence[str]:
        return [self.version.text_digest, self.version.facts_digest]

    def payload(self) -> PendingCommit:
        assert self.basis, "nothing is committed without a check, unless it is the author's"
        contents, version = self.contents, self.version
        standing, length = contents.standing(self.chapter), contents.language.length(version.text)
        target = length if version.is_authors else contents.words(self.chapter)
        matters = standing and (standing.facts, standing.seam) != (version.facts, version.seam)
        return PendingCommit(
            stage="started",
            chapter=self.chapter,
            key=self.key,
            check=self.basis,
            expected=None,
            writers=sorted(version.writers),
            title=self._title(),
            text=version.text,
            facts=version.facts,
            length=length,
            target=target if target != contents.spec.words else None,
            recheck=to_recheck(contents, self.chapter, standing.facts, version.facts) if standing and matters else None,
            authored=version.is_authors,
        )

    def _title(self) -> str:
        """A title that was outlined before one of its words was banned is left for the author to give."""
        if self.version.is_authors:
            return self.version.title or ""
        title = self.contents.title_of(self.chapter)
        return "" if any(banned_pattern(word).search(title) for word in self.contents.guidance.banned) else title
