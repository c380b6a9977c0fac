"""Who may ask: the holder of the token, by a known name, from one of the app's own pages."""

import os
import secrets
from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from novelq.manuscript.reading import LARGEST_MANUSCRIPT

_TOKEN_FILE = ".web-token"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_LARGEST_BODY = LARGEST_MANUSCRIPT + 1_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "strict-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def token_of(library: Path) -> str:
    """It is kept, so that an open page outlives a restart."""
    library.mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        if len(token := (library / _TOKEN_FILE).read_text().strip()) >= 16:
            return token
    with open(library / _TOKEN_FILE, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(token := secrets.token_urlsafe(24))
    return token


class Access:
    def __init__(self, app: ASGIApp, token: str, hosts: Collection[str]) -> None:
        self._app = app
        self._token = token
        self._hosts = {*_LOOPBACK, *map(str.lower, hosts)}
        self._cookie = f"novelq-{sha256(token.encode()).hexdigest()[:8]}"  # cookies know nothing of ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request = Request(scope)
        shown = self._is_token(
            request.query_params.get("token") or request.headers.get("authorization", "").removeprefix("Bearer ")
        )
        refusal = self._refusal(request, shown=shown)

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if shown and not refusal:
                    headers.append(
                        "Set-Cookie",
                        f"{self._cookie}={self._token}; HttpOnly; SameSite=Strict; Path=/; Max-Age=31536000",
                    )
            await send(message)

        await (refusal or self._app)(scope, receive, guarded)

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self._token.encode())

    def _refusal(self, request: Request, *, shown: bool) -> PlainTextResponse | None:
        headers, host = request.headers, request.headers.get("host", "").lower()
        name = host.rpartition(":")[0] if host.rpartition(":")[2].isdecimal() else host
        if name.strip("[]") not in self._hosts:
            return PlainTextResponse("novelq is not served under this name. See --host.", 403)
        origin, reads = headers.get("origin"), request.method in ("GET", "HEAD")
        foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_link = shown and reads and headers.get("sec-fetch-dest") == "document"
        if origin not in (None, f"http://{host}", f"https://{host}") or (foreign and not is_link):
            return PlainTextResponse("This request came from another site.", 403)
        if not (shown or (self._is_token(request.cookies.get(self._cookie, "")) and (reads or origin))):
            return PlainTextResponse("Open the address that `novelq web` printed, with its token.", 401)
        size = headers.get("content-length", "0" if reads else "")
        if not size.isdecimal() or int(size) > _LARGEST_BODY:
            return PlainTextResponse(f"A request has to give its size, of at most {_LARGEST_BODY:,} bytes.", 413)
        return None
