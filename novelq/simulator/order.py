"""What a request asks for, read from its Novelq-Step header and the tagged blocks of its prompt."""

import re
from dataclasses import dataclass

from novelq.story.language import Language

_LINE = re.compile(r"^([a-z ]+):(.*)$", re.MULTILINE)
_NUMBER = re.compile(r"\d{1,6}")
_LANGUAGE_CODE = re.compile(r"\(([a-z]{2})\b")


@dataclass(frozen=True, kw_only=True)
class Order:
    scope: str
    step: str
    lines: dict[str, str]
    chapter: str
    """The text to be read, checked or revised: a chapter, all of an arc, or the author's note."""

    @classmethod
    def read(cls, step_header: str, prompt: str) -> "Order":
        lines = {name: value.strip() for name, value in _LINE.findall(_last_block("order", prompt))}
        scope = step_header.rpartition("/")[0]
        text = _last_block("chapter", prompt) or _last_block("arc", prompt) or _last_block("note", prompt)
        return cls(scope=scope, step=step_of(step_header), lines=lines, chapter=text)

    @property
    def language(self) -> Language:
        code = _LANGUAGE_CODE.search(self.lines.get("language", ""))
        return Language(code[1] if code else "en")

    def numbers(self, name: str) -> list[int]:
        return [int(number) for number in _NUMBER.findall(self.lines.get(name, ""))]

    def number(self, name: str, default: int) -> int:
        found = _NUMBER.match(self.lines.get(name, ""))
        return max(1, int(found[0]) if found else default)


def step_of(step_header: str) -> str:
    return step_header.rpartition("/")[2]


def _last_block(tag: str, prompt: str) -> str:
    before = f"\n{prompt}\n".rpartition(f"\n</{tag}>\n")[0]
    _, opened, block = f"{before}\n".rpartition(f"\n<{tag}>\n")
    return block.removesuffix("\n") if opened else ""
