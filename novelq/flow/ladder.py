"""What is done about a chapter that its check blocks: two revisions, one fresh draft, and then it is stuck."""

from collections.abc import Iterator
from dataclasses import dataclass

from novelq.steps.check import CheckChapter
from novelq.steps.draft import Draft
from novelq.steps.revise import Revise
from novelq.steps.step import Step
from novelq.story.editing import Verdict
from novelq.story.values import quoted

_RUNGS = (Revise, Revise, Draft)


@dataclass(frozen=True)
class Impasse:
    """A step that the router can take no further."""

    scope: str
    name: str
    reason: str
    since: str


def next_rung(check: CheckChapter, verdict: Verdict, requeued_after: int) -> Iterator[Step | Impasse]:
    contents, history = check.contents, check.contents.history
    tries = [
        (checkpoint, history.by_key[checkpoint.basis])
        for checkpoint in history.trail(check.scope)
        if checkpoint.basis and checkpoint.step in ("revise", "draft") and checkpoint.seq > requeued_after
    ]
    if check.chapter > contents.committed + 1:
        # The past may still change, so only one revision is risked on it.
        if not tries:
            yield Revise(contents, check.scope, check.key)
        return
    past_settled = history.commits[-1].seq if history.commits else 0
    if tries and tries[0][1].seq < past_settled:
        del tries[0]  # that one is free
    if len(tries) < len(_RUNGS):
        yield _RUNGS[len(tries)](contents, check.scope, check.key)
    else:
        problem = verdict.blocking[0].problem.rstrip(".。")
        reason = f"the editor still blocks it after two revisions and a fresh draft: {quoted(problem)}"
        yield Impasse(check.scope, check.name, reason, history.by_key[check.key].at)
