"""Filling a step's template to make its brief, within its budget of tokens."""

from collections.abc import Sequence
from itertools import accumulate

from novelq.llm.calls import Brief
from novelq.settings import Choice
from novelq.steps import templates
from novelq.steps.packing import Memory
from novelq.steps.schema import schema_of, sketch_of
from novelq.steps.step import ModelStep
from novelq.store.scratchpad import Scratchpad
from novelq.story.measures import tokens
from novelq.story.shape import chapter_of

_SHORT_PREMISE = 700  # tokens. A longer one reaches the chapters through the foundation and the outlines.
_PAUSE = "\x1e"  # which no text has, since control characters are taken out of all of it
_DIRECTIONS = 20
_LEAST_MEMORY = 0.07  # of a draft's budget, however much of it the rest of a brief takes
_SURE = 0.85  # of a model's context, since the estimate knows no tokeniser


def brief_for(
    step: ModelStep, choice: Choice, misses: Sequence[str], budget: int, ceiling: int | None
) -> tuple[Brief, Memory]:
    """`budget` is a draft's. Only memory gives way to it, or to the `ceiling` above which the model refuses."""
    contents, guidance = step.contents, step.contents.guidance
    material = {
        "language": contents.language,
        "premise": contents.premise,
        "premise_is_short": tokens(contents.premise) <= _SHORT_PREMISE,
        "chapters": contents.chapters,
        "words": contents.words(chapter_of(step.scope) or 0),
        "title": contents.title,
        "style": guidance.voice,
        "directions": guidance.directions[-_DIRECTIONS:],
        "rules": list(guidance.rules.values()),
        "genre": templates.genres().get(guidance.genre or ""),
        "book": contents.foundation if contents.is_founded else None,
        "files": Scratchpad.before(contents, step.first_chapter).files
        if step.shares and step.role == "architect"
        else [],
        "shape": sketch_of(step.answer) if step.answer else None,
        "order": step.order(),
        "misses": misses,
        "pause": _PAUSE,
        **step.material(),
    }

    def brief(memory: Memory) -> Brief:
        system, user = templates.fill(step.name, material | {"memory": memory}, guidance.prompts)
        pieces = user.split(_PAUSE)
        return Brief(
            label=step.label,
            key=step.key,
            choice=choice,
            system=system,
            user="".join(pieces),
            pauses=list(accumulate(map(len, pieces[:-1]))),
            cached=step.scope.startswith(("chapter", "arc")),
            output_schema=schema_of(step.answer) if step.answer else None,
            longest=step.longest(),
        )

    bare = brief(Memory()).tokens
    held = choice.context and int(choice.context * _SURE) - min(step.longest() // 2, choice.context // 3)
    room = max(step.budget(budget) - bare, int(budget * _LEAST_MEMORY))
    memory = step.remember(min([room, *(limit - bare for limit in (ceiling, held) if limit)]), budget)
    return brief(memory), memory
