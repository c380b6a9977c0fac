"""The editor's check of a chapter's exact text against everything before it."""

from collections.abc import Mapping, Sequence

from novelq.steps.chapter_step import ChapterStep
from novelq.store.contents import Contents
from novelq.story.editing import Check, Finding, Verdict
from novelq.story.measures import quotes
from novelq.story.replies import read_value
from novelq.story.shape import GLOBAL
from novelq.story.values import digest


def verdict_of(contents: Contents, key: str) -> Verdict:
    return contents.artifacts.value(contents.history.by_key[key], Verdict)


class CheckChapter(ChapterStep):
    name = "check"
    role = "editor"
    answer = Check

    def inputs(self) -> Sequence[str]:
        return [
            self.version.text_digest,
            self.version.facts_digest,
            self.contents.past(self.chapter) or "",
            self._seam(),
            self.digest_of(GLOBAL, "foundation"),
            self.digest_of(self.scope, "plan"),
        ]

    def take(self) -> int:
        """The same question has the same answer, so a check is taken again only on order."""
        return self.contents.history.retakes[self.label]

    @property
    def overruling_key(self) -> str:
        return digest(f"accept {self.key}")[-32:]

    @property
    def ruling(self) -> str | None:
        """The key of the last word on this check: the author's, or else the editor's."""
        return next((key for key in (self.overruling_key, self.key) if key in self.contents.history.by_key), None)

    @property
    def verdict(self) -> Verdict | None:
        return verdict_of(self.contents, self.ruling) if self.ruling else None

    def material(self) -> Mapping[str, object]:
        version = self.version
        return {
            **self.surroundings(version.text),
            "plan": self.plan,
            "seam": self._seam(),
            "text": version.text,
            "facts": version.facts,
        }

    def accept(self, reply: str) -> bytes:
        check = read_value(reply, Check)
        blocking = [finding for finding in check.findings if self._blocks(finding)]
        wrong_facts = [finding for finding in check.findings if finding.kind == "wrong_facts"]
        notes = [finding for finding in check.findings if finding not in blocking + wrong_facts]
        return Verdict(reading=check.reading, blocking=blocking, wrong_facts=wrong_facts, notes=notes).to_bytes()

    def _blocks(self, finding: Finding) -> bool:
        if finding.kind in ("contradiction", "seam"):
            return quotes(self.version.text, finding.quote)
        return finding.kind in ("missing_beat", "broken_rule")

    def _seam(self) -> str:
        before = self.contents.version(self.chapter - 1)
        return before.seam if before else ""
