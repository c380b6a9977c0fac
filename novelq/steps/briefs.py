"""Filling a step's template to make its brief."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from novelq.llm.calls import Brief
from novelq.settings import Choice
from novelq.steps.schema import schema_of, sketch_of
from novelq.steps.step import ModelStep
from novelq.story.measures import tokens
from novelq.story.shape import GLOBAL, chapter_of

if TYPE_CHECKING:
    from jinja2 import Environment

_SHORT_PREMISE = 700  # tokens. A longer one reaches the chapters through the foundation and the outlines.


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader("novelq.steps", "prompts"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def brief_for(step: ModelStep, choice: Choice, misses: Sequence[str]) -> Brief:
    """A template sets `standing` to the text that is the same for every call, which the provider can cache."""
    contents = step.contents
    material = {
        "language": contents.language,
        "premise": contents.spec.premise,
        "premise_is_short": tokens(contents.spec.premise) <= _SHORT_PREMISE,
        "chapters": contents.chapters,
        "words": contents.spec.words,
        "book": contents.foundation if step.scope != GLOBAL else None,
        "shape": sketch_of(step.answer) if step.answer else None,
        "order": step.order(),
        "misses": misses,
        **step.material(),
    }
    filled = _templates().get_template(f"{step.name}.md.j2").make_module(material)
    return Brief(
        label=step.label,
        key=step.key,
        choice=choice,
        system=str(getattr(filled, "standing")).strip(),  # noqa: B009 - a template's exports have no type
        user=str(filled).strip(),
        cached=chapter_of(step.scope) is not None,
        output_schema=schema_of(step.answer) if step.answer else None,
        longest=step.longest(),
    )
