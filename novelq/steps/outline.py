"""An arc's chapters, in enough detail that they can be written side by side."""

from collections.abc import Mapping, Sequence

from novelq.errors import Miss
from novelq.steps.volume_plan import PlanningStep, ending_direction
from novelq.story.freshness import title_tics
from novelq.story.measures import letters
from novelq.story.plans import Outline
from novelq.story.slips import banned_pattern
from novelq.story.values import quoted
from novelq.story.wrapping import bare_title

_RECENT_HOOKS = 8


class OutlineArc(PlanningStep):
    name = "outline"
    answer = Outline

    def inputs(self) -> Sequence[str]:
        arc = self.span
        return [arc.title, arc.story, str(arc.first), str(arc.last)]

    def material(self) -> Mapping[str, object]:
        arc, contents = self.span, self.contents
        earlier = contents.outline_at(arc.first - 1)
        titles = {n: entry.title for n in range(1, arc.first) if (entry := contents.entry(n))}
        return {
            "arc": arc,
            "volume": contents.volume_at(arc.first),
            "following": contents.arc_at(arc.last + 1) or contents.volume_at(arc.last + 1),
            "ending": ending_direction(contents, arc.first),
            "tics": [f"{tic.advice} ({tic.evidence})" for tic in title_tics(titles, contents.language)],
            "is_last_volume": contents.volume_at(arc.first) == contents.volumes[-1],
            "recent": [entry for n in range(arc.first - _RECENT_HOOKS, arc.first) if (entry := contents.entry(n))],
            "fixed": earlier.fixed if earlier else [],
        }

    def order(self) -> Mapping[str, object]:
        return {"first chapter": self.span.first, "last chapter": self.span.last}

    def longest(self) -> int:
        return 4000 + 1500 * len(self.span.chapters)

    def accept(self, reply: str) -> bytes:
        arc, outline = self.span, self.read(reply, Outline)
        numbers = [entry.number for entry in outline.chapters]
        if numbers != list(arc.chapters):
            raise Miss(
                f"it listed chapters {', '.join(map(str, numbers[:30]))}, "
                f"not each of {arc.first} to {arc.last} once and in order"
            )
        if len({letters("".join(entry.events)) for entry in outline.chapters}) < len(numbers):
            raise Miss("it gave two chapters the same events")
        for word in self.contents.guidance.banned:
            if any(banned_pattern(word).search(entry.title) for entry in outline.chapters):
                raise Miss(f"a title has {quoted(word)}, which the author has banned")
        entries = [entry.model_copy(update={"title": bare_title(entry.title)}) for entry in outline.chapters]
        return outline.model_copy(update={"chapters": entries}).to_bytes()
