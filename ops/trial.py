#!/usr/bin/env python3
"""Put chapters with planted contradictions, and clean ones, to a model's `facts` and `check`.

CASES is a JSON list of {"book", "chapter", "find", "replace"}; a clean case has no "find". Each book in the library is
written again, from its own artifacts, up to the chapter. Only that chapter's facts and check go to the model.
"""

import argparse
import json
import tempfile
from pathlib import Path

from inline import drive, simulated

from novelq import settings
from novelq.llm import endpoints
from novelq.llm.calls import Brief
from novelq.llm.models import Models
from novelq.llm.transcript import Transcript
from novelq.steps.verdicts import verdict_of
from novelq.store.book import Book
from novelq.store.library import Library
from novelq.story.editing import Verdict
from novelq.story.shape import chapter_of, chapter_scope


def verdict(source: Book, chapter: int, find: str, replace: str, models: Models, scratch: Path) -> Verdict:
    contents, tried = source.contents, chapter_scope(chapter)

    def respond(brief: Brief) -> str:
        scope, _, step = brief.label.partition("/")
        version = contents.version(chapter_of(scope) or 0)
        if scope == tried and step in ("facts", "check"):
            return models.ask(Transcript(brief)).text
        if version and step == "draft":
            assert scope != tried or find in version.text, f"chapter {chapter} doesn't have {find!r}"
            return version.text.replace(find, replace, 1) if scope == tried else version.text
        if version and step == "facts":
            return version.facts.model_dump_json()
        done = contents.history.latest(scope, step)
        if done and step != "check":
            return contents.artifacts.text(done)
        return json.dumps(json.loads(simulated(brief)) | {"findings": []})

    book = Library(scratch).create(source.name, source.spec, source.run.model_copy(update={"window": 1}))
    with book.transaction():
        book.add_decision("global", "rules", contents.guidance.to_bytes())
    for _ in drive(book, respond):
        if check := book.contents.history.latest(tried, "check"):
            return verdict_of(book.contents, check.key, chapter)
    raise SystemExit(f"Chapter {chapter} never reached its check.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    standing = settings.load()
    for case in json.loads(parser.parse_args().cases.read_text("utf-8")):
        with tempfile.TemporaryDirectory() as scratch:
            source, models = Library(standing.library).open(case["book"]), Models(endpoints.from_settings(standing))
            found = verdict(
                source, case["chapter"], case.get("find", ""), case.get("replace", ""), models, Path(scratch)
            )
        print(json.dumps(case | {"blocking": [one.model_dump() for one in found.blocking]}), flush=True)
