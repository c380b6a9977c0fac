"""The entry point: it turns every way of ending into a message and an exit status."""

import gc
import io
import os
import sys
from contextlib import suppress

from novelq.errors import Damaged, NovelqError

_REMEDIES = (
    "`novelq verify NAME --repair` rebuilds what can be derived, and `novelq requeue NAME --chapter N --from STEP` "
    "redoes a step of an uncommitted chapter. The rest needs a backup."
)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise choke on Chinese
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace", line_buffering=True)
    gc.set_threshold(20_000, 5, 5)  # a book's logs are many small objects, and none of them is garbage
    status = _run()
    # Python would wait for calls that nobody wants, and free a long book piece by piece. All that matters is on disk.
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)


def _run() -> int:
    try:
        from novelq.cli.commands import app

        app(prog_name="novelq")
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else int(bool(ending.code))
    except KeyboardInterrupt:
        return 130
    except NovelqError as error:
        print(error, file=sys.stderr)
        if isinstance(error, Damaged):
            print(_REMEDIES, file=sys.stderr)
        return error.exit_status
    except OSError as error:
        print(f"Can't use {error.filename or 'the disk'}: {error.strerror or error}.", file=sys.stderr)
        return 1
    return 0
