"""The router: a pure function from what a book holds to the steps that are ready."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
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
from novelq.steps.polish import Polish
from novelq.steps.recheck import Recheck
from novelq.steps.review import ReviewArc
from novelq.steps.revise import Revise
from novelq.steps.step import Step
from novelq.steps.verdicts import order_of
from novelq.steps.volume_plan import PlanVolume
from novelq.steps.volume_summary import SummariseVolume
from novelq.store.contents import Contents
from novelq.story.shape import GLOBAL, Span, chapter_scope


@dataclass(frozen=True, kw_only=True)
class Situation:
    contents: Contents
    window: int
    until: int | None
    polish: bool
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
        steps = [*_chapters(now), *_planning(now), *_rewrites(now), *_closing(now.contents)]
    return [step for step in steps if (step.scope, step.name) not in now.in_flight]


def _chapters(now: Situation) -> Iterator[Step | Impasse]:
    committed = now.contents.committed
    window = now.window if committed else 1  # chapter 1 sets the voice
    return _advance(now, range(committed + 1, min(committed + window, now.last) + 1))


def _rewrites(now: Situation) -> Iterator[Step | Impasse]:
    contents, rewrites = now.contents, now.contents.history.rewrites
    yield from _advance(now, sorted(rewrites.open)[: now.window])
    # A recheck waits for any rewrite that would call for another, or make it needless.
    first_open = min(rewrites.open, default=contents.committed + 1)
    yield from (Recheck(contents, chapter_scope(chapter)) for chapter in rewrites.rechecks if chapter < first_open)


def _advance(now: Situation, chapters: Iterable[int]) -> Iterator[Step | Impasse]:
    contents = now.contents
    busy = {scope for scope, step in now.in_flight if step not in ("check", "recheck")}
    steady = True  # whether the text and facts of every earlier chapter are there, and not about to change
    for chapter in chapters:
        scope = chapter_scope(chapter)
        if scope in busy or not contents.entry(chapter):
            steady = False
        elif step := _writing(now, chapter):
            steady = False
            yield step
        elif contents.past(chapter) is not None:
            check = CheckChapter(contents, scope)
            if not (verdict := check.verdict):
                if steady:
                    yield check
            elif verdict.blocking:
                steady = False
                yield from next_rung(check, verdict, now.requeued_after.get(scope, 0))
            elif verdict.wrong_facts and not check.version.reread:
                steady = False
                yield ReadFacts(contents, scope, check.key)
            elif contents.history.may_commit(chapter):
                yield Commit(contents, scope, check.ruling)


def _writing(now: Situation, chapter: int) -> Step | None:
    """What the chapter lacks before it can be checked."""
    contents, scope, version = now.contents, chapter_scope(chapter), now.contents.working(chapter)
    if not version:
        return (Draft if contents.has(scope, "plan") else PlanChapter)(contents, scope)
    if version.written.step == "commit":
        review = contents.history.rewrites.open[chapter]
        return (Draft if order_of(contents, review, chapter).kind == "rewrite" else Revise)(contents, scope, review.key)
    if not version.read:
        return (Polish if now.polish and version.written.step == "draft" else ReadFacts)(contents, scope)
    return None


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
        closed = not contents.history.rewrites.open and all(map(now.is_stuck, _closing(contents)))
        near = span.first == contents.committed + 1 and closed
    if near:
        yield (OutlineArc if arc else PlanVolume)(contents, span.scope)


def _closing(contents: Contents) -> Iterator[Step]:
    """A summary that rewrites have outdated is made again once they are all over."""
    outdated = {span.scope for span in contents.outdated_summaries()}

    def is_due(span: Span, step: type[Step]) -> bool:
        if not contents.has(span.scope, step.name):
            return span.last <= contents.committed
        return span.scope in outdated and not any(n in span.chapters for n in contents.history.rewrites.open)

    for arc in contents.arcs:
        if is_due(arc, SummariseArc):
            yield SummariseArc(contents, arc.scope)
        if arc.last <= contents.committed and not contents.has(arc.scope, "review"):
            yield ReviewArc(contents, arc.scope)
    for volume in contents.volumes:
        arcs = contents.arcs_of(volume) if is_due(volume, SummariseVolume) else []
        if arcs and all(contents.has(arc.scope, "arc_summary") and arc.scope not in outdated for arc in arcs):
            yield SummariseVolume(contents, volume.scope)
