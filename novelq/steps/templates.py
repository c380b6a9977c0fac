"""The prompt templates and genre presets that come with novelq, and a book's own templates over them."""

from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

from novelq.errors import BadInput

if TYPE_CHECKING:
    from jinja2 import Environment

SUFFIX = ".md.j2"
FOLDER = "prompts"


class BadTemplate(BadInput):
    pass


@cache
def stock() -> dict[str, str]:
    """By file name."""
    return _packaged(FOLDER, SUFFIX)


@cache
def genres() -> dict[str, str]:
    return {name.removesuffix(".md"): text.strip() for name, text in _packaged("genres", ".md").items()}


def fill(name: str, material: Mapping[str, object], own: Mapping[str, str]) -> tuple[str, str]:
    """The text that a template sets as `standing`, which is the same for every call and can be cached, and the rest."""
    try:
        filled = _environment(tuple(own.items())).get_template(name + SUFFIX).make_module(dict(material))
        standing, rest = str(getattr(filled, "standing", "")).strip(), str(filled).strip()
    except Exception as error:
        if not own:
            raise
        raise BadTemplate(f"{FOLDER}/{name}{SUFFIX}, or a template that it includes, fails: {error}") from None
    if not (standing and rest):
        raise BadTemplate(f"{FOLDER}/{name}{SUFFIX} has to set `standing`, and to have some text besides")
    return standing, rest


def require_sound(own: Mapping[str, str]) -> None:
    from jinja2 import TemplateSyntaxError

    for name in own:
        if name not in stock():
            raise BadTemplate(f"{FOLDER}/{name} is not one of novelq's templates: {', '.join(stock())}.")
        try:
            _environment(tuple(own.items())).get_template(name)
        except TemplateSyntaxError as error:
            raise BadTemplate(f"{FOLDER}/{name}, line {error.lineno}: {error.message}") from None


def _packaged(folder: str, suffix: str) -> dict[str, str]:
    found = sorted(files("novelq.steps").joinpath(folder).iterdir(), key=lambda file: file.name)
    return {file.name: file.read_text("utf-8") for file in found if file.name.endswith(suffix)}


@lru_cache(maxsize=64)
def _environment(own: tuple[tuple[str, str], ...]) -> "Environment":
    from jinja2 import DictLoader, Environment, StrictUndefined
    from jinja2.runtime import Macro
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    class Sandbox(ImmutableSandboxedEnvironment):
        """A book may come from anyone, so its templates can call only macros and the methods of plain values."""

        def is_safe_callable(self, obj: object) -> bool:
            return isinstance(obj, Macro) or isinstance(getattr(obj, "__self__", None), str | dict | list)

    return (Sandbox if own else Environment)(
        loader=DictLoader(stock() | dict(own)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
