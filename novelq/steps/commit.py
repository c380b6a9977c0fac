"""A chapter's entry into the book. It needs no model; its basis is the check that it passed."""

from collections.abc import Sequence

from novelq.steps.recheck import to_recheck
from novelq.steps.step import Step
from novelq.store.records import PendingCommit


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
            title=self.entry.title,
            text=self.version.text,
            facts=self.version.facts,
            length=self.contents.language.length(self.version.text),
            target=words if words != contents.spec.words else None,
            recheck=to_recheck(contents, self.chapter, standing.facts, self.version.facts) if standing else None,
        )
