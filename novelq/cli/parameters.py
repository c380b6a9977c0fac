"""The arguments and flags that several commands have."""

from typing import Annotated

from typer import Argument, Option

Name = Annotated[str, Argument(help="The book: a directory in the library.", metavar="NAME", show_default=False)]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Chapter = Annotated[int, Option(metavar="N", help="The chapter.", show_default=False)]
