"""The foundation: what the book is, who is in it, and its volumes. Of an imported book, those that are to come."""

from collections.abc import Mapping, Sequence
from math import ceil

from novelq.errors import Miss
from novelq.steps.memory import Recall
from novelq.steps.neighbours import voice
from novelq.steps.packing import Memory
from novelq.steps.step import ModelStep
from novelq.steps.volume_plan import shortened
from novelq.story.editing import VolumeSummary
from novelq.story.plans import Foundation
from novelq.story.shape import GLOBAL, LARGEST_VOLUME, MOST_CHAPTERS, arrange

_USUAL_VOLUME = 60
_REGULARS = 12
_RECALLED = {"stage": 5, "chapters": 3, "summaries": 2, "threads": 2, "cast": 1}


class Found(ModelStep):
    name = "foundation"
    role = "architect"
    answer = Foundation

    def inputs(self) -> Sequence[str]:
        later = [self.digest_of(GLOBAL, step) for step in ("layout", "notes") if self.contents.has(GLOBAL, step)]
        return [self.contents.spec.premise, self.contents.spec.id, *later]

    def material(self) -> Mapping[str, object]:
        contents = self.contents
        summaries = (contents.find(volume.scope, "volume_summary", VolumeSummary) for volume in contents.volumes)
        earlier = [line for line in contents.history.checkpoints if line.step == self.name][-1:]
        return {
            "id": contents.spec.id,
            "most_chapters": MOST_CHAPTERS,
            "largest_volume": LARGEST_VOLUME,
            "chapters": contents.layout.chapters,
            "entries": shortened(contents.notes.within(range(1, contents.notes.last + 1))),
            "imported": contents.history.imported,
            "volumes": shortened([summary.summary for summary in summaries if summary]),
            "voice": voice(contents),
            "earlier": contents.artifacts.text(earlier[0]) if earlier and contents.guidance.directions else None,
        }

    def budget(self, of_draft: int) -> int:
        return 2 * of_draft

    def remember(self, room: int, of_draft: int) -> Memory:
        if not (imported := self.contents.history.imported):
            return Memory()
        people = (one for one in self.contents.ledgers(imported + 1).subjects.values() if one.is_person)
        regulars = sorted(people, key=lambda one: -one.appearances)[:_REGULARS]
        return Recall(self.contents, imported + 1, ["; ".join(one.name for one in regulars)]).packed(_RECALLED, room)

    def order(self) -> Mapping[str, object]:
        contents, notes = self.contents, self.contents.notes
        if not (total := contents.layout.chapters):
            return {"outlined chapters": notes.last} if notes.last else {}
        chapters = total - contents.history.imported
        return {"chapters": chapters, "volumes": len(notes.volumes) or ceil(chapters / _USUAL_VOLUME)}

    def longest(self) -> int:
        return 10_000 + 250 * ceil((self.contents.layout.chapters or 1500) / _USUAL_VOLUME)

    def accept(self, reply: str) -> bytes:
        contents, layout, foundation = self.contents, self.contents.layout, self.read(reply, Foundation)
        written = sum(volume.chapters for volume in layout.volumes[: layout.imported])
        total = layout.chapters or max(written + sum(one.chapters for one in foundation.volumes), contents.notes.last)
        if total > MOST_CHAPTERS:
            raise Miss(f"it planned {total} chapters, and a book has at most {MOST_CHAPTERS}")
        volumes = arrange(foundation.volumes, contents.notes.volumes, range(written + 1, total + 1), layout.imported)
        return foundation.model_copy(update={"volumes": volumes, "title": layout.title or foundation.title}).to_bytes()
