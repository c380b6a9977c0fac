"""What the log says of changes to committed chapters: those that are under way, and what follows from them."""

from novelq.store.records import Checkpoint, Protection
from novelq.story.shape import chapter_of


class Rewrites:
    """Every mapping is by chapter."""

    def __init__(self) -> None:
        self.open: dict[int, Checkpoint] = {}  # the review or the order that calls for it, or the author's text
        self.abandoned: dict[int, Checkpoint] = {}
        self.changed: dict[int, int] = {}  # the seq of the last commit that changed its facts
        self.rechecks: dict[int, Checkpoint] = {}  # the earlier chapter's commit that calls for one
        self.flagged: dict[int, Checkpoint] = {}  # the recheck that found fault
        self.protected: dict[int, str] = {}  # why
        self.locked: dict[int, str] = {}  # why
        self.approved: dict[int, int] = {}  # the seq
        self.published = 0  # the last chapter
        self.edits: list[Checkpoint] = []  # the author's texts of committed chapters

    @property
    def is_syncing(self) -> bool:
        return any(line.step == "own" for line in self.open.values())

    def forget_after(self, last: int) -> None:
        for table in (table for table in vars(self).values() if isinstance(table, dict)):
            for chapter in [chapter for chapter in table if chapter > last]:
                del table[chapter]
        self.published = min(self.published, last)

    def _protect(self, protection: Protection, seq: int) -> None:
        chapters = range(protection.first, protection.last + 1)
        if protection.why == "unlocked":
            self.locked = {chapter: why for chapter, why in self.locked.items() if chapter not in chapters}
            return
        if protection.why != "locked":
            self.protected |= dict.fromkeys(chapters, protection.why)
        if protection.why in ("locked", "published"):
            self.locked |= dict.fromkeys(chapters, protection.why)
        if protection.why == "approved":
            self.approved |= dict.fromkeys(chapters, seq)
        self.published = protection.last if protection.why == "published" else self.published

    def add(self, checkpoint: Checkpoint, committed: int) -> None:
        chapter = chapter_of(checkpoint.scope) or 0
        for ordered in checkpoint.orders or ():
            self.open.setdefault(ordered, checkpoint)
        if checkpoint.protects:
            self._protect(checkpoint.protects, checkpoint.seq)
        if checkpoint.step == "own":
            self.protected[chapter] = "edited" if chapter <= committed else "imported"
            if chapter <= committed:
                self.open[chapter] = checkpoint
                self.edits.append(checkpoint)
        elif (
            checkpoint.step == "commit"
        ):  # which has been checked against the past as it now stands, or is the author's
            if chapter in self.open and self.open[chapter].step != "own":
                self.approved.pop(chapter, None)
            for table in (self.open, self.abandoned, self.rechecks, self.flagged):
                table.pop(chapter, None)
            self.rechecks |= dict.fromkeys(checkpoint.recheck or (), checkpoint)
        elif checkpoint.step == "abandon":
            self.open.pop(chapter, None)
            self.abandoned[chapter] = checkpoint
        elif checkpoint.step == "recheck":
            self.rechecks.pop(chapter, None)
            self.flagged.pop(chapter, None)
            self.flagged |= {chapter: checkpoint} if checkpoint.flags else {}
