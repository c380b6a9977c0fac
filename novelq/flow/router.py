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
from novelq.steps.steer import Steer
from novelq.steps.step import Chore, Step
from novelq.steps.verdicts import order_of
from novelq.steps.volume_plan import PlanVolume
from novelq.steps.volume_summary import SummariseVolume
from novelq.store.contents import Contents
from novelq.story.shape import GLOBAL, chapter_scope

READERS = 16  # of the author's own chapters at once. None of them waits for another.


@dataclass(frozen=True, kw_only=True)
class Situation:
    contents: Contents
    window: int
    until: int | None
    polish: bool
    drafting: bool
    awaiting: bool  # the author's approval of the last chapter
    pending: int | None  # the chapter whose commit was begun
    in_flight: Set[tuple[str, str]]  # scopes and steps
    requeued_after: Mapping[str, int]
    is_stuck: Callable[[Step], bool]

    @property
    def last(self) -> int:
        return min(self.contents.chapters, self.until or self.contents.chapters)


def route(now: Situation) -> list[Step | Impasse]:
    """What is ready and not in flight, the most urgent first."""
    contents, history = now.contents, now.contents.history
    if now.pending:
        return [Commit(contents, chapter_scope(now.pending))]
    if history.files_behind:
        return [Chore(contents, GLOBAL)]
    if not contents.is_founded:
        steps = list(_founding(now))
    elif history.notes:  # nothing else starts, since the note may change it
        read = history.latest(GLOBAL, "steer")
        steps = [
            (Chore if read and read.basis == history.notes[0].key else Steer)(contents, GLOBAL, history.notes[0].key)
        ]
    else:
        steps = [*_chapters(now), *_planning(now), *_rewrites(now), *_closing(contents)]
    return [step for step in steps if (step.scope, step.name) not in now.in_flight]


def _founding(now: Situation) -> Iterator[Step | Impasse]:
    """A manuscript is read and summed up first."""
    contents, imported = now.contents, now.contents.history.imported
    yield from _advance(
        now, range(contents.committed + 1, min(contents.committed + max(now.window, READERS), imported) + 1)
    )
    yield from _rewrites(now) if contents.history.rewrites.is_syncing else ()
    yield from (summaries := list(_closing(contents)))
    if contents.committed >= imported and not summaries:
        yield Found(contents, GLOBAL)


def _chapters(now: Situation) -> Iterator[Step | Impasse]:
    committed = now.contents.committed
    window = now.window if committed else 1  # chapter 1 sets the voice
    last = min(committed + window, now.last) if now.drafting and not now.awaiting else committed
    put_back = now.contents.working(committed + 1)
    return _advance(now, range(committed + 1, max(last, committed + bool(put_back and put_back.is_authors)) + 1))


def _rewrites(now: Situation) -> Iterator[Step | Impasse]:
    contents, rewrites = now.contents, now.contents.history.rewrites
    edits_first = sorted(rewrites.open, key=lambda chapter: (rewrites.open[chapter].step != "own", chapter))
    yield from _advance(now, edits_first[: max(now.window, READERS * rewrites.is_syncing)])
    # A recheck waits for any rewrite that would call for another, or make it needless.
    first_open = min(rewrites.open, default=contents.committed + 1)
    yield from (Recheck(contents, chapter_scope(chapter)) for chapter in rewrites.rechecks if chapter < first_open)


def _advance(now: Situation, chapters: Iterable[int]) -> Iterator[Step | Impasse]:
    contents = now.contents
    busy = {scope for scope, step in now.in_flight if step not in ("check", "recheck")}
    syncing = contents.history.rewrites.is_syncing
    steady = True  # whether the text and facts of every earlier chapter are there, and not about to change
    for chapter in chapters:
        scope, version = chapter_scope(chapter), contents.working(chapter)
        if scope in busy or not ((version and version.is_authors) or contents.entry(chapter)):
            steady = False
        elif step := _writing(now, chapter):
            steady = False
            yield step
        elif version and version.is_authors:
            if contents.history.may_commit(chapter):
                yield Commit(contents, scope, version.written.key)
        elif not syncing and contents.past(chapter) is not None:
            steps = list(_judging(now, check := CheckChapter(contents, scope), steady=steady))
            steady = steady and not (
                check.verdict and (check.verdict.blocking or any(isinstance(s, ReadFacts) for s in steps))
            )
            yield from steps


def _judging(now: Situation, check: CheckChapter, *, steady: bool) -> Iterator[Step | Impasse]:
    contents, scope = now.contents, check.scope
    if not (verdict := check.verdict):
        yield from [check] * steady
    elif verdict.blocking:
        yield from next_rung(check, verdict, now.requeued_after.get(scope, 0))
    elif verdict.wrong_facts and not check.version.reread:
        yield ReadFacts(contents, scope, check.key)
    elif contents.history.may_commit(check.chapter):
        yield Commit(contents, scope, check.ruling)


def _writing(now: Situation, chapter: int) -> Step | None:
    """What the chapter lacks before it can be checked."""
    contents, scope, version = now.contents, chapter_scope(chapter), now.contents.working(chapter)
    if not version:
        return (Draft if contents.has(scope, "plan") else PlanChapter)(contents, scope)
    if version.written.step == "commit":
        review = contents.history.rewrites.open[chapter]
        if order_of(contents, review, chapter).kind == "polish":
            return Revise(contents, scope, review.key)
        return Draft(contents, scope, review.key) if contents.has(scope, "plan") else PlanChapter(contents, scope)
    if not version.read:
        return (Polish if now.polish and version.written.step == "draft" else ReadFacts)(contents, scope)
    return None


def _planning(now: Situation) -> Iterator[Step]:
    """One volume plan or outline at a time, since each starts where the last one ends."""
    contents = now.contents
    first = contents.committed + 1
    reach = range(first, min(first + 2 * now.window if now.window > 1 else first + 1, now.last + 1))
    if now.awaiting or not (chapter := next((n for n in reach if not contents.entry(n)), None)):
        return
    arc = contents.arc_at(chapter)
    span = arc or contents.volume_at(chapter)
    assert span
    if now.window > 1 or span.first < first or not (contents.history.rewrites.open or _is_closing(now)):
        yield (OutlineArc if arc else PlanVolume)(contents, span.scope)


def _is_closing(now: Situation) -> bool:
    return not all(map(now.is_stuck, _closing(now.contents)))


def _closing(contents: Contents) -> Iterator[Step]:
    """A summary that rewrites have outdated is made again once they are all over."""
    committed, rewriting = contents.committed, contents.history.rewrites.open
    outdated = contents.outdated_summaries()
    again = [span for span in outdated if not any(chapter in span.chapters for chapter in rewriting)]
    unsummed = list(contents.lacking("arc_summary", committed))
    yield from (SummariseArc(contents, arc.scope) for arc in (*unsummed, *again) if arc.scope.startswith("arc"))
    yield from (ReviewArc(contents, arc.scope) for arc in contents.lacking("review", committed))
    for volume in (*contents.lacking("volume_summary", committed), *again):
        if volume.scope.startswith("volume") and not {*contents.arcs_of(volume)} & {*unsummed, *outdated}:
            yield SummariseVolume(contents, volume.scope)
