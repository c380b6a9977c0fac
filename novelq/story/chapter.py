"""A chapter as the author sees it: a title line, then the prose."""

from typing import NamedTuple

LARGEST_FILE = 5_000_000  # bytes


class Chapter(NamedTuple):
    title: str
    prose: str

    @classmethod
    def parse(cls, markdown: str) -> "Chapter":
        first, _, rest = markdown.strip().partition("\n")
        if not first.startswith("#"):
            return cls("", markdown.strip())
        return cls(first.lstrip("#").strip(), rest.rstrip().lstrip(" \t\r\n"))  # a Chinese indent is the author's

    @property
    def markdown(self) -> str:
        return f"# {self.title}".rstrip() + f"\n\n{self.prose}\n"
