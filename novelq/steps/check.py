"""The editor's check of a chapter's exact text against everything before it."""

from collections.abc import Mapping, Sequence

from novelq.steps.backdrop import Extent
from novelq.steps.chapter_step import TextStep
from novelq.steps.inspection import Inspection, inspect
from novelq.steps.verdicts import verdict_of
from novelq.story.editing import Check, Finding, Verdict
from novelq.story.measures import quotes
from novelq.story.replies import read_value
from novelq.story.shape import GLOBAL
from novelq.story.values import digest


class CheckChapter(TextStep):
    name = "check"
    role = "editor"
    answer = Check
    shares = (
        *(("stage", 40), ("passages", 24), ("chapters", 14), ("secrets", 7), ("summaries", 4), ("threads", 4)),
        *(("timeline", 4), ("tics", 3)),
    )
    weight = 0.82
    extent = Extent(summaries=0.025, leads=0.12, sought=0.185, rest=0.1, chapters=3)

    def inputs(self) -> Sequence[str]:
        return [
            self.version.text_digest,
            self.version.facts_digest,
            self.contents.past(self.chapter) or "",
            self._seam(),
            self.digest_of(GLOBAL, "foundation"),
            self.digest_of(self.scope, "plan") if self.contents.has(self.scope, "plan") else "",
            *self.contents.guidance.binding,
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
        return verdict_of(self.contents, self.ruling, self.chapter) if self.ruling else None

    @property
    def inspection(self) -> Inspection:
        return self.contents.remembered(self.key, lambda: inspect(self.contents, self.chapter, self.version))

    def foregone(self) -> bytes | None:
        if not (faults := self.inspection.faults):
            return None
        return Verdict(reading="Code found these.", blocking=faults, wrong_facts=[], notes=[], by_code=True).to_bytes()

    def material(self) -> Mapping[str, object]:
        return {
            **self.surroundings(),
            "plan": self.plan,
            "seam": self._seam(),
            "text": self.version.text,
            "facts": self.version.facts.model_dump_json(),
            "doubts": self.inspection.doubts,
        }

    def order(self) -> Mapping[str, object]:
        return {"doubts": " ".join(self.inspection.doubts)} if self.inspection.doubts else {}

    def accept(self, reply: str) -> bytes:
        """A doubt stands unless the editor has cleared it."""
        check = read_value(reply, Check)
        cleared = " ".join(ruling.doubt for ruling in check.rulings if not ruling.fault).lower()
        upheld = [doubt for label, doubt in self.inspection.doubts.items() if label not in cleared]
        return self.triage(check.reading, [*upheld, *check.findings]).to_bytes()

    def triage(self, reading: str, findings: Sequence[Finding]) -> Verdict:
        blocking = [finding for finding in findings if self._blocks(finding)]
        wrong_facts = [finding for finding in findings if finding.kind == "wrong_facts"]
        notes = [finding for finding in findings if finding not in blocking + wrong_facts]
        return Verdict(reading=reading, blocking=blocking, wrong_facts=wrong_facts, notes=notes)

    def _blocks(self, finding: Finding) -> bool:
        if finding.kind in ("contradiction", "seam"):
            return quotes(self.version.text, finding.quote)
        return finding.kind in ("missing_beat", "broken_rule")

    def _seam(self) -> str:
        before = self.contents.version(self.chapter - 1)
        return before.seam if before else ""
