"""The checkpoint log, indexed."""

from collections import Counter, defaultdict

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
        self.writers: Counter[str] = Counter()
        self.furthest = 0  # the last chapter on which any step is done
        self.takes: Counter[str] = Counter()  # by label: how often a step was done
        self.retakes: Counter[str] = Counter()  # by label: how often it was ordered redone
        self.last_retake = 0
        self._trails: defaultdict[str, list[Checkpoint]] = defaultdict(list)

    @property
    def seq(self) -> int:
        return len(self.checkpoints)

    def add(self, checkpoint: Checkpoint) -> None:
        if checkpoint.seq != self.seq + 1:
            raise Damaged(f"The checkpoint log goes from seq {self.seq} to {checkpoint.seq}.")
        if checkpoint.step == "commit":
            if checkpoint.scope != chapter_scope(len(self.commits) + 1) or not checkpoint.facts:
                raise Damaged(f"The commit at seq {checkpoint.seq} of the checkpoint log is damaged or out of order.")
            self.commits.append(checkpoint)
            self.pasts.append(extended(self.pasts[-1], checkpoint.facts.digest))
            self.length += checkpoint.length or 0
            self.writers.update(checkpoint.writers or ())
        self.checkpoints.append(checkpoint)
        self.by_key[checkpoint.key] = checkpoint
        self.takes[f"{checkpoint.scope}/{checkpoint.step}"] += 1
        self.furthest = max(self.furthest, chapter_of(checkpoint.scope) or 0)
        if checkpoint.redo:
            self._retake(checkpoint, set(checkpoint.redo))
        else:
            self._trails[checkpoint.scope].append(checkpoint)

    def trail(self, scope: str) -> list[Checkpoint]:
        """The scope's checkpoints that still count, and its retakes."""
        return self._trails.get(scope, [])

    def latest(self, scope: str, step: str) -> Checkpoint | None:
        for checkpoint in reversed(self.trail(scope)):
            if checkpoint.step == step:
                return checkpoint
        return None

    def _retake(self, checkpoint: Checkpoint, labels: set[str]) -> None:
        self.retakes.update(labels)
        self.last_retake = checkpoint.seq
        for scope in {label.partition("/")[0] for label in labels}:
            standing = [earlier for earlier in self._trails[scope] if f"{scope}/{earlier.step}" not in labels]
            self._trails[scope] = [*standing, checkpoint]
