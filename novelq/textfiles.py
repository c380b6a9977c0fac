"""Reading the text files that people bring."""

from pathlib import Path

from novelq.errors import BadInput

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp1252")


def read_text(path: Path, most_bytes: int) -> str:
    """The file's text with plain line ends, whichever way it was saved."""
    import chardet

    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise BadInput(f"Can't read {path}: {error.strerror}.") from None
    if len(content) > most_bytes:
        raise BadInput(f"{path} is over the limit of {most_bytes:,} bytes.")
    encoding = chardet.detect(content, max_bytes=most_bytes, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = content.decode(encoding or "undefined")
    except UnicodeError:
        raise BadInput(f"{path} isn't plain text in a known encoding. Save it as UTF-8 text.") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
