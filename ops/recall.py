#!/usr/bin/env python3
"""Write a seeded serial as a real book, and measure the size of its briefs and what they recall."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from inline import drive, simulated
from seeded_story import Story

from novelq.llm.calls import Brief
from novelq.settings import Settings
from novelq.simulator.order import Order
from novelq.store.book import Book
from novelq.store.library import Library
from novelq.store.records import Run, Spec
from novelq.story.language import Language
from novelq.story.plans import Outline
from novelq.story.shape import chapter_of

_PREMISES = {"en": "A river town's long feud.", "zh": "一座河边小城的漫长恩怨。"}


def told_by(story: Story, brief: Brief) -> str:
    """The story's own answer where it has one, and otherwise the simulator's."""
    order = Order.read(brief.label, brief.user)
    chapter = chapter_of(order.scope) or 0
    match order.step:
        case "foundation":
            return json.dumps(json.loads(simulated(brief)) | {"cast": [lead.model_dump() for lead in story.leads]})
        case "outline":
            chapters = range(order.number("first chapter", 1), order.number("last chapter", 1) + 1)
            return Outline(fixed=[], chapters=[story.entry(number) for number in chapters]).model_dump_json()
        case "plan":
            return story.plan(chapter).model_dump_json()
        case "draft":
            return story.text(chapter)
        case "facts":
            return story.facts(chapter).model_dump_json()
    return simulated(brief)


def new_book(root: Path, language: str, chapters: int, words: int, window: int) -> Book:
    spec = Spec(
        id="seeded", premise=_PREMISES[language], language=language, chapters=chapters, words=words, rehearsal=True
    )
    run = Run(driver="embedded", name="seeded", window=window, models=Settings().choices({}))
    return Library(root).create("seeded", spec, run)


def measure(seed: int, language: str, chapters: int, window: int, root: Path) -> None:
    story = Story(seed, Language(language), chapters)
    book = new_book(root, language, chapters, 3000, window)
    sizes: list[tuple[int, str, int]] = []
    found = {}
    for brief in drive(book, lambda brief: told_by(story, brief)):
        scope, _, step = brief.label.partition("/")
        chapter = chapter_of(scope)
        sizes.append((chapter or (book.contents.span(scope).last if ":" in scope else 0), step, brief.tokens))
        for fact in story.planted:
            if fact.returns_in == chapter and step in ("draft", "check"):
                found[fact, step] = fact.marker in brief.user
    print(f"seed {seed}, {language}, window {window}: {book.contents.committed} chapters committed")
    for step in dict.fromkeys(step for _, step, _ in sizes):
        early, late, most = (
            max((size for chapter, name, size in sizes if name == step and chapter in span), default=0)
            for span in (range(51, 151), range(chapters - 99, chapters + 1), range(chapters + 1))
        )
        if early:
            print(f"{step:15} 51-150 {early:6,}, last 100 {late:6,} ({late / early:.2f}x), in all {most:6,}")
    lost = [fact for fact in story.planted if not all(found.get((fact, step)) for step in ("draft", "check"))]
    for step in ("draft", "check"):
        print(f"{step}: {sum(bool(found.get((fact, step))) for fact in story.planted)} of {len(story.planted)} facts")
    print(f"both: {1 - len(lost) / len(story.planted):.1%}. Missed: {dict(Counter(fact.how for fact in lost))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--language", choices=_PREMISES, default="en")
    parser.add_argument("--chapters", type=int, default=1000)
    parser.add_argument("--window", type=int, default=4)
    parser.add_argument("--library", type=Path, help="keep the book there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.seed, options.language, options.chapters, options.window, options.library or Path(scratch))
