"""What happens in each chapter of the seeded story, and what its editor records."""

from dataclasses import dataclass, field
from typing import Literal, TypeVar

from seeded_words import Words, capital
from seeded_world import Detail, Stage, Subject, World

from novelq.story.facts import Alias, Days, Facts, Fate, Happening, Knowledge, Newcomer, Relationship, State, Thread
from novelq.story.measures import tokens
from novelq.story.values import Value

_Note = TypeVar("_Note", bound=Value)


@dataclass
class Chapter:
    stage: Stage
    days: Days
    events: list[str] = field(default_factory=list)
    musts: list[str] = field(default_factory=list)
    """Clauses that the prose holds however short it is."""
    asides: list[str] = field(default_factory=list)
    """Clauses that it holds if it has the room."""
    notes: list[Value] = field(default_factory=list)

    def noted(self, kind: type[_Note]) -> list[_Note]:
        return [note for note in self.notes if type(note) is kind]


class _Trait(State):
    """Tells a trait from a state among a chapter's notes."""


def scene(world: World, words: Words, stage: Stage, *, without: Subject | None = None) -> dict[str, str]:
    """Binds two people, a place and an object from the stage, by what the chapter calls them."""
    random = words.random
    a = random.choice([lead for lead in stage.of("major") if lead is not without])
    b = random.choice([person for person in stage.of("major", "minor") if person not in (a, without)])
    place, article = random.choice(stage.of("place")), random.choice(stage.of("object"))
    called = stage.called
    return {"a": called[a], "b": called[b], "place": called[place], "object": called[article], **world.pronouns(a)}


class Chronicle:
    """Goes through the book once and in order, since threads, days and traits depend on all that went before."""

    def __init__(self, world: World, words: Words) -> None:
        self._world, self._words, self._random = world, words, words.random
        self._met = set(world.leads)
        self._details: dict[Subject, list[Detail]] = {}
        self._open: list[str] = []
        self._said: set[str] = set()
        self.chapters: dict[int, Chapter] = {}
        self.facts: dict[int, Facts] = {}
        day = 1
        for number, stage in world.stages.items():
            last = day + self._random.choice((0, 0, 0, 1))
            self._now = self.chapters[number] = Chapter(stage, Days(first=day, last=last))
            self.facts[number] = self._write()
            day = last + self._random.choice((0, 1, 1, 2, 5))

    def _write(self) -> Facts:
        now, random = self._now, self._random
        self._outline()
        self._introduce()
        for detail, record in now.stage.plants:
            now.musts.append(self._record(detail, record))
        self._move_threads()
        now.notes.append(Happening(when=self._when(), what=capital(now.events[0])))
        summary = self._words.space.join(map(self._words.stopped, now.events[:3] + now.events[4:][-1:]))
        mood = self._say("feeling")
        size = random.randint(510, 600)
        while tokens(self._facts(summary, mood).model_dump_json()) < size:
            self._note_something()
        random.shuffle(now.notes)
        return self._facts(summary, mood)

    def _facts(self, summary: str, mood: str) -> Facts:
        now = self._now
        return Facts(
            summary=summary,
            mood=mood,
            timeline=now.noted(Happening),
            states=now.noted(State),
            knowledge=now.noted(Knowledge),
            relationships=now.noted(Relationship),
            threads=now.noted(Thread),
            new_cast=now.noted(Newcomer),
            present=[person.name for person in now.stage.of("major", "minor")],
            traits=[State(subject=note.subject, aspect=note.aspect, value=note.value) for note in now.noted(_Trait)],
            aliases=now.noted(Alias),
            fates=now.noted(Fate),
            days=now.days,
        )

    def _scene(self, without: Subject | None = None) -> dict[str, str]:
        return scene(self._world, self._words, self._now.stage, without=without)

    def _say(self, rule: str, without: Subject | None = None, /, **bound: str) -> str:
        return self._words.say(rule, **self._scene(without) | bound)

    def _when(self) -> str:
        return self._say("when", day=str(self._now.days.first))

    def _event(self, rule: str, subject: str = "") -> str:
        return self._words.fresh(lambda: self._say(rule, subject=subject), self._said)

    def _outline(self) -> None:
        now, stage, random = self._now, self._now.stage, self._random
        now.events += [self._event("event") for _ in range(2)]
        now.events += [self._event(f"{thing.kind}_event", stage.called[thing]) for thing in stage.of("place", "object")]
        now.asides += now.events
        touches = [self._touch(detail, cue) for detail, cue in stage.touches]
        now.musts += touches
        # Idle details come up again too, so that a touch is no sign of a planted fact.
        if (idle := self._details.get(random.choice(list(stage.called)))) and random.random() < 0.4:
            detail = random.choice(idle)
            touches.append(self._touch(detail, random.choice(list(detail.cues))))
            now.asides.append(touches[-1])
        now.events += touches
        random.shuffle(now.events)
        for person in stage.dying:
            now.events.append(self._say("dying", subject=stage.called[person]))
            now.notes.append(Fate(name=person.name, fate="dead"))

    def _touch(self, detail: Detail, cue: str) -> str:
        subject = detail.subject
        rule = "person_touch" if subject.given else "thing_touch"
        bound = {"subject": self._now.stage.called[subject], "topic": detail.cues[cue]}
        return self._words.fresh(lambda: self._say(rule, subject, **bound), self._said)

    def _introduce(self) -> None:
        now = self._now
        roles = {detail.subject for detail, record in now.stage.plants if record == "role"}
        for person in now.stage.of("minor"):
            if person not in self._met and person not in roles:
                role = self._say("role")
                now.notes.append(Newcomer(name=person.name, role=role, speech=self._say("speech")))
                now.asides.append(self._say("meeting", subject=person.name, role=role))
        self._met.update(now.stage.called)
        for subject in now.stage.named:
            now.notes.append(Alias(name=subject.name, also=subject.alias))
            now.musts.append(self._say("naming", subject=subject.name, alias=subject.alias))

    def _move_threads(self) -> None:
        random = self._random
        moves: list[tuple[str, Literal["opened", "advanced", "closed"]]] = []
        if self._open:
            name = random.choice(self._open[-5:] if random.random() < 0.8 else self._open)
            if random.random() < len(self._open) / 60:
                self._open.remove(name)
                moves.append((name, "closed"))
            else:
                moves.append((name, "advanced"))
        if not moves or random.random() < 0.3:
            self._open.append(self._event("thread"))
            moves.append((self._open[-1], "opened"))
        for name, move in moves:
            note = self._say("thread_end" if move == "closed" else "thread_note")
            self._now.notes.append(Thread(name=name, move=move, note=capital(note)))
            self._now.asides.append(self._say("threading", subject=name, value=note))

    def _statement(self, name: str, aspect: str, predicate: str) -> str:
        return self._words.say("statement", subject=name, aspect=aspect, value=predicate)

    def _record(self, detail: Detail, record: str) -> str:
        """Notes the detail in one of the editor's ways, and returns the clause that tells it in the prose."""
        subject, notes = detail.subject, self._now.notes
        statement = self._statement(subject.name, detail.aspect, detail.predicate)
        hearer = self._scene(subject)["a"]
        if record in ("trait", "state"):
            section = _Trait if record == "trait" else State
            notes.append(section(subject=subject.name, aspect=detail.aspect, value=self._words.bare(detail.predicate)))
        elif record == "knowledge":
            notes.append(Knowledge(who=hearer, what=capital(statement)))
        elif record == "timeline":
            notes.append(Happening(when=self._when(), what=self._say("learning", subject=hearer, news=statement)))
        elif record == "role":
            role = self._say("role_with", aspect=detail.aspect, value=detail.predicate)
            notes.append(Newcomer(name=subject.name, role=role, speech=self._say("speech")))
        return self._statement(self._now.stage.called[subject], detail.aspect, detail.predicate)

    def _note_something(self) -> None:
        now, random = self._now, self._random
        subjects = list(now.stage.called)
        subject = random.choices(subjects, [3 if subject.kind == "major" else 1 for subject in subjects])[0]
        chance = random.random()
        if chance < (0.07 if subject.kind == "major" else 0.2):
            if detail := self._world.detail(subject):
                self._details.setdefault(subject, []).append(detail)
                record = random.choices(("trait", "state", "knowledge", "timeline", "prose"), (3, 4, 1, 1, 1))[0]
                now.asides.append(self._record(detail, record))
        elif not subject.given or chance < 0.48:
            self._note_state(subject, f"{subject.noun}_state")
        elif chance < 0.72:
            self._note_state(subject, "passing_state" if subject.kind == "major" else "look")
        elif chance < 0.88:
            news = self._say("news", subject)
            now.notes.append(Knowledge(who=subject.name, what=capital(news)))
            now.asides.append(self._say("learning", subject=now.stage.called[subject], news=news))
        else:
            self._note_relationship(subject)

    def _note_state(self, subject: Subject, rule: str) -> None:
        now = self._now
        aspect, predicate = self._say(rule).split(";")
        stated = any((state.subject, state.aspect) == (subject.name, aspect) for state in now.noted(State))
        if stated or aspect in subject.aspects:
            return
        if rule == "look":
            subject.aspects.add(aspect)
        section = _Trait if rule == "look" else State
        now.notes.append(section(subject=subject.name, aspect=aspect, value=self._words.bare(predicate)))
        now.asides.append(self._statement(now.stage.called[subject], aspect, predicate))

    def _note_relationship(self, person: Subject) -> None:
        now = self._now
        other, standing = self._scene(person)["a"], self._say("relation")
        if all({known.one, known.other} != {person.name, other} for known in now.noted(Relationship)):
            now.notes.append(Relationship(one=person.name, other=other, standing=standing))
            now.asides.append(self._say("relating", subject=now.stage.called[person], other=other, value=standing))
