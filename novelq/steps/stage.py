"""What is recalled of the records of the people, places and objects that a chapter names."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, islice

from novelq.steps.cues import Cue
from novelq.steps.packing import Note
from novelq.story.measures import abridge
from novelq.story.subjects import Noted, Subject, by_turns

SUBJECTS = 30
_NOTES = 30  # about each, besides what the cues bring
_HISTORY = 80  # about a lead, in the backdrop
_PRESENT = 7  # about a lead, whose history the backdrop has
_MATCHES = 12  # for each cue of the chapter's plans
_ECHOES = 60  # for all the cues of its text
_NOTE_TOKENS = 120
_VITAL = 3  # notes about each of the chapter's cast that are never left out
_ALIASES = 5

Said = tuple[int, str, str]  # an entry: its chapter, its words, and whose it is unless they say so
_Entry = tuple[Subject, Noted]


def records(
    on_stage: Sequence[Subject], needed: Set[str], cues: Iterable[Cue], echoes: Iterable[Cue], said: set[Said]
) -> Iterator[Note]:
    """By turns, so that a walk-on's few facts come before the tenth about a lead. `echoes` are the text's cues.

    What is in `said` is passed over, and what is given is added to it: one event is in several records.
    """
    ranks = {one.key: rank for rank, one in enumerate(on_stage[:SUBJECTS])}
    about_a_lead = _PRESENT if said else _NOTES

    def notes(entries: Iterable[_Entry], must: bool = False) -> Iterator[Note]:
        for subject, noted in entries:
            _, text, _ = entry = _as_said(subject, noted)
            if subject.key in ranks and entry not in said:
                said.add(entry)
                place = (ranks[subject.key], noted.chapter)
                yield Note(f"{abridge(text, _NOTE_TOKENS)} [{noted.chapter}]", must, place, subject.name)

    def standing(subject: Subject, most: int) -> Iterator[_Entry]:
        unsaid = (noted for noted in subject.standing(ranks) if _as_said(subject, noted) not in said)
        return ((subject, noted) for noted in islice(unsaid, most))

    identities = [
        Note(_identity(one), one.key in needed or bool(one.died), (rank,), one.name)
        for rank, one in enumerate(on_stage[:SUBJECTS])
    ]
    yield from (note for note in identities if note.must)
    yield from notes((entry for one in on_stage if one.key in needed for entry in standing(one, _VITAL)), must=True)
    yield from (note for note in identities if not note.must)
    latest = max((one.last for one in on_stage), default=0)
    just_changed = ((one, noted) for one in on_stage for noted in islice(reversed(one.states.values()), _VITAL))
    yield from notes((one, noted) for one, noted in just_changed if noted.chapter == latest)
    minor, major = (
        by_turns(
            standing(one, about_a_lead if one.is_lead else _NOTES)
            for one in on_stage[:SUBJECTS]
            if one.is_familiar == familiar
        )
        for familiar in (False, True)
    )
    asked, echoed = _matching(cues, _MATCHES), _echoed(echoes)
    yield from notes(by_turns([minor, asked, major, asked, minor, asked, echoed, asked]))


def _matching(cues: Iterable[Cue], most: int) -> Iterator[_Entry]:
    """A cue's best match counts in full, and each further one for less."""
    found = chain.from_iterable(
        (
            (score / (1 + place / 20), cue.subject, noted)
            for place, (noted, score) in enumerate(cue.subject.touching(cue.stems, most))
        )
        for cue in cues
    )
    return iter({noted: (subject, noted) for _, subject, noted in sorted(found, key=lambda hit: -hit[0])}.values())


def _echoed(cues: Iterable[Cue]) -> Iterator[_Entry]:
    found = ((hit[1], cue.subject, hit[0]) for cue in cues if (hit := cue.subject.echoing(cue.stems)))
    best = {noted: (subject, noted) for _, subject, noted in sorted(found, key=lambda hit: -hit[0])}
    return islice(best.values(), _ECHOES)


def histories(leads: Sequence[Subject]) -> Iterator[tuple[Note, Said]]:
    def history(rank: int, lead: Subject) -> Iterator[tuple[Note, Said]]:
        for noted in islice(lead.lasting(), _HISTORY):
            text = f"{abridge(_worded(noted), _NOTE_TOKENS)} [{noted.chapter}]"
            yield Note(text, place=(rank, noted.chapter), about=lead.name), _as_said(lead, noted)

    return iter(by_turns(history(rank, lead) for rank, lead in enumerate(leads)))


def _as_said(subject: Subject, noted: Noted) -> Said:
    text = _worded(noted)
    return noted.chapter, text, "" if subject.name in text or not noted.aspect else subject.key


def _worded(noted: Noted) -> str:
    return f"{noted.aspect}: {noted.value}" if noted.aspect else noted.value


def _identity(subject: Subject) -> str:
    aliases = f" (also {', '.join(subject.aliases[-_ALIASES:])})" if subject.aliases else ""
    died = f" DEAD since chapter {subject.died}." if subject.died else ""
    role = (
        "Has not yet appeared." * (not subject.last) if subject.is_lead else subject.role
    )  # the book's description has the leads
    speech = f" Talks: {subject.speech}" if subject.speech and not subject.died else ""
    return abridge(f"{subject.name}{aliases}.{died} {role}{speech}".strip(), _NOTE_TOKENS)
