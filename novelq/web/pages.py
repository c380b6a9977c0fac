"""The pages. None of them changes anything."""

from collections.abc import Callable, Sequence

from starlette.responses import Response

from novelq.errors import BadInput
from novelq.flow import authoring, bible, versions, watching
from novelq.flow.report import report_of
from novelq.settings import DEFAULT_WINDOW
from novelq.steps import templates
from novelq.story.editing import ASPECTS
from novelq.story.values import digest
from novelq.web import live
from novelq.web.views import Visit

_ROWS = {"cast": 24, "threads": 60, "timeline": 150, "outline": 1}


def library(visit: Visit) -> Response:
    return visit.page("library.html", parts=live.library_parts(visit))


def library_events(visit: Visit) -> Response:
    return live.events(visit, live.library_parts(visit))


def new(visit: Visit) -> Response:
    settings = visit.site.settings
    return visit.page(
        "new.html",
        genres=templates.genres(),
        model=settings.choices({})["writer"].model,
        window=settings.window or DEFAULT_WINDOW,
    )


def book(visit: Visit) -> Response:
    status = visit.site.shelf.status(visit.name)
    return visit.page("book.html", status=status, parts=live.book_parts(visit), volume=visit.number("volume") or 0)


def book_events(visit: Visit) -> Response:
    return live.events(visit, live.book_parts(visit))


def direct(visit: Visit) -> Response:
    status = visit.site.shelf.status(visit.name)
    with visit.site.shelf.reading(visit.name) as book:
        return visit.page(
            "direct.html", status=status, run=book.run, words=book.contents.guidance.words, parts=live.book_parts(visit)
        )


def chapter(visit: Visit) -> Response:
    status = visit.site.shelf.status(visit.name)
    with visit.site.shelf.reading(visit.name) as book:
        contents, number = book.contents, visit.chapter
        if not 1 <= number <= contents.chapters:
            raise BadInput(f"{book.name} has no chapter {number}.")
        text = authoring.current(book, number) if contents.version(number) else None
        return visit.page(
            "chapter.html",
            status=status,
            text=text,
            seen=text and digest(text.markdown),
            heading=contents.language.heading(number, text.title if text else contents.title_of(number)),
            entry=contents.outlined(number),
            findings=watching.findings_on(book, number),
            locked=number in contents.history.rewrites.locked,
        )


def history(visit: Visit) -> Response:
    status = visit.site.shelf.status(visit.name)
    with visit.site.shelf.reading(visit.name) as book:
        takes = versions.takes_of(book, visit.chapter)
    after = versions.take_of(takes, visit.number("version") or len(takes))
    before = versions.take_of(takes, visit.number("against") or max(1, after.number - 1))
    return visit.page(
        "history.html",
        status=status,
        takes=takes,
        before=before,
        after=after,
        changes=versions.differences(before.text, after.text),
    )


def story(visit: Visit) -> Response:
    status, what, page = (
        visit.site.shelf.status(visit.name),
        visit.request.path_params["what"],
        visit.number("page") or 1,
    )
    size = _ROWS.get(what, 0)
    part = slice((page - 1) * size, page * size + 1)  # one more, to tell whether there is another page
    with visit.site.shelf.reading(visit.name) as book:
        contents = book.contents
        if what == "trends":
            return visit.page("trends.html", status=status, report=report_of(book), aspects=ASPECTS)
        if what not in _ROWS:
            raise BadInput(f"There is no page named {what}.")
        readers: dict[str, Callable[[], Sequence[object]]] = {
            "cast": lambda: bible.characters(contents, part),
            "threads": lambda: bible.threads(contents)[part],
            "timeline": lambda: bible.timeline(contents, part),
            "outline": lambda: [bible.outline(contents, [volume]) for volume in contents.volumes[part]],
        }
        rows = readers[what]()
    return visit.page(f"{what}.html", status=status, rows=rows[:size], page=page, has_more=len(rows) > size)
