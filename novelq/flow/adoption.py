"""Taking back an answer that is on disk and not in the log."""

import json

from novelq.errors import Miss
from novelq.steps.step import ModelStep, Step
from novelq.store import files
from novelq.store.book import Book
from novelq.store.records import Stored
from novelq.story.values import digest


def adopt(book: Book, step: Step) -> bool:
    """An artifact under this step's key is its answer, whose checkpoint a crash or an older log has left out."""
    if not isinstance(step, ModelStep) or not (content := files.read(book.path / step.artifact)):
        return False
    try:
        if not (json.loads(content) if step.answer else step.accept(content.decode()) == content):
            return False
    except (ValueError, Miss):
        return False
    stored = Stored(artifact=step.artifact, digest=digest(content))
    book.add_checkpoint(stored, scope=step.scope, step=step.name, key=step.key, basis=step.basis)
    return True
