"""Steps that need no call: their answer is on disk and not in the log, or code can give it."""

import json
from contextlib import suppress

from novelq.errors import Miss
from novelq.steps.step import ModelStep, Step
from novelq.store import files
from novelq.store.book import Book
from novelq.store.records import Stored
from novelq.story.values import digest


def adopt(book: Book, step: Step) -> bool:
    if not isinstance(step, ModelStep):
        return False
    if content := _left_over(book, step):
        stored = Stored(artifact=step.artifact, digest=digest(content))
    elif content := step.foregone():
        stored = book.contents.artifacts.put(step.artifact, content)
    else:
        return False
    details = {"basis": step.basis, "asked": step.asked(), **step.marks(content)}
    book.add_checkpoint(stored, scope=step.scope, step=step.name, key=step.key, **details)
    return True


def _left_over(book: Book, step: ModelStep) -> bytes | None:
    """An artifact under this step's key is its answer, whose checkpoint a crash or an older log has left out."""
    with suppress(ValueError, Miss):
        content = files.read(book.path / step.artifact)
        if content and (json.loads(content) if step.answer else step.accept(content.decode()) == content):
            return content
    return None
