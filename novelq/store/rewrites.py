"""What the log says of changes to committed chapters: those that are under way, and what follows from them."""

from novelq.store.records import Checkpoint
from novelq.story.shape import chapter_of


class Rewrites:
    """Every mapping is by chapter."""

    def __init__(self) -> None:
        self.open: dict[int, Checkpoint] = {}  # the review that ordered it
        self.abandoned: dict[int, Checkpoint] = {}
        self.changed: dict[int, int] = {}  # the seq of the last commit that changed its facts
        self.rechecks: dict[int, Checkpoint] = {}  # the earlier chapter's commit that calls for one
        self.flagged: dict[int, Checkpoint] = {}  # the recheck that found fault
        self.protected: dict[int, str] = {}  # why

    def add(self, checkpoint: Checkpoint) -> None:
        chapter = chapter_of(checkpoint.scope) or 0
        for ordered in checkpoint.orders or ():
            self.open.setdefault(ordered, checkpoint)
        if protection := checkpoint.protects:
            self.protected |= dict.fromkeys(range(protection.first, protection.last + 1), protection.why)
        if checkpoint.step == "commit":  # which has been checked against the past as it now stands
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
