"""The state of the story at some chapter: one pure fold of the facts of the chapters before it."""

from collections.abc import Iterable, Set
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from novelq.story.facts import Alias, Facts, Thread
from novelq.story.names import Keys, Names, key_of
from novelq.story.plans import Disclosure, Lead
from novelq.story.subjects import Noted, Subject
from novelq.story.vocabulary import Vocabulary

_NAMESAKES = 3  # of those who share a name, how many a bare mention of it brings to mind


class Moment(NamedTuple):
    chapter: int
    day: int | None  # on which its chapter opens
    when: str
    what: str


class Strand(NamedTuple):
    """A thread, as far as it has come."""

    name: str
    note: str
    chapters: tuple[int, ...]  # that moved it


@dataclass(eq=False)
class Ledgers:
    """Threads run from the least to the most recently moved."""

    names: Names = field(default_factory=Names)
    subjects: dict[str, Subject] = field(default_factory=dict)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    leads: tuple[str, ...] = ()  # their keys
    timeline: list[Moment] = field(default_factory=list)
    day: int | None = None  # on which the last chapter closed
    threads: dict[str, Strand] = field(default_factory=dict)
    closed: dict[str, Strand] = field(default_factory=dict)
    disclosures: dict[str, tuple[Disclosure, ...]] = field(default_factory=dict)  # by the secret's key

    def __post_init__(self) -> None:
        self._owned: set[str] = set()  # the subjects that no earlier ledgers share

    @classmethod
    def of(cls, leads: Iterable[Lead]) -> "Ledgers":
        ledgers = cls()
        for lead in leads:
            ledgers.names.add(lead.name, key_of(lead.name))  # before it can be taken for a part of another's name
            subject = ledgers._person(lead.name, 0)
            subject.role, subject.is_lead = lead.role, True
        ledgers.leads = tuple(ledgers.subjects)
        return ledgers

    def after(self, chapters: Iterable[tuple[int, Facts]]) -> "Ledgers":
        later = self
        for chapter, facts in chapters:
            if later is self:
                later = Ledgers()
                vars(later).update({name: copy(ledger) for name, ledger in vars(self).items()})
                later.names, later._owned = self.names.copy(), set()
            later._enter(chapter, facts)
        return later

    def find(self, name: str) -> Subject | None:
        return self.subjects.get(self.names.resolve(name))

    def mentioned(self, *texts: str, but: Set[Keys] = frozenset()) -> list[Subject]:
        """Who and what the texts name, those of the first text first."""
        found: dict[str, Subject] = {}
        for text in texts:
            for keys in self.names.mentions(text):
                if keys not in but and not any(key in found for key in keys):
                    namesakes = sorted(map(self.subjects.__getitem__, keys), key=lambda one: (one.is_lead, one.last))
                    found |= {one.key: one for one in namesakes[::-1][:_NAMESAKES]}
        return list(found.values())

    def _enter(self, chapter: int, facts: Facts) -> None:
        for alias in facts.aliases:
            self._alias(alias, chapter)
        self._enter_people(chapter, facts)
        for state in facts.states:
            subject = self._subject(state.subject, chapter)
            subject.renew(subject.states, key_of(state.aspect), self._noted(chapter, state.aspect, state.value))
        for trait in facts.traits:
            subject = self._subject(trait.subject, chapter)
            subject.renew(subject.traits, key_of(trait.aspect), self._noted(chapter, trait.aspect, trait.value))
        for learned in facts.knowledge:
            knower = self._person(learned.who, chapter)
            knower.learn(noted := self._noted(chapter, "knows", learned.what))
            self._spread(replace(noted, aspect=f"{knower.name} learned"), knower.key)
        day = facts.days.first if facts.days else None
        for happening in facts.timeline:
            self.timeline.append(Moment(chapter, day, happening.when, happening.what))
            self._spread(self._noted(chapter, "", happening.what, lasts=False))
        self.day = facts.days.last if facts.days else self.day
        for thread in facts.threads:
            self._move(thread, chapter)
        for disclosure in facts.disclosures:
            secret = key_of(disclosure.secret)
            self.disclosures[secret] = (*self.disclosures.get(secret, ()), disclosure)

    def _enter_people(self, chapter: int, facts: Facts) -> None:
        for newcomer in facts.new_cast:  # chapters that are read side by side may each list the same one
            person = self._person(newcomer.name, chapter)
            person.role, person.speech = person.role or newcomer.role, person.speech or newcomer.speech
        for name in facts.present:
            self._person(name, chapter)
        for fate in facts.fates:
            person = self._person(fate.name, chapter)
            person.died = (person.died or chapter) if fate.fate == "dead" else None
        for tie in facts.relationships:
            one, other = self._person(tie.one, chapter), self._person(tie.other, chapter)
            noted = self._noted(chapter, f"{one.name} and {other.name}", tie.standing)
            one.renew(one.ties, other.key, noted)
            other.renew(other.ties, one.key, noted)

    def _noted(self, chapter: int, aspect: str, value: str, *, lasts: bool = True) -> Noted:
        rarity = self.vocabulary.enter(value)
        return Noted(chapter, aspect, value, round((1 + lasts / 2) * (0.05 + rarity**5), 3))

    def _spread(self, noted: Noted, but: str = "") -> None:
        for key in {keys[0] for keys in self.names.mentions(noted.value) if len(keys) == 1} - {but}:
            self._own(key).figure_in(noted)

    def _move(self, thread: Thread, chapter: int) -> None:
        key = key_of(thread.name)
        before = self.threads.pop(key, None) or self.closed.pop(key, None)
        strand = Strand(thread.name, thread.note, (*(before.chapters if before else ()), chapter))
        (self.closed if thread.move == "closed" else self.threads)[key] = strand

    def _alias(self, alias: Alias, chapter: int) -> None:
        """A name that has a record of its own was the same one all along. One that is merely shared is not."""
        subject = self._subject(alias.name, chapter)
        other = self.subjects.get(key_of(alias.also))
        if other and other is not subject:
            if other.is_lead and subject.is_lead:
                return
            if other.is_lead:  # a lead keeps the name by which the plans know them
                subject, other = self._own(other.key), subject
            subject.absorb(self.subjects.pop(other.key))
            self.names.merge(other.key, subject.key)
        elif key_of(alias.also) != subject.key:
            subject.aliases = tuple(dict.fromkeys((*subject.aliases, alias.also)))
            self.names.add(alias.also, subject.key)

    def _person(self, name: str, chapter: int) -> Subject:
        subject = self._subject(name, chapter)
        if not subject.is_person:
            subject.is_person = True
            self.names.add_parts(subject.name, subject.key)
        return subject

    def _subject(self, name: str, chapter: int) -> Subject:
        key = self.names.resolve(name)
        if key not in self.subjects:
            self.subjects[key] = Subject(key=key, name=name)
            self.names.add(name, key)
        subject = self._own(key)
        if subject.last != chapter:
            self.vocabulary.discount(" ".join((subject.name, *subject.aliases)))
        subject.appear(chapter)
        return subject

    def _own(self, key: str) -> Subject:
        if key not in self._owned:
            self.subjects[key] = self.subjects[key].copy()
            self._owned.add(key)
        return self.subjects[key]
