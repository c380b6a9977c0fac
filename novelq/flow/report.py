"""What is going wrong with a book as a story, each thing with its evidence and a remedy."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import mean
from typing import Literal

from novelq.flow import bible
from novelq.flow.rewriting import Abandoned
from novelq.steps import habits
from novelq.store.book import Book
from novelq.store.contents import Contents
from novelq.story.editing import ASPECTS, Review, Score, Verdict
from novelq.story.freshness import title_tics
from novelq.story.intentions import PATIENCE
from novelq.story.values import Value, quoted

_VANISHED = {True: 15, False: 40}  # chapters off the page, for a lead and for anyone else
_REGULAR = 6  # appearances, after which a reader misses someone
_WEAK, _FALL = 5, 1.5  # a score, and how far one may fall
_LATELY = 3  # arcs
_RECENT = 10  # chapters
_DRIFT = 0.1
_MOST = 12  # concerns about threads, and about characters

Kind = Literal["flagged", "rewrite", "thread", "character", "score", "length", "style"]


class Concern(Value):
    kind: Kind
    evidence: str
    remedy: str
    chapters: list[int]


class Trend(Value):
    """One arc, as far as it is committed."""

    title: str
    first: int
    last: int
    length: int  # the mean
    scores: list[Score]


class Report(Value):
    name: str
    committed: int
    target: int
    mean: int
    unit: str
    trends: list[Trend]
    concerns: list[Concern]


def report_of(book: Book) -> Report:
    contents = book.contents
    trends = list(_trends(contents))
    concerns = [
        *flags_of(contents),
        *_rewrites(contents),
        *islice(_threads(contents), _MOST),
        *islice(_characters(contents), _MOST),
        *_scores(trends),
        *_length(contents),
        *_style(contents),
    ]
    for index, concern in enumerate(concerns):
        concerns[index] = concern.model_copy(
            update={"remedy": concern.remedy.replace(" NAME ", f" {shlex.quote(book.name)} ")}
        )
    return Report(
        name=book.name,
        committed=contents.committed,
        target=contents.guidance.words,
        mean=contents.history.length // max(contents.committed, 1),
        unit=contents.language.unit,
        trends=trends,
        concerns=concerns,
    )


def _concern(kind: Kind, evidence: str, remedy: str, *chapters: int) -> Concern:
    return Concern(kind=kind, evidence=evidence, remedy=remedy, chapters=list(chapters))


def _tell(note: str) -> str:
    return f"novelq steer NAME {shlex.quote(note)}"


def _mend(chapter: int) -> str:
    return f"Edit chapters/{chapter:04}.md and sync, or: novelq rewrite NAME --chapter {chapter} --note TEXT."


def _trends(contents: Contents) -> Iterator[Trend]:
    for arc in contents.arcs:
        if commits := contents.history.commits[arc.first - 1 : arc.last]:
            review = contents.find(arc.scope, "review", Review)
            length = sum(commit.length or 0 for commit in commits) // len(commits)
            last = arc.first + len(commits) - 1
            yield Trend(
                title=arc.title, first=arc.first, last=last, length=length, scores=review.scores if review else []
            )


def flags_of(contents: Contents) -> Iterator[Concern]:
    for chapter, recheck in sorted(contents.history.rewrites.flagged.items()):
        dismiss = f"To clear the flag: novelq requeue NAME --chapter {chapter} --accept"
        for finding in contents.artifacts.value(recheck, Verdict).blocking:
            evidence = (
                f"Chapter {chapter} no longer fits what is before it. {finding.problem} At {quoted(finding.quote)}"
            )
            yield _concern("flagged", evidence, f"{finding.fix} {_mend(chapter)} {dismiss}".strip(), chapter)


def _rewrites(contents: Contents) -> Iterator[Concern]:
    for chapter, checkpoint in sorted(contents.history.rewrites.abandoned.items()):
        given_up = contents.artifacts.value(checkpoint, Abandoned)
        order, end = given_up.order, "It is only proposed, since" if given_up.outcome == "proposed" else "That failed:"
        evidence = f"A {order.kind} of chapter {chapter} was asked for. {order.reason} {end} {given_up.reason}."
        yield _concern("rewrite", evidence, f"The old text stands. {_mend(chapter)}", chapter)


def _threads(contents: Contents) -> Iterator[Concern]:
    now = contents.committed
    for thread in bible.threads(contents):
        if thread.due and (thread.due <= now or now - thread.chapters[-1] >= PATIENCE):
            due = "the book has ended" if now == contents.chapters else f"it is due by chapter {thread.due}"
            evidence = (
                f"{quoted(thread.name)} was opened in chapter {thread.chapters[0]} and last moved in "
                f"{thread.chapters[-1]}, and {due}. {thread.note}"
            )
            remedy = (
                f"{_mend(now)} Or add chapters, with --next N."
                if now == contents.chapters
                else _tell(f"Settle {thread.name} soon.")
            )
            yield _concern("thread", evidence, remedy, *thread.chapters)


def _characters(contents: Contents) -> Iterator[Concern]:
    for one in contents.ledgers(contents.committed + 1).subjects.values():
        away = contents.committed - one.last
        if (
            one.is_person
            and not one.died
            and (one.is_lead or one.appearances >= _REGULAR)
            and away >= _VANISHED[one.is_lead]
        ):
            seen = (
                f"was in {one.appearances} chapters, and in none since {one.last}" if one.last else "has yet to appear"
            )
            left = "".join(f" Last on record, {state.aspect}: {state.value}" for state in [*one.states.values()][-1:])
            remedy = _tell(f"Bring {one.name} back, or tell what became of them.")
            yield _concern("character", f"{one.name} {seen}.{left}", remedy, *[one.last] * bool(one.last))


def _scores(trends: Sequence[Trend]) -> Iterator[Concern]:
    for aspect in ASPECTS:
        run = [(trend, score) for trend in trends for score in trend.scores if score.aspect == aspect]
        marks = [score.score for _, score in run]
        lately = min(_LATELY, len(marks) // 2)
        if marks and (marks[-1] <= _WEAK or (lately and mean(marks[:-lately]) - mean(marks[-lately:]) >= _FALL)):
            trend, score = run[-1]
            at = f" At {quoted(score.quote)}" if score.quote else ""
            evidence = f"The last scores for {aspect} are {', '.join(map(str, marks[-8:]))}. {score.evidence}{at}"
            remedy = "The review's advice is in the next briefs. If that fails, try a stronger --writer-model"
            yield _concern("score", evidence, remedy + (", or --polish." if aspect == "prose" else "."), trend.first)


def _length(contents: Contents) -> Iterator[Concern]:
    recent = contents.history.commits[-_RECENT:]
    wanted = sum(commit.target or contents.spec.words for commit in recent)
    spans = {
        f"All {contents.committed}": (contents.history.length, contents.length_wanted, contents.committed),
        f"The last {len(recent)}": (sum(commit.length or 0 for commit in recent), wanted, len(recent)),
    }
    for which, (length, target, count) in list(spans.items())[: 1 + (contents.committed > _RECENT)]:
        if abs(length - target) > _DRIFT * target:
            evidence = (
                f"{which} chapters average {length // count:,} {contents.language.unit}, for {target // count:,}."
            )
            remedy = f"The next drafts make up for it. Or settle for it, with --words {length // count}."
            yield _concern("length", evidence, remedy)


def _style(contents: Contents) -> Iterator[Concern]:
    titles = {n: contents.title_of(n) for n in range(1, contents.committed + 1)}
    for tic in (*habits.before(contents, contents.committed + 1), *title_tics(titles, contents.language)):
        firmer = (
            f"Ban {quoted(tic.quote)} in rules.md" if tic.kind == "phrase" else "Put it in rules.md, or use --polish"
        )
        remedy = f"The next briefs say: {tic.advice} Is that not enough? {firmer}."
        yield _concern("style", f"{tic.evidence}.", remedy, *tic.chapters)
