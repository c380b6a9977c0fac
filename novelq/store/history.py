"""The checkpoint log, indexed."""

from collections import Counter, defaultdict

from novelq.errors import Damaged
from novelq.store.records import Checkpoint
from novelq.store.rewrites import Rewrites
from novelq.story.shape import chapter_of
from novelq.story.values import digest


def extended(past: str, facts_digest: str) -> str:
    """The running hash of all facts so far, with one more chapter's."""
    return digest(past + facts_digest)


class History:
    def __init__(self) -> None:
        self.checkpoints: list[Checkpoint] = []
        self.by_key: dict[str, Checkpoint] = {}
        self.commits: list[Checkpoint] = []  # those that stand
        self.pasts = [""]  # pasts[n] covers the facts of chapters 1 to n
        self.length = 0
        self.writers: Counter[str] = Counter()
        self.furthest = 0  # the last chapter on which any step is done
        self.takes: Counter[str] = Counter()  # by label: how often a step was done
        self.retakes: Counter[str] = Counter()  # by label: how often it was ordered redone
        self.last_retake = 0
        self.rewrites = Rewrites()
        self.retargeted = (0, 0)  # how many commits name a target length, and their sum
        self._latest: dict[tuple[str, str], Checkpoint] = {}
        self._trails: defaultdict[str, list[Checkpoint]] = defaultdict(list)

    @property
    def seq(self) -> int:
        return len(self.checkpoints)

    def add(self, checkpoint: Checkpoint) -> None:
        if checkpoint.seq != self.seq + 1:
            raise Damaged(f"The checkpoint log goes from seq {self.seq} to {checkpoint.seq}.")
        if checkpoint.step == "commit":
            self._commit(checkpoint)
        self.rewrites.add(checkpoint)
        self.checkpoints.append(checkpoint)
        self.by_key[checkpoint.key] = checkpoint
        self.takes[f"{checkpoint.scope}/{checkpoint.step}"] += 1
        self.furthest = max(self.furthest, chapter_of(checkpoint.scope) or 0)
        if checkpoint.redo:
            self._retake(checkpoint, set(checkpoint.redo))
        else:
            self._trails[checkpoint.scope].append(checkpoint)
            self._latest[checkpoint.scope, checkpoint.step] = checkpoint

    def trail(self, scope: str) -> list[Checkpoint]:
        """The scope's checkpoints that still count, and its retakes."""
        return self._trails.get(scope, [])

    def latest(self, scope: str, step: str) -> Checkpoint | None:
        return self._latest.get((scope, step))

    def may_commit(self, chapter: int) -> bool:
        return chapter == len(self.commits) + 1 or chapter in self.rewrites.open

    def _commit(self, commit: Checkpoint) -> None:
        chapter = chapter_of(commit.scope) or 0
        if not commit.facts or not self.may_commit(chapter):
            raise Damaged(f"The commit at seq {commit.seq} of the checkpoint log is damaged or out of order.")
        for old in self.commits[chapter - 1 : chapter]:
            self._count(old, -1)
            if old.facts and old.facts.digest != commit.facts.digest:
                self.rewrites.changed[chapter] = commit.seq
        self._count(commit, 1)
        self.commits[chapter - 1 : chapter] = [commit]
        del self.pasts[chapter:]
        for later in self.commits[chapter - 1 :]:
            self.pasts.append(extended(self.pasts[-1], later.facts.digest if later.facts else ""))

    def _count(self, commit: Checkpoint, times: int) -> None:
        self.length += times * (commit.length or 0)
        self.writers += Counter(dict.fromkeys(commit.writers or (), times))
        if commit.target:
            self.retargeted = (self.retargeted[0] + times, self.retargeted[1] + times * commit.target)

    def _retake(self, checkpoint: Checkpoint, labels: set[str]) -> None:
        self.retakes.update(labels)
        self.last_retake = checkpoint.seq
        for scope, _, step in (label.partition("/") for label in labels):
            self._latest.pop((scope, step), None)
        for scope in {label.partition("/")[0] for label in labels}:
            standing = [earlier for earlier in self._trails[scope] if f"{scope}/{earlier.step}" not in labels]
            self._trails[scope] = [*standing, checkpoint]
