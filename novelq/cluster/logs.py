"""A worker's log: JSON lines, or plain ones on a terminal."""

import json
import logging
import sys
import warnings
from datetime import UTC, datetime

from celery.exceptions import CPendingDeprecationWarning

_FIELDS = ("book", "scope", "step", "key")


def about(book: str, label: str, key: str) -> dict[str, str]:
    scope, _, step = label.partition("/")
    return dict(zip(_FIELDS, (book, scope, step, key), strict=True))


def set_up(pool: str, log_format: str | None) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Lines(pool, as_json=(log_format or ("text" if sys.stderr.isatty() else "json")) == "json"))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    logging.captureWarnings(capture=True)
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)  # about late acks, which aren't used
    # These would only say again what novelq says, and without the book.
    for chatty in ("httpx2", "celery.worker.strategy", "celery.app.trace"):
        logging.getLogger(chatty).setLevel(logging.WARNING)


class _Lines(logging.Formatter):
    def __init__(self, pool: str, *, as_json: bool) -> None:
        super().__init__()
        self._pool = pool
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        message = super().format(record).strip()
        fields = {name: getattr(record, name) for name in _FIELDS if hasattr(record, name)}
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        if self._as_json:
            line = {"time": at, "level": record.levelname.lower(), "pool": self._pool, **fields, "message": message}
            return json.dumps(line, ensure_ascii=False)
        return " ".join(
            [at[11:19], self._pool, *(str(fields[name]) for name in _FIELDS[:3] if name in fields), message]
        )
