"""The app's addresses, and serving them."""

import signal
import socket
from collections.abc import Awaitable, Callable, Sequence

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from novelq.errors import BadInput, NovelqError
from novelq.settings import Settings
from novelq.store.book import NoSuchBook
from novelq.store.library import Library
from novelq.story.chapter import LARGEST_FILE
from novelq.web import actions, pages, starting
from novelq.web.access import Access, token_of
from novelq.web.keeper import Keeper
from novelq.web.shelf import Shelf
from novelq.web.views import Site, Visit

Handler = Callable[[Visit], Response]

_PAGES: dict[str, Handler] = {
    "/": pages.library,
    "/events": pages.library_events,
    "/new": pages.new,
    "/books/{name}": pages.book,
    "/books/{name}/events": pages.book_events,
    "/books/{name}/direct": pages.direct,
    "/books/{name}/chapters/{chapter:int}": pages.chapter,
    "/books/{name}/chapters/{chapter:int}/history": pages.history,
    "/books/{name}/story/{what}": pages.story,
}
_FORMS: dict[str, Handler] = {
    "/start": starting.start,
    "/import": starting.take_in,
    "/books/{name}/export": actions.export,
    "/books/{name}/do/{action}": actions.act,
}


def serve(settings: Settings, address: str, port: int, hosts: Sequence[str]) -> None:
    shelf = Shelf(Library(settings.library))
    site, token = Site(settings, shelf, Keeper(shelf, settings)), settings.web_token or token_of(shelf.library.root)
    routes = [Route(path, _endpoint(site, page)) for path, page in _PAGES.items()]
    routes += [Route(path, _endpoint(site, form), methods=["POST"]) for path, form in _FORMS.items()]
    app = Starlette(routes=[*routes, Mount("/static", StaticFiles(packages=[("novelq.web", "static")]))])
    try:
        listener = socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        raise BadInput(f"Can't listen on {address}, port {port}: {error.strerror}. Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each page would wait 40 ms for an ACK
    name = "127.0.0.1" if address in ("0.0.0.0", "::") else address
    print(f"Open http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/?token={token}")
    # Its log of requests would have the token in it.
    config = uvicorn.Config(
        Access(app, token, [name, *hosts]),
        log_level="warning",
        access_log=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=3,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    site.keeper.start()
    try:
        uvicorn.Server(config).run([listener])
    finally:
        site.keeper.stop()


def _endpoint(site: Site, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    def answer(visit: Visit) -> Response:
        try:
            return handler(visit)
        except (NovelqError, OSError) as error:
            status = 404 if isinstance(error, NoSuchBook) else 400 if isinstance(error, BadInput) else 500
            template = "parts/error.html" if visit.request.method == "POST" else "error.html"
            return HTMLResponse(visit.render(template, error=str(error)), status)

    async def endpoint(request: Request) -> Response:
        if request.method != "POST":
            return await run_in_threadpool(answer, Visit(site, request, FormData()))
        async with request.form(max_part_size=LARGEST_FILE, max_fields=11_000) as form:
            return await run_in_threadpool(answer, Visit(site, request, form))

    return endpoint
