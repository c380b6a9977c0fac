"""The text that answers a request, sound or spoiled by a content fault. Pure."""

import json
from collections.abc import Callable

from novelq.simulator import architect, editor
from novelq.simulator.order import Order, step_of
from novelq.simulator.scribe import Scribe
from novelq.story.language import Language
from novelq.story.values import Value

PLACEHOLDER = "This is the novelq simulator, standing in for a model."

_Builder = Callable[[Order, Scribe], Value]
_JSON_STEPS: dict[str, _Builder] = {
    "foundation": architect.foundation,
    "volume_plan": architect.volume_plan,
    "outline": architect.outline,
    "plan": architect.plan,
    "steer": architect.steer,
    "voice": architect.voice,
    "facts": editor.facts,
    "polish": editor.polish,
    "check": editor.check,
    "recheck": editor.check,
    "revise": editor.revise,
    "review": editor.review,
    "arc_summary": editor.arc_summary,
    "volume_summary": editor.volume_summary,
}
_STEPS = {*_JSON_STEPS, "draft"}
_FAULTY_BUILDERS: dict[str | None, _Builder] = {
    "block": editor.blocking_check,
    "object": editor.objecting_check,
    "no_change": editor.idle_revision,
    "rewrite": editor.harsh_review,
    "eager": architect.eager_steer,
}
_LENGTH_FACTORS: dict[str | None, float] = {"short": 1 / 3, "long": 3}
_ONLY_FOR = {
    "loop": _STEPS,
    "wrong_language": _STEPS,
    "wrapped": _STEPS,
    "short": {"draft"},
    "long": {"draft"},
    "off_schema": set(_JSON_STEPS),
    "block": {"check", "recheck"},
    "object": {"check"},
    "rewrite": {"review"},
    "eager": {"steer"},
    "no_change": {"revise"},
}


def answer(step_header: str, prompt: str, fault: str | None = None) -> str:
    """The same arguments always give the same text. The prompt is the system text, then the user text."""
    if fault and not makes_sense(fault, step_header):
        fault = None
    order = Order.read(step_header, prompt)
    language = order.language
    if fault == "wrong_language":
        language = Language("en" if language.code == "zh" else "zh")
    scribe = Scribe(language, seed=f"{step_header}\n{prompt}", source=prompt)
    return _spoiled(_text(order, scribe, fault), order, scribe, fault)


def makes_sense(fault: str, step_header: str) -> bool:
    return fault not in _ONLY_FOR or step_of(step_header) in _ONLY_FOR[fault]


def _text(order: Order, scribe: Scribe, fault: str | None) -> str:
    if order.step == "draft":
        return scribe.prose(round(order.number("length", 3000) * _LENGTH_FACTORS.get(fault, 1)))
    if order.step in _JSON_STEPS:
        build = _FAULTY_BUILDERS.get(fault, _JSON_STEPS[order.step])
        return build(order, scribe).model_dump_json()
    return PLACEHOLDER


def _spoiled(text: str, order: Order, scribe: Scribe, fault: str | None) -> str:
    match fault:
        case "refusal":
            return scribe.stock.refusal
        case "cut":
            return text[: len(text) // 2]
        case "empty":
            return ""
        case "loop":
            refrain = scribe.sentence() + scribe.stock.space
            return text[: len(text) // 4] + refrain * (max(len(text) * 3 // 4, 2400) // len(refrain))
        case "wrapped":
            return _wrapped(text, order, scribe)
        case "off_schema":
            (name, value), *rest = json.loads(text).items()
            return json.dumps({f"the_{name}": value, **dict(rest)}, ensure_ascii=False)
        case _:
            return text


def _wrapped(text: str, order: Order, scribe: Scribe) -> str:
    stock = scribe.stock
    if order.step == "draft":
        heading = stock.heading.format(number=order.scope.partition(":")[2])
        fenced = f"```markdown\n{heading}\n\n{text}\n```"
    else:
        fenced = f"```json\n{text}\n```"
    return f"<think>\n{scribe.line(30)}\n</think>\n\n{stock.greeting}\n\n{fenced}\n\n{stock.offer}"
