"""The forms that make a book: from a premise, or from a manuscript. Each shows what it will cost first."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from starlette.datastructures import UploadFile
from starlette.responses import Response

from novelq import settings
from novelq.errors import BadInput
from novelq.flow import importing
from novelq.flow.estimate import estimate, estimate_reading
from novelq.flow.opening import BudgetChange, Opening, Request, new_book
from novelq.llm import endpoints
from novelq.llm.models import Models
from novelq.manuscript.reading import text_of
from novelq.manuscript.sources import manuscript_at
from novelq.store.book import Book
from novelq.story.language import Language
from novelq.story.values import one_line
from novelq.web.views import Visit, go

_UNSIZED = 100  # chapters


def start(visit: Visit) -> Response:
    notes = {}
    for upload in visit.uploads("notes"):
        with saved(upload) as path:
            notes[path.name] = text_of(path)
    opening = new_book(request := _request(visit, notes))
    _require_startable(visit, request, opening)
    if visit.text("confirmed"):
        return _create(visit, request, opening, opening.furnish)
    chapters = opening.spec.chapters or opening.notes.last
    forecast = estimate(chapters or _UNSIZED, opening.spec.words, Language(opening.spec.language), opening.run)
    return visit.page(
        "parts/estimate.html",
        opening=opening,
        chapters=chapters,
        forecast=forecast,
        conflicts=opening.notes.conflicts(),
    )


def take_in(visit: Visit) -> Response:
    if not (uploads := visit.uploads("manuscript")):
        raise BadInput("Choose a manuscript's file.")
    with saved(uploads[0]) as path:
        manuscript = manuscript_at(path)
    opening = importing.opening_for(request := _request(visit, {}), manuscript)
    _require_startable(visit, request, opening)

    def furnish(book: Book) -> None:
        importing.furnish(book, manuscript)
        opening.furnish(book)

    if visit.text("confirmed"):
        return _create(visit, request, opening, furnish)
    language = Language(opening.spec.language)
    lengths = [language.length(chapter.prose) for chapter in manuscript.chapters]
    return visit.page(
        "parts/split.html",
        manuscript=manuscript,
        lengths=lengths,
        cost=estimate_reading(lengths, language, opening.run),
    )


@contextmanager
def saved(upload: UploadFile) -> Iterator[Path]:
    """Under its own name, without any folders that the browser sent."""
    name = one_line(upload.filename or "").replace("\\", "/").rpartition("/")[2].strip(".")[-60:] or "upload"
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, name)).open("wb") as file:
            shutil.copyfileobj(upload.file, file)
        try:
            yield path
        except BadInput as error:
            raise BadInput(str(error).replace(str(path), name)) from None


def _request(visit: Visit, notes: dict[str, str]) -> Request:
    standing, model = visit.site.settings, visit.text("model")
    return Request(
        name=visit.text("name"),
        premise=visit.text("premise") or None,
        notes=notes,
        chapters=visit.number("chapters"),
        language=visit.text("language") or None,
        approve=bool(visit.text("approve")),
        rehearse=bool(visit.text("rehearse")),
        budget=BudgetChange(visit.text("budget") or None),
        by_web=True,
        settings=standing,
        flags=settings.from_flags(
            words=visit.number("words"),
            window=visit.number("window"),
            genre=visit.text("genre") or None,
            model=model or None,
        ),
    )


def _require_startable(visit: Visit, request: Request, opening: Opening) -> None:
    if visit.site.shelf.library.has(request.name):
        raise BadInput(f"There is already a book named {request.name}. Choose another name.")
    opening.require_countable(visit.site.shelf.library)
    if request.driver == "embedded" and not request.rehearse:
        models = Models(endpoints.from_settings(request.settings))
        for model in (model for choice in opening.run.models.values() for model in choice.models):
            if lack := models.lack(model):
                raise BadInput(f"Can't write: {lack} and start `novelq web` again, or try a rehearsal.")


def _create(visit: Visit, request: Request, opening: Opening, furnish: Callable[[Book], None]) -> Response:
    visit.site.shelf.library.create(request.name, opening.spec, opening.run, furnish)
    visit.site.keeper.tend(request.name)
    return go("books", request.name)
