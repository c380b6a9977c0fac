"""A chapter's brief as it would go out now, and what there was no room for."""

from novelq.errors import BadInput
from novelq.flow.gate import brief_of
from novelq.steps.catalogue import STEPS
from novelq.store.book import Book
from novelq.story.shape import chapter_scope
from novelq.story.values import Value

SHOWN = ("plan", "draft", "polish", "facts", "check")


class Context(Value):
    chapter: int
    step: str
    tokens: int
    budget: int
    system: str
    user: str
    left_out: dict[str, list[str]]  # by section


def context_of(book: Book, chapter: int, name: str | None = None) -> Context:
    """By default the draft's, or the plan's until there is one."""
    contents, scope = book.contents, chapter_scope(chapter)
    if not 1 <= chapter <= contents.chapters:
        raise BadInput(f"{book.name} has no chapter {chapter}: it has {contents.chapters}.")
    if not contents.entry(chapter):
        raise BadInput(f"Chapter {chapter} has not been outlined yet, so it has no brief.")
    version, planned = contents.working(chapter), contents.has(scope, "plan")
    ready = dict(zip(SHOWN, (True, planned, version and planned, version, version and version.read), strict=True))
    name = name or ("draft" if planned else "plan")
    if not ready.get(name):
        choices = ", ".join(step for step in SHOWN if ready[step])
        raise BadInput(f"Chapter {chapter} has no brief for {name!r} yet. Choose from: {choices}.")
    step = STEPS[name](contents, scope)
    brief, memory = brief_of(book, step, book.run.models[step.role])
    return Context(
        chapter=chapter,
        step=name,
        tokens=brief.tokens,
        budget=step.budget(book.run.brief_tokens),
        system=brief.system,
        user=brief.user,
        left_out=memory.left_out,
    )
