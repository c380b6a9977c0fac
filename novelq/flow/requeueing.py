"""An operator's three ways to move a step on: try it again, have it redone, or overrule the editor.

Each is called inside the book's transaction, and only changes the book. Whatever is running it finds the change there.
"""

from collections.abc import Collection

from novelq.clock import timestamp
from novelq.errors import BadInput
from novelq.flow.guard import Holdup, survey
from novelq.flow.record import give_up
from novelq.steps.check import CheckChapter
from novelq.store.artifacts import artifact_path
from novelq.store.book import Book
from novelq.store.records import Event
from novelq.story.editing import Verdict
from novelq.story.shape import GLOBAL, MOST_CHAPTERS, chapter_of, chapter_scope

# For each kind of scope and step that can be redone: the steps of that scope that go with it.
_CHECKING = ("check", "accept")
_WRITING = ("draft", "polish", "revise", "facts", *_CHECKING)
_REDONE: dict[str, dict[str, tuple[str, ...]]] = {
    "global": {"foundation": ("foundation",)},
    "volume": {"volume_plan": ("volume_plan",), "volume_summary": ("volume_summary",)},
    "arc": {"outline": ("outline",), "review": ("review",), "arc_summary": ("arc_summary",)},
    "chapter": {"plan": ("plan", *_WRITING), "draft": _WRITING, "facts": ("facts", *_CHECKING), "check": _CHECKING},
}
_PLANS = ("foundation", "volume_plan", "outline")


def requeue(book: Book, scope: str | None, now: float) -> list[Holdup]:
    """Give a fresh start to the stuck and waiting steps that hold this scope up, or to every stuck one."""
    outlook = survey(book, now)
    if scope is None:
        freed = outlook.stuck
    else:
        first = _first_chapter(book, scope)
        freed = [
            holdup
            for holdup in outlook.stuck + outlook.waiting
            if holdup.scope == scope or (holdup.step in _PLANS and _first_chapter(book, holdup.scope) <= first)
        ]
    for holdup in freed:
        start_afresh(book, holdup.scope)
    return freed


def retake(book: Book, scope: str, step: str) -> None:
    """Have a step done again, and everything uncommitted that was built on it. The earlier artifacts stay."""
    first, steps = _first_chapter(book, scope), _REDONE[scope.partition(":")[0]]
    if step not in steps:
        raise BadInput(f"{scope} has no step {step!r} to start from. Choose from: {', '.join(steps)}.")
    if step in _PLANS or chapter_of(scope):
        _require_uncommitted(book, first)
    redo = [f"{scope}/{name}" for name in steps[step]]
    if step in _PLANS:  # each plan starts where the one before it ends
        contents = book.contents
        volumes = [span for span in contents.volumes if span.first >= first + (step != "foundation")]
        redo += [f"{span.scope}/volume_plan" for span in volumes]
        redo += [f"{span.scope}/outline" for span in contents.arcs if span.first >= first]
        in_flight = (chapter_of(sent.scope) or 0 for sent in book.attempts.open.values())
        for chapter in range(first, max(contents.history.furthest, *in_flight, 0) + 1):
            redo += [f"{chapter_scope(chapter)}/{name}" for name in _REDONE["chapter"]["plan"]]
    if step == "arc_summary" and (volume := book.contents.volume_at(first)):
        redo.append(f"{volume.scope}/volume_summary")
    redo = list(dict.fromkeys(redo))
    withdraw(book, [*redo, f"{scope}/revise"])
    start_afresh(book, scope)
    book.add_decision(scope, "retake", "\n".join(redo).encode(), ".txt", redo=redo)


def overrule(book: Book, scope: str) -> Verdict | None:
    """Pass a chapter's text as it stands, on the past as it stands. Returns None if nothing was holding it back."""
    chapter, contents = _first_chapter(book, scope), book.contents
    if not chapter_of(scope):
        raise BadInput("Only a chapter can be accepted. Give --chapter N.")
    if chapter <= contents.committed:
        return _dismiss_flag(book, chapter)
    version = contents.version(chapter)
    if not (version and version.read and contents.past(chapter) is not None):
        raise BadInput(f"Chapter {chapter} has not reached the editor's check, so there is nothing to overrule yet.")
    check = CheckChapter(contents, scope)
    verdict = check.verdict
    if verdict:
        objects = bool(verdict.blocking or (verdict.wrong_facts and not version.reread))
    else:  # a check that is merely under way is not overruled
        objects = any(stuck.scope == scope for stuck in survey(book, 0).stuck)
    if not objects:
        return None
    overruled = verdict or Verdict(reading="The check could not be made.", blocking=[], wrong_facts=[], notes=[])
    withdraw(book, [f"{scope}/{name}" for name in _WRITING])
    ruling = Verdict(reading="The author overruled the editor.", blocking=[], wrong_facts=[], notes=overruled.notes)
    path = artifact_path("artifacts/accept", scope, check.overruling_key, ".json")
    stored = contents.artifacts.put(path, ruling.to_bytes())
    book.add_checkpoint(stored, scope=scope, step="accept", key=check.overruling_key, basis=verdict and check.key)
    return overruled


def _dismiss_flag(book: Book, chapter: int) -> Verdict | None:
    if not (flag := book.contents.history.rewrites.flagged.get(chapter)):
        return None
    ruling = Verdict(reading="The author overruled the editor.", blocking=[], wrong_facts=[], notes=[])
    book.add_decision(chapter_scope(chapter), "recheck", ruling.to_bytes(), basis=flag.key)
    return book.contents.artifacts.value(flag, Verdict)


def start_afresh(book: Book, scope: str) -> None:
    book.note(Event(kind="requeued", at=timestamp(), scope=scope, after=book.contents.history.seq))


def withdraw(book: Book, which: Collection[str]) -> None:
    """Call off the attempts that have one of these labels or scopes."""
    attempts = [
        one for one, sent in book.attempts.open.items() if sent.scope in which or f"{sent.scope}/{sent.step}" in which
    ]
    give_up(book, attempts, "withdrawn", "the author stepped in", called=True)


def _require_uncommitted(book: Book, chapter: int) -> None:
    if chapter <= max(
        book.contents.committed, book.contents.history.imported, book.pending.chapter if book.pending else 0
    ):
        raise BadInput(f"Chapter {chapter} is committed, so neither it nor the plans behind it can be redone.")


def _first_chapter(book: Book, scope: str) -> int:
    contents = book.contents
    kind, _, number = scope.partition(":")
    if kind == "chapter" and number.isdecimal() and scope == chapter_scope(int(number)):
        if not 1 <= int(number) <= (contents.chapters or MOST_CHAPTERS):
            raise BadInput(f"{book.name} has no chapter {number}: it has {contents.chapters}.")
        return int(number)
    firsts = {GLOBAL: contents.history.imported + 1} | {
        span.scope: span.first for span in (*contents.volumes, *contents.arcs)
    }
    if scope not in firsts:
        raise BadInput(
            f"{book.name} has no scope {scope!r}. Scopes look like global, volume:1, arc:v1a2 and chapter:12."
        )
    return firsts[scope]
