"""What a new version of a chapter no longer says."""

from collections.abc import Iterator
from typing import NamedTuple

from novelq.story.facts import Facts
from novelq.story.names import key_of


class Change(NamedTuple):
    name: str  # of a subject or a thread
    was: str
    is_thread: bool = False
    is_gone: bool = False  # the new version has nothing on it


def changes(old: Facts, new: Facts) -> list[Change]:
    """What is gone altogether comes first, then what is only different. Something new counts as different."""
    before, after = list(_claims(old)), list(_claims(new))
    names = {key_of(claim.name) for claim in after}
    lost = [claim._replace(is_gone=key_of(claim.name) not in names) for claim in before if claim not in after]
    gained = [claim._replace(was="") for claim in after if claim not in before]
    return sorted(lost, key=lambda change: not change.is_gone) + gained


def _claims(facts: Facts) -> Iterator[Change]:
    yield from (Change(thread.name, f"{thread.move}: {thread.note}", is_thread=True) for thread in facts.threads)
    yield from (Change(fate.name, fate.fate) for fate in facts.fates)
    yield from (Change(one.name, one.role) for one in facts.new_cast)
    yield from (Change(state.subject, f"{state.aspect}: {state.value}") for state in (*facts.traits, *facts.states))
    yield from (Change(learned.who, f"knows: {learned.what}") for learned in facts.knowledge)
    yield from (Change(tie.one, f"with {tie.other}: {tie.standing}") for tie in facts.relationships)
