"""A finished arc in brief, and where it leaves each character."""

from novelq.steps.packing import Memory, Note, pack
from novelq.steps.review import ArcStep
from novelq.story.editing import ArcSummary


class SummariseArc(ArcStep):
    name = "arc_summary"
    answer = ArcSummary

    def remember(self, room: int, of_draft: int) -> Memory:
        notes = []
        for chapter, version in reversed(list(self.contents.versions_read(self.span.chapters))):
            facts, heading = version.facts, self.heading(chapter)
            lines = [f"{fate.name} is {fate.fate}" for fate in facts.fates]
            lines += [f"{thread.name} ({thread.move}): {thread.note}" for thread in facts.threads]
            lines += [f"{state.subject}, {state.aspect}: {state.value}" for state in facts.states]
            notes.append(Note(f"{heading}. {facts.summary}", True, (chapter,), heading))
            notes += [Note(line, False, (chapter,), heading) for line in lines]
        return pack({"chapters": sorted(notes, key=lambda note: not note.must)}, {"chapters": 1}, room)

    def accept(self, reply: str) -> bytes:
        return self.read(reply, ArcSummary).to_bytes()
