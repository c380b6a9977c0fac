"""The parts of a page that change by themselves, and the events that carry them."""

import json
import time
import zlib
from collections.abc import Mapping

from starlette.responses import Response

from novelq.errors import NovelqError
from novelq.flow import steering, watching
from novelq.flow.status import Status, needs_author
from novelq.store.book import Book
from novelq.story.shape import GLOBAL, chapter_of
from novelq.story.steering import Steered
from novelq.web.views import Visit

_PERIOD_SECONDS = 0.7
_HAPPENINGS = 12
_STREAMS = 4


def events(visit: Visit, parts: Mapping[str, str]) -> Response:
    """One event, with the parts that this page lacks, and then the browser asks again.

    A browser has six connections to a server, so streams that stayed open would hang the seventh tab.
    """
    signs = [f"{zlib.crc32(html.encode()):x}" for html in parts.values()]
    known = visit.request.headers.get("last-event-id", "").split(".")
    changed = {name: html for (name, html), sign in zip(parts.items(), signs, strict=True) if sign not in known}
    event = f"retry: {_PERIOD_SECONDS * 1000:.0f}\nid: {'.'.join(signs)}\ndata: {json.dumps(changed)}\n\n"
    return Response(event, media_type="text/event-stream")


def library_parts(visit: Visit) -> dict[str, str]:
    books: dict[str, Status | str] = {}
    for name in visit.site.shelf.library.names():
        try:
            books[name] = status_of(visit, name)
        except (NovelqError, OSError) as error:
            books[name] = str(error)
    return {"books": visit.render("parts/books.html", books=books)}


def status_of(visit: Visit, name: str) -> Status:
    status = visit.site.shelf.status(name)
    if status.reason == "it was stopped" and visit.site.keeper.is_starting(name):
        with visit.site.shelf.reading(name) as book:
            return status if book.run.paused else status.model_copy(update={"state": "writing", "reason": None})
    return status


def book_parts(visit: Visit) -> dict[str, str]:
    shelf, volume = visit.site.shelf, visit.number("volume") or 0

    def work_out() -> dict[str, str]:
        with shelf.reading(visit.name) as book:
            material = _material(visit, book, volume)
            return {
                part: visit.render(f"parts/{part}.html", **material)
                for part in ("state", "troubles", "map", "prose", "feed", "steered")
            }

    return shelf.shared(visit.name, f"live {visit.tongue}", (volume, time.monotonic() // _PERIOD_SECONDS), work_out)


def _material(visit: Visit, book: Book, volume: int) -> dict[str, object]:
    contents, status = book.contents, status_of(visit, book.name)
    volumes = contents.volumes
    shown = (
        volumes[volume - 1]
        if 0 < volume <= len(volumes)
        else contents.volume_at(min(contents.committed + 1, contents.chapters))
    )
    arcs = (contents.arcs_of(shown) or [shown]) if shown else []
    proposals = steering.proposals(book)
    return {
        "status": status,
        "needs_author": needs_author(book),
        "failure": visit.site.keeper.failures.get(book.name),
        "seconds": watching.seconds_left(book, status),
        "volumes": volumes,
        "shown": shown,
        "arcs": [(arc, watching.steps_of(book, status, arc.chapters)) for arc in arcs],
        "title_of": contents.title_of,
        "stuck": [
            (one, n := chapter_of(one.scope), watching.findings_on(book, n) if n else []) for one in status.stuck
        ],
        "streams": list(watching.streaming(book).items())[:_STREAMS] if status.in_flight else [],
        "happenings": watching.happenings(book, _HAPPENINGS),
        "notes": [contents.artifacts.text(note) for note in contents.history.notes],
        "steered": contents.find(GLOBAL, "steered", Steered),
        "proposals": proposals,
        "cost": steering.cost_of_rewrites(book, len(proposals)) if proposals else None,
    }
