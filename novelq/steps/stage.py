"""What is recalled of the people, places and objects that a chapter names: their records, and passages about them."""

from collections.abc import Iterator, Sequence, Set
from itertools import islice

from novelq.steps.packing import Note
from novelq.store.search import Place, Search
from novelq.story.measures import abridge, stems
from novelq.story.subjects import Noted, Subject, by_turns

_SUBJECTS = 30
_NOTES = 40  # about each
_NOTE_TOKENS = 120
_VITAL = 3  # notes about each of the chapter's cast that are never left out
_ALIASES = 5
_PASSAGES = 24
_FRESH = 2  # chapters, within which the summaries and the last ending say enough
_FAMILIAR = 30  # appearances, after which a name alone says nothing of what to look for


def records(on_stage: Sequence[Subject], needed: Set[str], focus: str) -> Iterator[Note]:
    """By turns, so that a walk-on's few facts come before the tenth about a lead."""
    cues, company = stems(focus), [one.key for one in on_stage]
    given: set[Noted] = set()  # a tie or an event is in several records

    def record(rank: int, subject: Subject) -> Iterator[Note]:
        must = subject.key in needed
        yield Note(_identity(subject), must or bool(subject.died), (rank,), subject.name)
        unsaid = (noted for noted in subject.recalled(cues, company) if noted not in given)
        for index, noted in enumerate(islice(unsaid, _NOTES)):
            given.add(noted)
            text = abridge(f"{noted.aspect}: {noted.value}" if noted.aspect else noted.value, _NOTE_TOKENS)
            yield Note(f"{text} [{noted.chapter}]", must and index < _VITAL, (rank, noted.chapter), subject.name)

    return iter(by_turns(record(rank, subject) for rank, subject in enumerate(on_stage[:_SUBJECTS])))


def passages(search: Search, on_stage: Sequence[Subject], focus: str, chapter: int) -> Iterator[Note]:
    """For what a record may have missed: where those who are coming back were named, and what matches the chapter."""
    before = max(1, chapter - 1)  # the last chapter's own ending is in the brief
    ranked = search.ranked(focus, before)
    ranks = {place: rank for rank, place in enumerate(ranked)}

    def about(subject: Subject) -> list[Place]:
        names = (subject.name, *subject.aliases[:_ALIASES])
        places = sorted({place for name in names for place in search.naming(name, range(1, before)) if place.passage})
        best = sorted((place for place in places if place in ranks), key=ranks.__getitem__)
        return list(dict.fromkeys(by_turns([best, places, places[::-1]])))

    away = (one for one in on_stage[:_SUBJECTS] if one.last < chapter - _FRESH and one.appearances < _FAMILIAR)
    named = by_turns(map(about, sorted(away, key=lambda one: one.last)))
    for place in islice(dict.fromkeys(by_turns([named, ranked[:_PASSAGES]])), _PASSAGES):
        if text := search.text(place):
            yield Note(f"[{place.chapter}] {abridge(text, 2 * _NOTE_TOKENS)}", place=place)


def _identity(subject: Subject) -> str:
    aliases = f" (also {', '.join(subject.aliases[-_ALIASES:])})" if subject.aliases else ""
    died = f" DEAD since chapter {subject.died}." if subject.died else ""
    role = "" if subject.is_lead else subject.role  # the book's description has the leads
    speech = f" Talks: {subject.speech}" if subject.speech and not subject.died else ""
    return abridge(f"{subject.name}{aliases}.{died} {role}{speech}".strip(), _NOTE_TOKENS)
