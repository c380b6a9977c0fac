"""The checkpoint log, indexed."""

from collections import defaultdict

from novelq.errors import Damaged
from novelq.store.records import Checkpoint
from novelq.story.shape import chapter_of, chapter_scope
from novelq.story.values import digest


def extended(past: str, facts_digest: str) -> str:
    """The running hash of all facts so far, with one more chapter's."""
    return digest(past + facts_digest)


class History:
    def __init__(self) -> None:
        self.checkpoints: list[Checkpoint] = []
        self.by_key: dict[str, Checkpoint] = {}
        self.commits: list[Checkpoint] = []
        self.pasts = [""]  # pasts[n] covers the facts of chapters 1 to n
        self.length = 0
        self.furthest = 0  # the last chapter on which any step is done
        self._trails: defaultdict[str, list[Checkpoint]] = defaultdict(list)

    @property
    def seq(self) -> int:
        return len(self.checkpoints)

    def add(self, checkpoint: Checkpoint) -> None:
        if checkpoint.seq != self.seq + 1:
            raise Damaged(f"The checkpoint log goes from seq {self.seq} to {checkpoint.seq}. Restore it from a backup.")
        if checkpoint.step == "commit":
            if checkpoint.scope != chapter_scope(len(self.commits) + 1) or not checkpoint.facts:
                raise Damaged(f"The commit at seq {checkpoint.seq} of the checkpoint log is damaged or out of order.")
            self.commits.append(checkpoint)
            self.pasts.append(extended(self.pasts[-1], checkpoint.facts.digest))
            self.length += checkpoint.length or 0
        self.checkpoints.append(checkpoint)
        self.by_key[checkpoint.key] = checkpoint
        self._trails[checkpoint.scope].append(checkpoint)
        self.furthest = max(self.furthest, chapter_of(checkpoint.scope) or 0)

    def trail(self, scope: str) -> list[Checkpoint]:
        return self._trails.get(scope, [])

    def takes(self, scope: str, step: str) -> list[Checkpoint]:
        return [checkpoint for checkpoint in self.trail(scope) if checkpoint.step == step]

    def latest(self, scope: str, step: str) -> Checkpoint | None:
        for checkpoint in reversed(self.trail(scope)):
            if checkpoint.step == step:
                return checkpoint
        return None
