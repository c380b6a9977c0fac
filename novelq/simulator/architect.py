"""Answers to the architect's steps. The sizes, in tokens, add up to the reference reply sizes."""

import math
import re

from novelq.simulator.order import Order
from novelq.simulator.scribe import Scribe
from novelq.story.lengths import length_in
from novelq.story.plans import Entry, Foundation, Lead, Narration, Outline, Part, Plan, Scene, VolumePlan
from novelq.story.steering import Redo, Steering, Voice

_CHAPTER = re.compile(r"(?:[Cc]hapter |第)(\d{1,5})")
_CHAPTERS_A_VOLUME = 40
_CHAPTERS_AN_ARC = 8


def foundation(order: Order, scribe: Scribe) -> Foundation:
    unsized = order.number("outlined chapters", max(scribe.dice.randint(12, 30), order.number("volumes", 1)))
    chapters = order.number("chapters", unsized)
    volumes = order.number("volumes", math.ceil(chapters / _CHAPTERS_A_VOLUME))
    return Foundation(
        title=scribe.title(),
        synopsis=scribe.line(770),
        narration=Narration(**{aspect: scribe.line(40) for aspect in Narration.model_fields}),
        cast=[_lead(name, scribe, 1000 // len(scribe.cast)) for name in scribe.cast],
        world_rules=[scribe.line(45) for _ in range(8)],
        author_rules=[],
        ending=scribe.line(150),
        volumes=_parts(scribe, chapters, volumes),
    )


def volume_plan(order: Order, scribe: Scribe) -> VolumePlan:
    chapters = order.number("chapters", 12)
    arcs = order.number("arcs", math.ceil(chapters / _CHAPTERS_AN_ARC))
    return VolumePlan(arcs=_parts(scribe, chapters, arcs), ending=scribe.line(100))


def outline(order: Order, scribe: Scribe) -> Outline:
    first = order.number("first chapter", 1)
    last = max(first, order.number("last chapter", first))
    wanted = order.numbers("only chapters") or range(first, last + 1)
    return Outline(fixed=scribe.sentences(2), chapters=[_entry(number, scribe) for number in wanted])


def steer(order: Order, scribe: Scribe) -> Steering:
    """A note is a length if it states one, is about the chapters that it names, and is otherwise a rule."""
    note, committed = order.chapter, sum(order.numbers("committed chapters"))
    named, words = [int(number) for number in _CHAPTER.findall(note)], length_in(note)
    ahead = [number for number in named if number > committed]
    return Steering(
        reading=scribe.line(40),
        rule=None if named or words else note or scribe.sentence(),
        banned=[],
        plan=note if ahead else None,
        outlined=ahead,
        words=words,
        chapters=None,
        rewrites=[Redo(chapter=number, reason=note) for number in named if number <= committed],
    )


def eager_steer(order: Order, scribe: Scribe) -> Steering:
    """It wants every committed chapter rewritten too."""
    chapters = range(1, sum(order.numbers("committed chapters")) + 1)
    return steer(order, scribe).model_copy(
        update={"rewrites": [Redo(chapter=n, reason=scribe.sentence()) for n in chapters]}
    )


def voice(order: Order, scribe: Scribe) -> Voice:
    return Voice(**{part: scribe.line(40) for part in Voice.model_fields if part != "never"}, never=scribe.sentences(3))


def plan(order: Order, scribe: Scribe) -> Plan:
    scenes = [
        Scene(
            setting=scribe.sentence(),
            goal=scribe.sentence(),
            obstacle=scribe.sentence(),
            turn=scribe.sentence(),
            subtext=scribe.sentence(),
            share=share,
        )
        for share in scribe.dice.sample([25, 35, 40], 3)
    ]
    return Plan(scenes=scenes, must=scribe.sentences(3), must_not=scribe.sentences(2), skip=scribe.sentences(2))


def _lead(name: str, scribe: Scribe, size: int) -> Lead:
    role, want, flaw, speech = (scribe.line(size // 5) for _ in range(4))
    return Lead(name=name, role=role, want=want, flaw=flaw, speech=speech, sample=scribe.sentence())


def _parts(scribe: Scribe, chapters: int, count: int) -> list[Part]:
    count = min(count, chapters)
    each, spare = divmod(chapters, count)
    return [
        Part(title=scribe.title(), story=scribe.line(480 // count - 12), chapters=each + (index < spare))
        for index in range(count)
    ]


def _entry(number: int, scribe: Scribe) -> Entry:
    return Entry(
        number=number,
        title=scribe.title(),
        opening=scribe.sentence(),
        events=scribe.sentences(scribe.dice.randint(2, 3)),
        change=scribe.sentence(),
        cast=scribe.pair(),
        threads=[scribe.dice.choice(scribe.stock.threads)],
        closing=scribe.sentence(),
        hook=scribe.sentence(),
        day=number,
    )
