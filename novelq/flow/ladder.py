"""What is done about a chapter that its check blocks: two revisions, one fresh draft, and then it is stuck."""

from collections.abc import Iterator
from dataclasses import dataclass

from novelq.steps.check import CheckChapter
from novelq.steps.draft import Draft
from novelq.steps.revise import Revise
from novelq.steps.step import Step
from novelq.steps.verdicts import verdict_of
from novelq.store.records import Checkpoint
from novelq.story.editing import Verdict
from novelq.story.shape import chapter_scope
from novelq.story.values import quoted

_RUNGS = (Revise, Revise, Draft)
_FREE = 2  # revisions of each draft for what code found, so that a banned word can't use up the ladder


@dataclass(frozen=True)
class Impasse:
    """A step that the router can take no further."""

    scope: str
    name: str
    reason: str
    since: str


def next_rung(check: CheckChapter, verdict: Verdict, requeued_after: int) -> Iterator[Step | Impasse]:
    contents, history = check.contents, check.contents.history
    order = history.rewrites.open.get(check.chapter)
    tries, free = _tries(check, max(requeued_after, order.seq if order else 0))
    if verdict.by_code and free:
        yield Revise(contents, check.scope, check.key)
        return
    if check.chapter > contents.committed + 1:
        # The past may still change, so only one revision is risked on it.
        if not tries:
            yield Revise(contents, check.scope, check.key)
        return
    before = history.trail(chapter_scope(check.chapter - 1))
    past_settled = next((line.seq for line in before if line.step == "commit"), 0)
    if tries and tries[0].seq < past_settled:
        del tries[0]  # that one is free
    if len(tries) < len(_RUNGS):
        yield _RUNGS[len(tries)](contents, check.scope, check.key)
    else:
        problem = verdict.blocking[0].problem.rstrip(".。")
        reason = f"the editor still blocks it after two revisions and a fresh draft: {quoted(problem)}"
        yield Impasse(check.scope, check.name, reason, history.by_key[check.key].at)


def _tries(check: CheckChapter, since: int) -> tuple[list[Checkpoint], int]:
    """The checks that have cost a rung, and how many free revisions are left."""
    history, tries, free = check.contents.history, [], _FREE
    for line in history.trail(check.scope):
        if line.seq > since and line.basis and line.step in ("revise", "draft"):
            basis = history.by_key[line.basis]
            if line.step == "revise" and free and verdict_of(check.contents, basis.key, check.chapter).by_code:
                free -= 1
            elif basis.step == "check":
                tries.append(basis)
            free = _FREE if line.step == "draft" else free
    return tries, free
