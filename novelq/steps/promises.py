"""What a brief says of the things that the book still owes its reader: secrets and open threads."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from novelq.steps.packing import Note
from novelq.story.intentions import Intentions
from novelq.story.ledgers import Ledgers, Strand
from novelq.story.measures import abridge, stems
from novelq.story.names import key_of
from novelq.story.plans import Disclosure, Secret
from novelq.story.subjects import Subject, by_turns

_READER = "the reader"
_SECRETS = 40
_THREADS = 60
_COMPANY = 8  # of those on stage, how many are named as not knowing
_NOTE_TOKENS = 90
_SECRET_TOKENS = 500


def secrets(
    intentions: Intentions, ledgers: Ledgers, chapter: int, on_stage: Sequence[Subject], focus: str
) -> Iterator[Note]:
    """A secret is out if the page says so, or the outline of an earlier chapter does, which may not be written yet."""
    cues, ranked = stems(focus), []
    company = [one.name for one in on_stage if one.is_person and not one.died][:_COMPANY]
    for age, (key, secret) in enumerate(reversed(intentions.secrets.items())):
        planned = intentions.disclosures.get(key, ())
        past = [*ledgers.disclosures.get(key, ()), *(told for number, told in planned if number < chapter)]
        now = _told(ledgers, [told for number, told in planned if number == chapter])
        knowing = _told(ledgers, past, secret.known_to)
        ignorant = [name for name in (_READER, *company) if name not in knowing]
        if ignorant or now:
            worth = (not now, _READER in knowing, -len(cues & stems(secret.truth)), age)
            ranked.append((worth, secret, knowing, ignorant, now))
    for _, secret, knowing, ignorant, now in sorted(ranked, key=lambda item: item[0])[:_SECRETS]:
        yield Note(_secret_line(secret, knowing, ignorant, now), must=bool(now))


def threads(
    intentions: Intentions, ledgers: Ledgers, chapter: int, last_chapter: int, named: Sequence[str] | None
) -> Iterator[Note]:
    """Those that the chapter's outline names, then by turns the latest and the soonest due."""
    keys = {key_of(name) for name in named or ()}
    dues = {key: intentions.due(strand, last_chapter) for key, strand in ledgers.threads.items()}
    live = [key for key in reversed(dues) if dues[key]]
    soonest = sorted(live, key=lambda key: dues[key] or 0)
    rest = soonest if named is None or chapter == last_chapter else by_turns([live, soonest])
    for key in islice(dict.fromkeys([*(key for key in dues if key in keys), *rest]), _THREADS):
        yield Note(_thread_line(ledgers.threads[key], dues[key], chapter), must=key in keys)


def _told(ledgers: Ledgers, disclosures: Sequence[Disclosure], already: Iterable[str] = ()) -> list[str]:
    names = (*already, *(name for disclosure in disclosures for name in disclosure.to))
    people = [person.name if (person := ledgers.find(name)) else name for name in names]
    return list(dict.fromkeys([_READER] * any(disclosure.reader for disclosure in disclosures) + people))


def _secret_line(secret: Secret, knowing: list[str], ignorant: list[str], now: list[str]) -> str:
    parts = (("Known to", knowing), ("NOT known to", ignorant), ("This chapter lets it out to", now))
    marks = " ".join(f"{label}: {', '.join(names)}." for label, names in parts if names)
    return f"{secret.name}: {abridge(secret.truth, _SECRET_TOKENS)} {marks}"


def _thread_line(strand: Strand, due: int | None, chapter: int) -> str:
    when = "" if due is None else ", due now" if due == chapter else ", overdue" if due < chapter else f", due by {due}"
    return f"{strand.name} (since chapter {strand.chapters[0]}{when}): {abridge(strand.note, _NOTE_TOKENS)}"
