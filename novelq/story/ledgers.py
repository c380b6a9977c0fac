"""The state of the story at some chapter: one pure fold of the facts of the chapters before it."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, fields
from typing import TypeVar

from novelq.story.facts import Facts, Happening, Knowledge, Newcomer, Relationship, State, Thread
from novelq.story.measures import letters

K = TypeVar("K")
V = TypeVar("V")


@dataclass(frozen=True)
class Ledgers:
    """Every mapping is keyed by a name's letters, and runs from the least to the most recently changed."""

    timeline: list[Happening] = field(default_factory=list)
    threads: dict[str, Thread] = field(default_factory=dict)  # the open ones
    states: dict[str, dict[str, State]] = field(default_factory=dict)
    knowledge: dict[str, tuple[Knowledge, ...]] = field(default_factory=dict)
    relationships: dict[frozenset[str], Relationship] = field(default_factory=dict)
    cast: dict[str, Newcomer] = field(default_factory=dict)

    def after(self, chapters: Iterable[Facts]) -> "Ledgers":
        later = Ledgers(**{ledger.name: copy(getattr(self, ledger.name)) for ledger in fields(self)})
        for facts in chapters:
            later._enter(facts)
        return later

    def _enter(self, facts: Facts) -> None:
        self.timeline.extend(facts.timeline)
        for thread in facts.threads:
            _renew(self.threads, letters(thread.name), thread)
            if thread.move == "closed":
                del self.threads[letters(thread.name)]
        for state in facts.states:
            subject = letters(state.subject)
            aspects = dict(self.states.get(subject, {}))  # a copy, since the earlier ledgers share it
            _renew(aspects, letters(state.aspect), state)
            _renew(self.states, subject, aspects)
        for learned in facts.knowledge:
            who = letters(learned.who)
            _renew(self.knowledge, who, (*self.knowledge.get(who, ()), learned))
        for tie in facts.relationships:
            _renew(self.relationships, frozenset((letters(tie.one), letters(tie.other))), tie)
        for newcomer in facts.new_cast:
            self.cast.setdefault(letters(newcomer.name), newcomer)


def _renew(ledger: dict[K, V], key: K, value: V) -> None:
    ledger.pop(key, None)
    ledger[key] = value
