"""A chapter's entry into the book. It needs no model; its basis is the check that it passed."""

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
        assert self.basis, "nothing is committed without a check"
        contents = self.contents
        standing = contents.standing(self.chapter)
        words = contents.guidance.words
        return PendingCommit(
            stage="started",
            chapter=self.chapter,
            key=self.key,
            check=self.basis,
            expected=None,
            writers=sorted(self.version.writers),
            title=self._title(),
            text=self.version.text,
            facts=self.version.facts,
            length=self.contents.language.length(self.version.text),
            target=words if words != contents.spec.words else None,
            recheck=to_recheck(contents, self.chapter, standing.facts, self.version.facts) if standing else None,
        )

    def _title(self) -> str:
        """A title that was outlined before one of its words was banned is left for the author to give."""
        title = self.entry.title
        return "" if any(banned_pattern(word).search(title) for word in self.contents.guidance.banned) else title
