"""The forms that change a book. Each is one of the operations that the commands call."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from starlette.responses import HTMLResponse, Response

from novelq import settings
from novelq.errors import BadInput
from novelq.flow import authoring, operations, publishing, requeueing, steering, versions
from novelq.flow.guard import survey
from novelq.flow.opening import BudgetChange, Request, going_on
from novelq.flow.purse import require_countable
from novelq.manuscript.edition import Imprint
from novelq.store.book import Book
from novelq.story.chapter import Chapter
from novelq.story.values import digest, one_line, printable
from novelq.web.starting import saved
from novelq.web.views import Visit, go

_FORMATS = {
    "epub": "application/epub+zip",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "md": "text/markdown",
    "txt": "text/plain",
}

Action = Callable[[Visit, Book], object]


def act(visit: Visit) -> Response:
    """An errand is done also in a book that is paused, and doesn't set it going."""
    what = visit.request.path_params["action"]
    if not (action := _ERRANDS.get(what) or _OTHERS.get(what)):
        raise BadInput(f"There is no action named {what}.")
    with visit.site.shelf.changing(visit.name) as book:
        try:
            action(visit, book)
        except authoring.Overtaken:
            return _overtaken(visit, book)
        kept_going = book.run.by_web or book.run.driver == "cluster" or book.is_driven()
        if what in _ERRANDS and (book.run.paused or not kept_going):
            book.set_run(book.run.model_copy(update={"paused": True, "errands": True}))
    visit.site.keeper.tend(visit.name)
    if what == "restore":
        return go("books", visit.name, "chapters", _chapter(visit))
    return go("books", visit.name) if what in ("approve", "settings") else Response(status_code=204)


def export(visit: Visit) -> Response:
    if (form := visit.text("format")) not in _FORMATS:
        raise BadInput(f"Choose a format: {', '.join(_FORMATS)}.")
    with ExitStack() as held:
        book, folder = (
            held.enter_context(visit.site.shelf.reading(visit.name)),
            held.enter_context(TemporaryDirectory()),
        )
        cover = next((held.enter_context(saved(upload)) for upload in visit.uploads("cover")), None)
        chapters = range(visit.number("first") or 1, (visit.number("last") or book.contents.committed) + 1)
        publishing.export(book, target := Path(folder, f"book.{form}"), chapters, Imprint(visit.text("author"), cover))
        disposition = f"attachment; filename*=UTF-8''{quote(f'{book.name}.{form}', safe='')}"
        return Response(target.read_bytes(), media_type=_FORMATS[form], headers={"Content-Disposition": disposition})


def _overtaken(visit: Visit, book: Book) -> Response:
    now = authoring.current(book, _chapter(visit))
    changes = versions.differences(now.prose, visit.text("prose"))
    return HTMLResponse(
        visit.render("parts/overtaken.html", changes=changes, seen=digest(now.markdown), title=now.title), 409
    )


def _chapter(visit: Visit) -> int:
    return visit.number("chapter") or 0


def _go_on(visit: Visit, book: Book, *, until: int | None = None) -> None:
    flags = settings.from_flags(
        window=visit.number("window"), words=visit.number("words"), model=visit.text("model") or None
    )
    approve = {"on": True, "off": False}.get(visit.text("approval"))
    request = Request(
        name=book.name,
        until=until,
        more=visit.number("more"),
        chapters=visit.number("chapters"),
        approve=approve,
        rehearse=book.spec.rehearsal,
        by_web=True,
        flags=flags,
        settings=visit.site.settings,
    )
    opening = going_on(request, book)
    opening.require_countable(visit.site.shelf.library)
    opening.apply(book, is_running=book.is_driven())


def _resume(visit: Visit, book: Book) -> None:
    """As far as it was going, or if it has got there, on from there."""
    outlook = survey(book, time.time())
    arrived = not (outlook.ready or outlook.waiting or outlook.stuck or book.attempts.open)
    _go_on(visit, book, until=None if arrived or visit.text("more") else book.run.until)


def _requeue(visit: Visit, book: Book) -> None:
    requeueing.requeue(book, visit.text("scope"), time.time())
    _resume(visit, book)


def _accept(visit: Visit, book: Book) -> None:
    committed = book.contents.history.latest(visit.text("scope"), "commit")
    if requeueing.overrule(book, visit.text("scope")) and not committed:
        _resume(visit, book)


def _approve(visit: Visit, book: Book) -> None:
    authoring.approve(book, _chapter(visit))
    _go_on(visit, book, until=book.run.until)


def _budget(visit: Visit, book: Book) -> None:
    """Only what was changed on the page, since the other limit may have been set elsewhere since."""
    typed = (
        None if visit.text(unit) == visit.text(f"was-{unit}") else visit.text(unit) or "none"
        for unit in ("usd", "tokens")
    )
    budget = BudgetChange(*typed).applied_to(book.run.budget)
    require_countable(budget, book.run.models.values(), "the field below")
    operations.set_budget(book, budget)


def _save(visit: Visit, book: Book) -> None:
    text = Chapter(one_line(visit.text("title")), printable(visit.text("prose")))
    authoring.save(book, _chapter(visit), text, visit.text("seen"))


def _rewrite(visit: Visit, book: Book) -> None:
    authoring.order(
        book, [authoring.wish(_chapter(visit), visit.text("note"))], "polish" if visit.text("lightly") else "rewrite"
    )


def _confirm(visit: Visit, book: Book) -> None:
    """Only those that the page showed, and that were left ticked."""
    ticked = visit.form.getlist("proposal")
    if not (wishes := [redo for redo in steering.proposals(book) if f"{redo.chapter} {redo.reason}" in ticked]):
        raise BadInput("No rewrite that is still proposed was ticked.")
    authoring.order(book, wishes)


def _lock(visit: Visit, book: Book) -> None:
    authoring.lock(
        book, range(_chapter(visit), _chapter(visit) + 1), locked=visit.request.path_params["action"] == "lock"
    )


_ERRANDS: dict[str, Action] = {
    "steer": lambda visit, book: steering.leave(book, visit.text("note")),
    "confirm": _confirm,
    "save": _save,
    "rewrite": _rewrite,
    "restore": lambda visit, book: versions.restore(book, _chapter(visit), visit.number("version") or 0),
}
_OTHERS: dict[str, Action] = {
    "pause": lambda _visit, book: operations.pause(book),
    "resume": _resume,
    "settings": _resume,
    "requeue": _requeue,
    "accept": _accept,
    "approve": _approve,
    "budget": _budget,
    "lock": _lock,
    "unlock": _lock,
}
