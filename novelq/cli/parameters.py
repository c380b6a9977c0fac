"""The arguments and flags that several commands have."""

import re
from typing import Annotated

from typer import Argument, Option

from novelq.errors import BadInput

Name = Annotated[str, Argument(help="The book: a directory in the library.", metavar="NAME", show_default=False)]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Chapter = Annotated[int, Option(metavar="N", help="The chapter.", show_default=False)]
Chapters = Annotated[
    str, Option("--chapter", "--chapters", metavar="N[-M]", help="A chapter, or a range.", show_default=False)
]
AnyChapters = Annotated[str | None, Option("--chapter", "--chapters", metavar="N[-M]", help="A chapter, or a range.")]
Model = Annotated[str | None, Option("--model", metavar="MODEL", help="anthropic:ID or openai:ID.")]
Tongue = Annotated[str | None, Option(metavar="TAG", help="en, zh, ... Default: that of the text.")]
Dollars = Annotated[str | None, Option(metavar="USD", help="The most that the book may cost in all.")]
Tokens = Annotated[str | None, Option(metavar="N", help="The same, in tokens.")]
Rehearse = Annotated[bool, Option("--rehearse", help="Run on the simulator: no key, placeholder text.")]
Detach = Annotated[bool, Option("--detach", help="Hand the book to the pools and return.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Go ahead without asking.")]


def span(typed: str) -> range:
    found = re.fullmatch(r"\s*(\d{1,6})\s*(?:(?:[-–:]|\.\.)\s*(\d{1,6})\s*)?", typed)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise BadInput(f"{typed!r} is not a chapter or a range of them, such as 12 or 1-40.")
    return range(int(found[1]), int(found[2] or found[1]) + 1)
