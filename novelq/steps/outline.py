"""An arc's chapters, in enough detail that they can be written side by side."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from novelq.errors import Miss
from novelq.steps.neighbours import Neighbours
from novelq.steps.volume_plan import PlanningStep, ending_direction
from novelq.store.contents import Contents
from novelq.story.freshness import title_tics
from novelq.story.measures import letters
from novelq.story.plans import Entry, Outline
from novelq.story.shape import Span
from novelq.story.slips import banned_pattern
from novelq.story.values import quoted
from novelq.story.wrapping import bare_title

_RECENT_HOOKS = 8
_TITLES = 300  # looked through for one that is used again


class OutlineArc(PlanningStep):
    name = "outline"
    answer = Outline

    @cached_property
    def wanted(self) -> list[int]:
        """All of the arc's chapters, or those that a change of plan has left without an entry."""
        return unoutlined(self.contents, self.span)

    def inputs(self) -> Sequence[str]:
        arc, void = self.span, self.contents.history.void
        return [
            arc.title,
            arc.story,
            str(arc.first),
            str(arc.last),
            *(f"{n} {void[n]}" for n in arc.chapters if n in void),
        ]

    @property
    def first_chapter(self) -> int:
        return min(self.wanted, default=self.span.first)

    def material(self) -> Mapping[str, object]:
        arc, contents, first = self.span, self.contents, self.first_chapter
        earlier, before = contents.outline_at(arc.first - 1), contents.outline_at(arc.first)
        titles = {n: contents.title_of(n) for n in range(max(1, first - _TITLES), first)}
        return {
            "arc": arc,
            "wanted": self.wanted,
            "before": before and before.model_dump_json(),
            "entries": contents.notes.within(arc.chapters),
            "volume": contents.volume_at(arc.first),
            "following": contents.arc_at(arc.last + 1) or contents.volume_at(arc.last + 1),
            "ending": ending_direction(contents, arc.first),
            "tics": [f"{tic.advice} ({tic.evidence})" for tic in title_tics(titles, contents.language)],
            "is_last_volume": contents.volume_at(arc.first) == contents.volumes[-1],
            "recent": [entry for n in range(first - _RECENT_HOOKS, first) if (entry := contents.outlined(n))],
            "last_page": Neighbours.of(contents, first).ending if first - 1 <= contents.history.imported else None,
            "fixed": earlier.fixed if earlier else [],
        }

    def order(self) -> Mapping[str, object]:
        first, last = self.wanted[0], self.wanted[-1]
        some = {"only chapters": " ".join(map(str, self.wanted))} if last - first >= len(self.wanted) else {}
        return {"first chapter": first, "last chapter": last, **some}

    def longest(self) -> int:
        return 4000 + 1500 * len(self.wanted)

    def accept(self, reply: str) -> bytes:
        outline, before = self.read(reply, Outline), self.contents.outline_at(self.span.first)
        kept = [entry for n in self.span.chapters if (entry := self.contents.outlined(n))]
        new = [self._titled(entry) for entry in outline.chapters if entry.number not in [old.number for old in kept]]
        if [entry.number for entry in new] != self.wanted:
            raise Miss(
                f"it listed chapters {', '.join(str(entry.number) for entry in outline.chapters[:30])}, "
                f"not each of {', '.join(map(str, self.wanted))} once and in order"
            )
        if len({letters("".join(entry.events)) for entry in new}) < len(new):
            raise Miss("it gave two chapters the same events")
        merged: dict[str, object] = {"chapters": sorted(kept + new, key=lambda entry: entry.number)}
        if before and kept:  # chapters have been written on these
            merged |= {"secrets": before.secrets + outline.secrets, "due": before.due + outline.due}
        return outline.model_copy(update=merged).to_bytes()

    def _titled(self, entry: Entry) -> Entry:
        written = self.contents.notes.written(entry.number)
        if written and any(map(str.isalnum, written.title)):
            return entry.model_copy(update={"title": written.title})
        for word in self.contents.guidance.banned:
            if banned_pattern(word).search(entry.title):
                raise Miss(f"a title has {quoted(word)}, which the author has banned")
        return entry.model_copy(update={"title": bare_title(entry.title)})


def unoutlined(contents: Contents, arc: Span) -> list[int]:
    return [chapter for chapter in arc.chapters if chapter > contents.committed and not contents.entry(chapter)]
