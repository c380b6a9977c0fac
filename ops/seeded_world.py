"""Who and what is in each chapter of the seeded story, and where its facts are planted."""

from dataclasses import dataclass, field
from typing import Literal

from seeded_words import VALUES, Words

from novelq.errors import BadInput

Kind = Literal["major", "minor", "place", "object"]
KINDS: tuple[Kind, ...] = ("major", "minor", "place", "object")
_NEAREST = 5
_ROOM: dict[Kind, int] = {"major": 3, "minor": 3, "place": 2, "object": 2}
_DUTIES = 3  # what the shortest chapter has the words for
_SOLE_GIVEN_NAMES = 30  # leaves enough for everyone else to share
_RECORDS = {"trait": 36, "state": 34, "knowledge": 10, "timeline": 10, "prose": 10}
_MINOR_RECORDS = {"trait": 32, "state": 30, "knowledge": 8, "role": 12, "timeline": 8, "prose": 10}
_CALLS: dict[Kind, dict[str, int]] = {
    "major": {"name": 1},
    "minor": {"name": 68, "given": 16, "alias": 16},
    "place": {"name": 86, "alias": 14},
    "object": {"name": 86, "alias": 14},
}
_LEAD_CUES = {"topic": 44, "reworded": 40, "paraphrased": 16}
_CUES = {"uncued": 60, "topic": 20, "reworded": 20}


@dataclass(frozen=True)
class Planted:
    kind: Kind
    subject: str
    marker: str
    planted_in: int
    returns_in: int
    how: str
    """`record/call/cue`: where the editor put it, what its subject is called on return, and how its topic comes up."""


@dataclass(eq=False)
class Subject:
    kind: Kind
    name: str
    given: str = ""
    gender: int = 2
    """An index into the rules for pronouns."""
    alias: str = ""
    aspects: set[str] = field(default_factory=set)
    """Those that are settled, and that nothing may overwrite."""

    @property
    def noun(self) -> str:
        return "person" if self.given else self.kind


@dataclass(frozen=True)
class Detail:
    subject: Subject
    aspect: str
    predicate: str
    value: str
    cues: dict[str, str]
    """Ways to bring it up without giving its value away."""


@dataclass
class Stage:
    called: dict[Subject, str] = field(default_factory=dict)
    plants: list[tuple[Detail, str]] = field(default_factory=list)
    touches: list[tuple[Detail, str]] = field(default_factory=list)
    named: list[Subject] = field(default_factory=list)
    """Those whose alias is given here."""
    dying: list[Subject] = field(default_factory=list)

    def of(self, *kinds: Kind) -> list[Subject]:
        return [subject for subject in self.called if subject.kind in kinds]

    def has_room(self, kind: Kind) -> bool:
        duties = len(self.plants) + len(self.touches) + len(self.named)
        return len(self.of(kind)) < _ROOM[kind] and duties < _DUTIES and len(self.plants) < 2


class World:
    def __init__(self, words: Words, chapters: int, facts: int) -> None:
        self._words, self._random = words, words.random
        self._names: set[str] = set()
        self._markers: set[str] = set()
        self._givens = [(given, gender) for gender, rule in enumerate(("man", "woman")) for given in words.rules[rule]]
        self._random.shuffle(self._givens)
        self._sole = [self._givens.pop() for _ in range(_SOLE_GIVEN_NAMES)]
        self.leads = [self._subject("major", sole=True) for _ in range(self._random.randint(5, 6))]
        self.stages = {chapter: Stage() for chapter in range(1, chapters + 1)}
        self.planted: list[Planted] = []
        for index, kind in enumerate(KINDS):
            self._plant_all(kind, len(range(index, facts, len(KINDS))))
        self.planted.sort(key=lambda fact: fact.planted_in)
        self._crowd()

    def detail(self, subject: Subject, *, marked: bool = False) -> Detail | None:
        """Planted details and idle ones are made alike, so that nothing but the schedule tells them apart."""
        words = self._words
        aspect, predicate, *rewordings = words.pick(f"{subject.noun}_topic").split(";")
        bound = {"kin": words.pick("kin"), **self.pronouns(subject)}
        aspect = words.fill(aspect, bound)
        if aspect in subject.aspects:
            return None
        subject.aspects.add(aspect)
        rule = next(rule for rule in VALUES if f"{{{rule}}}" in predicate)
        value = words.fresh(lambda: words.say(rule), self._markers if marked else set(self._markers))
        plain = words.say("topic_of_person" if subject.given else "topic_of_thing", aspect=aspect, **bound)
        phrases = [plain, *(words.fill(phrase, bound) for phrase in rewordings)]
        cues = dict(zip(_LEAD_CUES, phrases, strict=False))
        return Detail(subject, aspect, words.fill(predicate, {rule: value}), value, cues)

    def pronouns(self, subject: Subject) -> dict[str, str]:
        return {rule: self._words.rules[rule][subject.gender] for rule in ("he", "his")}

    def _subject(self, kind: Kind, *, sole: bool = False) -> Subject:
        words = self._words
        if kind in ("place", "object"):
            return Subject(kind, words.fresh(lambda: words.say(f"{kind}_name"), self._names))
        given, gender = self._sole.pop() if sole else self._random.choice(self._givens)
        return Subject(kind, words.fresh(lambda: words.say("full_name", given=given), self._names), given, gender)

    def _nickname(self, subject: Subject, stage: Stage) -> None:
        subject.alias = self._words.fresh(lambda: self._words.say(f"{subject.kind}_alias"), self._names)
        stage.named.append(subject)

    def _deck(self, shares: dict[str, int], count: int) -> list[str]:
        """Dealt rather than drawn, so that every seed has the same mix."""
        cards = [label for label, share in shares.items() for _ in range(share)]
        deck = [cards[(2 * index + 1) * len(cards) // (2 * count)] for index in range(count)]
        self._random.shuffle(deck)
        return deck

    def _plant_all(self, kind: Kind, count: int) -> None:
        farthest = max(_NEAREST, len(self.stages) * 9 // 10)
        records = self._deck(_MINOR_RECORDS if kind == "minor" else _RECORDS, count)
        calls = self._deck(_CALLS[kind], count)
        cues = self._deck(_LEAD_CUES if kind == "major" else _CUES, count)
        for index, (record, call, cue) in enumerate(zip(records, calls, cues, strict=True)):
            distance = farthest - (farthest - _NEAREST) * index // max(1, count - 1)
            self._plant(kind, distance, record, "name" if call == "given" and not self._sole else call, cue)

    def _plant(self, kind: Kind, distance: int, record: str, call: str, cue: str) -> None:
        stages = self.stages
        starts = [
            chapter
            for chapter in range(1, len(stages) - distance + 1)
            if stages[chapter].has_room(kind) and stages[chapter + distance].has_room(kind)
        ]
        if not starts:
            raise BadInput(f"{len(stages)} chapters have no room for so many facts. Ask for more chapters.")
        first = self._random.choice(starts)
        last = first + distance
        # A given name that two people share would leave no way to know who has returned.
        subject = self._random.choice(self.leads) if kind == "major" else self._subject(kind, sole=call == "given")
        detail = next(filter(None, (self.detail(subject, marked=True) for _ in range(1000))), None)
        if detail is None:
            raise BadInput("The seeded story has run out of topics. Ask for fewer facts.")
        stages[first].called[subject] = subject.name
        stages[first].plants.append((detail, record))
        if kind != "major":
            visits = self._visits(subject, first, last, earlier=record != "role")
            if call == "alias":
                self._nickname(subject, stages[self._random.choice([first, *visits])])
        stages[last].called[subject] = {"name": subject.name, "given": subject.given, "alias": subject.alias}[call]
        if cue != "uncued":
            stages[last].touches.append((detail, cue))
        self.planted.append(Planted(kind, subject.name, detail.value, first, last, f"{record}/{call}/{cue}"))

    def _visits(self, subject: Subject, first: int, last: int, *, earlier: bool) -> list[int]:
        """None falls just before the return, where the recent chapters would bring the subject to mind anyway."""
        between = range(first + 1, last - _NEAREST + 1)
        chapters = self._random.sample(between, min(len(between), self._random.choice((0, 0, 1, 2, 3, 4))))
        if earlier and first > 1 and self._random.random() < 0.3:
            chapters.append(self._random.randrange(max(1, first - 40), first))
        chapters = [chapter for chapter in chapters if self.stages[chapter].has_room(subject.kind)]
        for chapter in chapters:
            self.stages[chapter].called[subject] = subject.name
        return chapters

    def _crowd(self) -> None:
        random = self._random
        known: dict[Kind, list[Subject]] = {"minor": [], "place": [], "object": []}
        for stage in self.stages.values():
            leads = random.choice((2, 3, 3, 3))
            while len(stage.of("major")) < leads:
                lead = random.choices(self.leads, (8, 4, 3, 3, 3, 3)[: len(self.leads)])[0]
                stage.called[lead] = lead.name
            for kind, extras in known.items():
                for _ in range(random.randint(1, _ROOM[kind]) - len(stage.of(kind))):
                    self._extra(kind, extras, stage)
            mortal = [subject for subject in stage.of("minor") if subject in known["minor"][:-3]]
            if mortal and random.random() < 0.04:
                stage.dying.append(mortal[0])
                known["minor"].remove(mortal[0])
            order = list(stage.called.items())
            random.shuffle(order)
            stage.called = dict(order)

    def _extra(self, kind: Kind, extras: list[Subject], stage: Stage) -> None:
        random = self._random
        # Mostly those lately met, sometimes a regular from the start, and sometimes anyone at all.
        circle = random.choices((extras[-8:], extras[:10], extras), (6, 2, 2))[0]
        free = [subject for subject in circle if subject not in stage.called]
        if free and (random.random() > 0.22 or len(extras) >= 500):
            subject = random.choice(free)
            stage.called[subject] = subject.alias if subject.alias and random.random() < 0.3 else subject.name
            return
        subject = self._subject(kind)
        extras.append(subject)
        if random.random() < 0.1 and stage.has_room(kind):
            self._nickname(subject, stage)
        stage.called[subject] = subject.name
