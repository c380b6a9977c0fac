"""Checking a committed chapter again, since an earlier one has been rewritten. It only flags."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from novelq.steps.check import CheckChapter
from novelq.store.contents import Contents
from novelq.store.version import Version
from novelq.story.changes import Change, changes
from novelq.story.doubts import likeliest_sentence
from novelq.story.editing import Finding, Verdict
from novelq.story.facts import Facts
from novelq.story.names import key_of
from novelq.story.subjects import by_turns

MOST_RECHECKS = 4  # besides the next chapter
_CHANGES = 20


def to_recheck(contents: Contents, chapter: int, old: Facts, new: Facts) -> list[int]:
    """The next chapter, and by turns the nearest that name each thing that has changed."""
    later, ledgers = range(chapter + 2, contents.committed + 1), contents.ledgers(contents.committed + 1)

    def naming(change: Change) -> list[int]:
        if change.is_thread:
            strand = ledgers.threads.get(key_of(change.name)) or ledgers.closed.get(key_of(change.name))
            return [number for number in strand.chapters if number in later] if strand else []
        subject = ledgers.find(change.name)
        names = {
            change.name,
            *((subject.name, *subject.aliases, *ledgers.names.parts_of(subject.name, subject.key)) if subject else ()),
        }
        return sorted({place.chapter for place in contents.search.naming(sorted(names), later)})

    changed = {change.name: change for change in reversed(changes(old, new))}
    found = list(dict.fromkeys(by_turns(map(naming, reversed(changed.values())))))[:MOST_RECHECKS]
    return [chapter + 1] * (chapter < contents.committed) + sorted(found)


class Recheck(CheckChapter):
    name = "recheck"

    @property
    def version(self) -> Version:
        committed = self.contents.version(self.chapter)
        assert committed, "only a committed chapter is checked again"
        return committed

    def inputs(self) -> Sequence[str]:
        called_for = self.contents.history.rewrites.rechecks.get(self.chapter)
        return [called_for.key if called_for else "", self.version.text_digest]

    def foregone(self) -> None:
        return None

    @cached_property
    def _lost(self) -> list[tuple[int, Change]]:
        """What earlier chapters said when this one was committed, and don't now."""
        contents, since = self.contents, self.version.written.seq
        return [
            (number, change)
            for number, seq in contents.history.rewrites.changed.items()
            if number < self.chapter and seq > since
            if (old := contents.committed_at(number, since)) and (new := contents.version(number))
            for change in changes(old.facts, new.facts)
            if change.was
        ]

    def material(self) -> Mapping[str, object]:
        lost = [f"Chapter {number}, {change.name}: {change.was}" for number, change in self._lost[:_CHANGES]]
        return {**super().material(), "lost": lost}

    def triage(self, reading: str, findings: Sequence[Finding]) -> Verdict:
        """All else was judged when the chapter was committed."""
        broken = [finding for finding in findings if finding.kind in ("contradiction", "seam")]
        return super().triage(reading, [*self._orphans(), *broken])

    def marks(self, content: bytes) -> Mapping[str, object]:
        return {"flags": len(Verdict.model_validate_json(content).blocking) or None}

    def _orphans(self) -> Iterator[Finding]:
        past = self.contents.ledgers(self.chapter)
        gone = {key_of(change.name): number for number, change in self._lost if change.is_thread and change.is_gone}
        for thread in self.version.facts.threads:
            key = key_of(thread.name)
            if thread.move != "opened" and key in gone and key not in past.threads:
                yield Finding(
                    kind="contradiction",
                    quote=likeliest_sentence(self.version.text, f"{thread.name} {thread.note}"),
                    problem=f"It goes on with “{thread.name}”, which chapter {gone[key]} no longer plants.",
                    fix=f"Plant it again in chapter {gone[key]}, or let it arise here.",
                )
