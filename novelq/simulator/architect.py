"""Answers to the architect's steps. The sizes, in tokens, add up to the reference reply sizes."""

import math

from novelq.simulator.order import Order
from novelq.simulator.scribe import Scribe
from novelq.story.plans import Entry, Foundation, Lead, Narration, Outline, Part, Plan, Scene, VolumePlan

_CHAPTERS_A_VOLUME = 40
_CHAPTERS_AN_ARC = 8


def foundation(order: Order, scribe: Scribe) -> Foundation:
    chapters = order.number("chapters", max(scribe.dice.randint(12, 30), order.number("volumes", 1)))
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
    return Outline(fixed=scribe.sentences(2), chapters=[_entry(number, scribe) for number in range(first, last + 1)])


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
