"""The router: a pure function from what a book holds to the steps that are ready."""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass

from novelq.flow.ladder import Impasse, next_rung
from novelq.steps.arc_summary import SummariseArc
from novelq.steps.check import CheckChapter
from novelq.steps.commit import Commit
from novelq.steps.draft import Draft
from novelq.steps.facts import ReadFacts
from novelq.steps.foundation import Found
from novelq.steps.outline import OutlineArc
from novelq.steps.plan import PlanChapter
from novelq.steps.review import ReviewArc
from novelq.steps.step import Step
from novelq.steps.volume_plan import PlanVolume
from novelq.steps.volume_summary import SummariseVolume
from novelq.store.contents import Contents
from novelq.story.shape import GLOBAL, chapter_scope


@dataclass(frozen=True, kw_only=True)
class Situation:
    contents: Contents
    window: int
    until: int | None
    pending: int | None  # the chapter whose commit was begun
    in_flight: Set[tuple[str, str]]  # scopes and steps
    requeued_after: Mapping[str, int]
    is_stuck: Callable[[Step], bool]

    @property
    def last(self) -> int:
        return min(self.contents.chapters, self.until or self.contents.chapters)


def route(now: Situation) -> list[Step | Impasse]:
    """What is ready and not in flight, the most urgent first."""
    if now.pending:
        return [Commit(now.contents, chapter_scope(now.pending))]
    if not now.contents.has(GLOBAL, "foundation"):
        steps: list[Step | Impasse] = [Found(now.contents, GLOBAL)]
    else:
        steps = [*_chapters(now), *_planning(now), *_closing(now.contents)]
    return [step for step in steps if (step.scope, step.name) not in now.in_flight]


def _chapters(now: Situation) -> Iterator[Step | Impasse]:
    contents = now.contents
    window = now.window if contents.committed else 1  # chapter 1 sets the voice
    busy = {scope for scope, step in now.in_flight if step != "check"}
    steady = True  # whether the text and facts of every earlier chapter are there, and not about to change
    for chapter in range(contents.committed + 1, min(contents.committed + window, now.last) + 1):
        scope, version = chapter_scope(chapter), contents.version(chapter)
        if scope in busy or not contents.entry(chapter):
            steady = False
        elif not version or not version.read:
            steady = False
            step = ReadFacts if version else Draft if contents.has(scope, "plan") else PlanChapter
            yield step(contents, scope)
        elif contents.past(chapter) is not None:
            check = CheckChapter(contents, scope)
            if not (verdict := check.verdict):
                if steady:
                    yield check
            elif verdict.blocking:
                steady = False
                yield from next_rung(check, verdict, now.requeued_after.get(scope, 0))
            elif verdict.wrong_facts and not version.reread:
                steady = False
                yield ReadFacts(contents, scope, check.key)
            elif chapter == contents.committed + 1:
                yield Commit(contents, scope, check.ruling)


def _planning(now: Situation) -> Iterator[Step]:
    """One volume plan or outline at a time, since each starts where the last one ends."""
    contents = now.contents
    arc = next((arc for arc in contents.arcs if not contents.has(arc.scope, "outline")), None)
    span = arc or contents.volume_at(contents.arcs[-1].last + 1 if contents.arcs else 1)
    if not span or span.first > now.last:
        return
    if now.window > 1:
        near = span.first <= contents.committed + 2 * now.window
    else:
        near = span.first == contents.committed + 1 and all(map(now.is_stuck, _closing(contents)))
    if near:
        yield (OutlineArc if arc else PlanVolume)(contents, span.scope)


def _closing(contents: Contents) -> Iterator[Step]:
    for arc in contents.arcs:
        if arc.last <= contents.committed:
            yield from (
                step(contents, arc.scope)
                for step in (SummariseArc, ReviewArc)
                if not contents.has(arc.scope, step.name)
            )
    for volume in contents.volumes:
        due = volume.last <= contents.committed and not contents.has(volume.scope, "volume_summary")
        if due and all(contents.has(arc.scope, "arc_summary") for arc in contents.arcs_of(volume)):
            yield SummariseVolume(contents, volume.scope)
