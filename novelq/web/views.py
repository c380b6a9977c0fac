"""A visit to the app, and the templates that answer it in the visitor's language."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from novelq.errors import BadInput
from novelq.manuscript.edition import paragraphs
from novelq.settings import Settings
from novelq.story.editing import Finding
from novelq.story.measures import passage_pattern
from novelq.story.usage import Usage
from novelq.story.values import without_prose
from novelq.web.keeper import Keeper
from novelq.web.shelf import Shelf


@dataclass(frozen=True)
class Site:
    settings: Settings
    shelf: Shelf
    keeper: Keeper


@dataclass(frozen=True)
class Visit:
    site: Site
    request: Request
    form: FormData

    @property
    def name(self) -> str:
        return str(self.request.path_params["name"])

    @property
    def chapter(self) -> int:
        return int(self.request.path_params["chapter"])

    @property
    def tongue(self) -> str:
        wanted = self.request.cookies.get("novelq-language") or self.request.headers.get("accept-language", "")
        return "zh" if wanted.startswith("zh") else "en"

    def text(self, field: str) -> str:
        given = self.form.get(field, self.request.query_params.get(field, ""))
        return given.replace("\r\n", "\n").strip(" \t\n") if isinstance(given, str) else ""

    def number(self, field: str) -> int | None:
        if (typed := self.text(field)) and not re.fullmatch(r"\d{1,9}", typed):
            raise BadInput(f"The {field} should be a whole number, not {typed[:40]!r}.")
        return int(typed) if typed else None

    def uploads(self, field: str) -> list[UploadFile]:
        return [one for one in self.form.getlist(field) if isinstance(one, UploadFile) and one.filename]

    def render(self, template: str, **material: object) -> str:
        theme = self.request.cookies.get("novelq-theme")
        shared = {
            "theme": theme if theme in ("light", "dark") else "",
            "here": self.request.url.path,
            **self.request.path_params,
        }
        return _templates(self.tongue).get_template(template).render(shared | material)

    def page(self, template: str, **material: object) -> Response:
        return HTMLResponse(self.render(template, **material))


def go(*path: object) -> Response:
    """A form is sent by script, so that what was typed stays if it is refused. This tells it where to go next."""
    return Response(status_code=204, headers={"Location": url(*path)})


def url(*path: object) -> str:
    return "/" + "/".join(quote(str(part), safe="") for part in path)


@cache
def chinese() -> dict[str, str]:
    return tomllib.loads(files("novelq.web").joinpath("zh.toml").read_text("utf-8"))


@cache
def _templates(tongue: str) -> Environment:
    def say(english: str, *values: object) -> str:
        return (chinese().get(english, english) if tongue == "zh" else english).format(*values)

    def money(usage: Usage) -> str:
        return say("{} tokens", f"{usage.tokens:,}") if usage.unpriced_calls else f"${usage.cost_usd:,.2f}"

    def duration(seconds: float) -> str:
        return say("{} min", max(1, round(seconds / 60))) if seconds < 5400 else say("{} h", round(seconds / 3600, 1))

    templates = Environment(
        loader=PackageLoader("novelq.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {"_": say, "tongue": tongue, "url": url, "paragraphs": paragraphs, "marked": _marked}
    templates.filters |= {"money": money, "duration": duration, "count": "{:,}".format, "without_prose": without_prose}
    return templates


def _marked(text: str, findings: Sequence[Finding]) -> Iterator[tuple[str, int]]:
    """The text in pieces, each with the number of the finding that quotes it, or 0."""
    quotes = ((number, passage_pattern(finding.quote)) for number, finding in enumerate(findings, 1))
    done, pattern = 0, "|".join(f"(?P<f{number}>{pattern})" for number, pattern in quotes if pattern)
    for found in re.finditer(pattern, text) if pattern else ():
        yield from ((text[done : found.start()], 0), (found[0], int((found.lastgroup or "f0")[1:])))
        done = found.end()
    yield text[done:], 0
