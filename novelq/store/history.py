"""The checkpoint log, indexed."""

from collections import Counter, defaultdict

from novelq.errors import Damaged
from novelq.store.records import Checkpoint
from novelq.store.rewrites import Rewrites
from novelq.story.shape import chapter_of, chapter_scope
from novelq.story.values import digest


def extended(past: str, facts_digest: str) -> str:
    """The running hash of all facts so far, with one more chapter's."""
    return digest(past + facts_digest)


TEXT_STEPS = ("draft", "polish", "revise", "own", "commit")
_SHAPING = ("foundation", "layout", "notes", "rewind")
_LASTING = ("rules", "note", "steer", "steered")  # which the undoing of a rewind leaves alone


class History:
    """A rewind or a retake takes nothing out of the log. It changes which lines count."""

    def __init__(self) -> None:
        self.checkpoints: list[Checkpoint] = []
        self.by_key: dict[str, Checkpoint] = {}
        self.takes: Counter[str] = Counter()  # by label: how often a step was done
        self.retakes: Counter[str] = Counter()  # by label: how often it was ordered redone
        self.texts: defaultdict[int, list[Checkpoint]] = defaultdict(list)  # every version of each chapter
        self.reshaped = 0  # the last seq at which a plan that stood was changed
        self.rewind: Checkpoint | None = None  # the last, or the undoing of it
        self.files_behind = False  # whether chapters/ has yet to follow it
        self._begin()

    def _begin(self) -> None:
        self.commits: list[Checkpoint] = []  # those that stand
        self.pasts = [""]  # pasts[n] covers the facts of chapters 1 to n
        self.length = 0
        self.writers: Counter[str] = Counter()
        self.furthest = 0  # the last chapter on which any call is done
        self.imported = 0
        self.rewrites = Rewrites()
        self.retargeted = (0, 0)  # how many commits name a target length, and their sum
        self.void: dict[int, int] = {}  # by chapter: the seq up to which its outline entries don't count
        self.notes: list[Checkpoint] = []  # the author's, that have yet to be acted on
        self._latest: dict[tuple[str, str], Checkpoint] = {}
        self._trails: defaultdict[str, list[Checkpoint]] = defaultdict(list)

    @property
    def seq(self) -> int:
        return len(self.checkpoints)

    def add(self, checkpoint: Checkpoint) -> None:
        if checkpoint.seq != self.seq + 1:
            raise Damaged(f"The checkpoint log goes from seq {self.seq} to {checkpoint.seq}.")
        replaces_plan = checkpoint.step == "outline" and self.latest(checkpoint.scope, "outline")
        if checkpoint.redo or checkpoint.void or replaces_plan or checkpoint.step in _SHAPING:
            self.reshaped = checkpoint.seq
        if checkpoint.as_of is None:
            self._apply(checkpoint)
        self.checkpoints.append(checkpoint)
        self.by_key[checkpoint.key] = checkpoint
        self.takes[f"{checkpoint.scope}/{checkpoint.step}"] += 1
        if checkpoint.redo:
            self.retakes.update(set(checkpoint.redo))
        if checkpoint.step in TEXT_STEPS:
            self.texts[chapter_of(checkpoint.scope) or 0].append(checkpoint)
        elif checkpoint.step in ("rewind", "rewound"):
            self.files_behind = checkpoint.step == "rewind"
            self.rewind = checkpoint if self.files_behind else self.rewind
        if checkpoint.as_of is not None:
            self._replay()

    def _replay(self) -> None:
        """Go through the log again, without the stretches that have been undone."""
        self._begin()
        lines: list[Checkpoint] = []
        counts_from, shared = self.seq, 0
        for line in reversed(self.checkpoints):
            if line.seq <= counts_from and line.as_of is not None:
                counts_from, shared = line.as_of, line.rewind_to or 0
            elif line.seq <= counts_from or line.step in _LASTING:
                lines.append(line)
            elif line.protects and line.protects.first <= shared:
                protects = line.protects.model_copy(update={"last": min(line.protects.last, shared)})
                lines.append(line.model_copy(update={"protects": protects}))
        for line in reversed(lines):
            self._apply(line)

    def _apply(self, checkpoint: Checkpoint) -> None:
        if checkpoint.step == "commit":
            self._commit(checkpoint)
        elif checkpoint.step == "note":
            self.notes.append(checkpoint)
        elif checkpoint.step == "steered":
            self.notes = [note for note in self.notes if note.key != checkpoint.basis]
        self.rewrites.add(checkpoint, len(self.commits))
        self.imported = checkpoint.imports or self.imported
        if checkpoint.step != "own":
            self.furthest = max(self.furthest, chapter_of(checkpoint.scope) or 0)
        if checkpoint.rewind_to is not None:
            self._rewind(checkpoint.rewind_to)
        for chapter in checkpoint.void or ():
            self.void[chapter] = checkpoint.seq
            self._forget(chapter)
        if checkpoint.redo:
            self._retake(checkpoint, set(checkpoint.redo))
        if checkpoint.step != "retake":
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

    def _rewind(self, last: int) -> None:
        for commit in self.commits[last:]:
            self._count(commit, -1)
        for chapter in range(last + 1, max(self.furthest, self.imported) + 2):
            self._forget(chapter)
        del self.commits[last:], self.pasts[last + 1 :]
        self.furthest, self.imported = last, min(self.imported, last)
        self.rewrites.forget_after(last)

    def _forget(self, chapter: int) -> None:
        for line in self._trails.pop(chapter_scope(chapter), ()):
            self._latest.pop((line.scope, line.step), None)

    def _count(self, commit: Checkpoint, times: int) -> None:
        self.length += times * (commit.length or 0)
        for writer in commit.writers or ():
            self.writers[writer] += times
            if not self.writers[writer]:
                del self.writers[writer]
        if commit.target:
            self.retargeted = (self.retargeted[0] + times, self.retargeted[1] + times * commit.target)

    def _retake(self, checkpoint: Checkpoint, labels: set[str]) -> None:
        for scope, _, step in (label.partition("/") for label in labels):
            self._latest.pop((scope, step), None)
        for scope in {label.partition("/")[0] for label in labels}:
            standing = [earlier for earlier in self._trails[scope] if f"{scope}/{earlier.step}" not in labels]
            self._trails[scope] = [*standing, checkpoint]
