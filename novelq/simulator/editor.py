"""Answers to the steps that read chapters. The sizes, in tokens, add up to the reference reply sizes."""

import re
from typing import Literal

from novelq.simulator.order import Order
from novelq.simulator.scribe import Scribe
from novelq.story import editing
from novelq.story.editing import (
    ASPECTS,
    ArcSummary,
    Check,
    Edit,
    Finding,
    LineEdit,
    Review,
    Revision,
    Ruling,
    Score,
    Snapshot,
    VolumeSummary,
)
from novelq.story.facts import Days, FactChanges, Facts, Happening, Knowledge, Newcomer, Relationship, State, Thread
from novelq.story.measures import tokens

_SENTENCE = re.compile(r"[\"“]?\w[^.!?。！？\n]*[.!?。！？]*[\"”]?")
_MOVES: tuple[Literal["opened", "advanced", "closed"], ...] = ("opened", "opened", "advanced", "advanced", "closed")
_EDITED_TOKENS = 220
_QUOTED_FROM = 20_000  # characters


def facts(order: Order, scribe: Scribe) -> Facts:
    dice = scribe.dice
    one, other = scribe.pair()
    newcomers = dice.sample(scribe.strangers, 1) if scribe.strangers and dice.random() < 0.2 else []
    return Facts(
        summary=scribe.line(150),
        mood=scribe.sentence(),
        timeline=[Happening(when=scribe.word("when"), what=scribe.sentence()) for _ in range(3)],
        states=[
            State(subject=scribe.name(), aspect=aspect, value=scribe.sentence())
            for aspect in dice.sample(scribe.stock.aspects, 3)
        ],
        knowledge=[Knowledge(who=name, what=scribe.sentence()) for name in scribe.pair()],
        relationships=[Relationship(one=one, other=other, standing=scribe.sentence())],
        threads=[
            Thread(name=name, move=dice.choice(_MOVES), note=scribe.sentence())
            for name in dice.sample(scribe.stock.threads, 2)
        ],
        new_cast=[Newcomer(name=name, role=scribe.sentence(), speech=scribe.sentence()) for name in newcomers],
        present=[one, other, *newcomers],
        days=Days(first=day, last=day) if (day := order.number("planned day", 0)) > 1 else None,
    )


def check(order: Order, scribe: Scribe) -> Check:
    if scribe.dice.random() < 0.25:
        return _check_finding("note", order, scribe)
    return Check(reading=scribe.line(190), rulings=_rulings(order, scribe), findings=[])


def blocking_check(order: Order, scribe: Scribe) -> Check:
    return _check_finding("contradiction", order, scribe)


def objecting_check(order: Order, scribe: Scribe) -> Check:
    """It blocks a chapter until that has been revised."""
    return (check if scribe.stock.mended in order.chapter else blocking_check)(order, scribe)


def polish(order: Order, scribe: Scribe) -> LineEdit:
    return LineEdit(edits=_edits(order, scribe))


def revise(order: Order, scribe: Scribe) -> Revision:
    edits = _edits(order, scribe)
    edits[:1] = [
        Edit(find=edit.find, replace=edit.replace + scribe.stock.space + scribe.stock.mended) for edit in edits[:1]
    ]
    changes = _no_changes()
    if scribe.dice.random() < 0.2:
        changes = changes.model_copy(update={"mood": scribe.sentence()})
    return Revision(edits=edits, facts=changes)


def idle_revision(order: Order, scribe: Scribe) -> Revision:
    return Revision(edits=[Edit(find=text, replace=text) for text in _passages(order, scribe)], facts=_no_changes())


def review(order: Order, scribe: Scribe) -> Review:
    scores = [
        Score(
            aspect=aspect,
            quote=_quote(order.chapter, scribe),
            evidence=scribe.line(40),
            score=scribe.dice.randint(7, 9),
        )
        for aspect in ASPECTS
    ]
    return Review(scores=scores, advice=[scribe.line(30) for _ in range(3)])


def harsh_review(order: Order, scribe: Scribe) -> Review:
    """It sends the arc's first chapter back."""
    quote = _quote(order.chapter.partition("\n\n")[2].partition("\n")[0], scribe)
    sent_back = editing.Order(
        chapter=order.number("first chapter", 1), quote=quote, reason=scribe.line(30), kind="rewrite"
    )
    return review(order, scribe).model_copy(update={"orders": [sent_back]})


def arc_summary(order: Order, scribe: Scribe) -> ArcSummary:
    cast = [Snapshot(name=name, standing=scribe.line(220 // len(scribe.cast))) for name in scribe.cast]
    return ArcSummary(summary=scribe.line(330), cast=cast)


def volume_summary(order: Order, scribe: Scribe) -> VolumeSummary:
    return VolumeSummary(summary=scribe.line(590))


def _check_finding(kind: Literal["note", "contradiction"], order: Order, scribe: Scribe) -> Check:
    finding = Finding(kind=kind, quote=_quote(order.chapter, scribe), problem=scribe.line(45), fix=scribe.line(30))
    return Check(reading=scribe.line(90), rulings=_rulings(order, scribe), findings=[finding])


def _rulings(order: Order, scribe: Scribe) -> list[Ruling]:
    return [Ruling(doubt=label, why=scribe.sentence(), fault=False) for label in order.lines.get("doubts", "").split()]


def _quote(text: str, scribe: Scribe) -> str:
    return str(scribe.dice.choice(_SENTENCE.findall(re.sub("(?m)^## .*", "", text[:_QUOTED_FROM])) or [""]))


def _edits(order: Order, scribe: Scribe) -> list[Edit]:
    return [Edit(find=text, replace=scribe.prose(scribe.language.length(text))) for text in _passages(order, scribe)]


def _no_changes() -> FactChanges:
    return FactChanges.model_validate(dict.fromkeys(FactChanges.model_fields))


def _passages(order: Order, scribe: Scribe) -> list[str]:
    """One to three runs of sentences that don't overlap and that each occur once. At worst, the whole chapter."""
    text = order.chapter
    sentences = list(_SENTENCE.finditer(text))
    if not sentences:
        return [text] if text else []
    count = min(scribe.dice.randint(1, 3), len(sentences))
    stretch = len(sentences) // count
    run = max(1, min(stretch // 3, round(stretch * _EDITED_TOKENS / tokens(text))))
    starts = [index * stretch + scribe.dice.randint(0, stretch - run) for index in range(count)]
    passages = [text[sentences[start].start() : sentences[start + run - 1].end()] for start in starts]
    return [passage for passage in passages if text.find(passage) == text.rfind(passage)] or [text]
