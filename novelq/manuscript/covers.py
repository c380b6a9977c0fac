"""A cover picture."""

from pathlib import Path
from typing import NamedTuple

from docx.image.exceptions import InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError
from docx.image.image import Image

from novelq.errors import BadInput

_LARGEST = 20_000_000  # bytes


class Cover(NamedTuple):
    content: bytes
    media_type: str


def cover_at(path: Path) -> Cover:
    try:
        if path.stat().st_size > _LARGEST:
            raise BadInput(f"The cover {path} is over the limit of {_LARGEST:,} bytes.")
        media_type = Image.from_blob(content := path.read_bytes()).content_type
    except OSError as error:
        raise BadInput(f"Can't read the cover {path}: {error.strerror}.") from None
    except (InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError):
        media_type = ""
    if media_type not in ("image/jpeg", "image/png", "image/gif"):
        raise BadInput(f"The cover {path} is not a JPEG, PNG or GIF picture.")
    return Cover(content, media_type)
