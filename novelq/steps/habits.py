"""The habits that a book has fallen into before a chapter: its tics, and how far its chapters run from their length."""

from collections.abc import Iterable
from itertools import islice

from novelq.store.contents import Contents
from novelq.store.version import Version
from novelq.story.freshness import Tic, tics
from novelq.story.shape import chapter_scope

_FIRST, _SPREAD, _LAST = 3, 4, 8  # chapters that are measured
_EVERY = 4  # chapters
_LOOK_BACK = 140  # past the widest window
_SETTLE_OVER = 30  # chapters, over which a surplus or a shortfall is made up
_NUDGE = 0.1  # of the length, at most, for that
_LEAST, _MOST = 0.7, 1.4  # of the length, that a draft is ever asked for
_NEAR_ENOUGH = 0.03


def before(contents: Contents, chapter: int) -> list[Tic]:
    """Measured on the first chapters, the latest, and a few from between, which change as seldom as they can."""
    if chapter > _EVERY:
        chapter -= (chapter - 1) % _EVERY
    stride = 1 << (chapter // _SPREAD).bit_length()
    sample = {*range(1, min(chapter, _FIRST + 1)), *range(stride, chapter, stride)}
    return among(contents, sorted(sample | {number for number, _ in _latest(contents, chapter)}))


def among(contents: Contents, chapters: Iterable[int]) -> list[Tic]:
    versions = {number: version for number in chapters if (version := contents.version(number))}

    def measure() -> list[Tic]:
        ledgers = contents.ledgers(max(versions) + 1)
        styles = {number: contents.style(version) for number, version in versions.items()}
        return tics(styles, contents.language, lambda phrase: bool(ledgers.mentioned(phrase)))

    key = " ".join(f"{number} {version.text_digest}" for number, version in versions.items())
    return contents.remembered(f"tics {key}", measure) if versions else []


def length_to_ask(contents: Contents, chapter: int) -> int:
    """Writers run long or short by habit. They are asked for the length that should bring the book's mean right."""
    history, words = contents.history, contents.words(chapter)
    written = asked = words / 2  # as if half a chapter had come out right, so that one odd one counts for less
    for number, version in _latest(contents, chapter):
        if (draft := history.latest(chapter_scope(number), "draft")) and draft.asked:
            written, asked = written + contents.style(version).length, asked + draft.asked
    surplus = (history.length - contents.length_wanted) / min(_SETTLE_OVER, contents.chapters - chapter + 1)
    factor = (1 - max(-_NUDGE, min(_NUDGE, surplus / words))) * asked / written
    return words if abs(factor - 1) < _NEAR_ENOUGH else round(words * max(_LEAST, min(_MOST, factor)))


def _latest(contents: Contents, chapter: int) -> Iterable[tuple[int, Version]]:
    earlier = range(chapter - 1, max(0, chapter - _LOOK_BACK), -1)
    return islice(((number, version) for number in earlier if (version := contents.version(number))), _LAST)
