"""One client's connection: routes, replies and streams."""

import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler
from socketserver import BaseServer
from urllib.parse import unquote

from novelq.simulator.anthropic_api import AnthropicApi
from novelq.simulator.calls import Api, Json, Rejection, Reply, invalid
from novelq.simulator.openai_api import OpenAiApi
from novelq.simulator.pacing import first_token, schedule
from novelq.simulator.provider import Provider, Request

_ANTHROPIC: Api = AnthropicApi()
_OPENAI: Api = OpenAiApi()
_CALL_ROUTES = {"/v1/messages": _ANTHROPIC, "/v1/chat/completions": _OPENAI}
_MODEL_ROUTE = "/v1/models/"
_MOST_BODY_BYTES = 32_000_000
_RETRY_AFTER_SECONDS = 1
_PING_SECONDS = 0.25


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(
        self,
        connection: socket.socket,
        address: tuple[str, int],
        server: BaseServer,
        *,
        provider: Provider,
        stopping: threading.Event,
    ) -> None:
        self._provider = provider
        self._stopping = stopping
        super().__init__(connection, address, server)

    def do_GET(self) -> None:
        self._route()

    def do_POST(self) -> None:
        self._route()

    def log_message(self, format: str, *args: object) -> None:  # noqa: A002 (the base class names it)
        """Stay off stderr, which a rehearsal shares with the author's display."""

    def _route(self) -> None:
        path = self.path.partition("?")[0]
        # Both vendors have the models route, and only one sends this header.
        versioned = "anthropic-version" in self.headers
        api = _CALL_ROUTES.get(path, _ANTHROPIC if versioned else _OPENAI)
        try:
            request = self._request(api)
            if self.command == "POST" and path in _CALL_ROUTES:
                self._call(request)
            elif self.command == "GET" and path.startswith(_MODEL_ROUTE):
                self._send_json(200, self._provider.describe(request, unquote(path.removeprefix(_MODEL_ROUTE))))
            else:
                raise Rejection("not_found", f"There is no route {self.command} {path}.")
        except Rejection as rejection:
            self._send_json(*api.error(rejection), retry_after=rejection.cause == "rate_limit")

    def _request(self, api: Api) -> Request:
        arrived = time.monotonic()
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or float(length) > _MOST_BODY_BYTES or "Transfer-Encoding" in self.headers:
            self.close_connection = True
            raise invalid(f"The request needs a Content-Length of at most {_MOST_BODY_BYTES} bytes.")
        body = self.rfile.read(int(length))
        if len(body) < int(length):
            raise ConnectionAbortedError
        bearer = self.headers.get("Authorization", "").partition(" ")[2].strip()
        return Request(
            api=api,
            api_key=bearer or self.headers.get("X-Api-Key", ""),
            step_header=self.headers.get("Novelq-Step", ""),
            key_header=self.headers.get("Novelq-Key", ""),
            body=body,
            arrived=arrived,
        )

    def _call(self, request: Request) -> None:
        reply, fault = self._provider.serve(request)
        try:
            self._answer(request, reply, fault)
        finally:
            self._provider.limits.release()

    def _answer(self, request: Request, reply: Reply, fault: str | None) -> None:
        pace = self._provider.options.pace
        self._wait_until(request.arrived + first_token(pace))
        if reply.call.streams:
            self._stream(request, reply, fault)
            return
        self._wait_until(request.arrived + max((due for due, _ in schedule(reply.text, pace)), default=0))
        self._send_json(200, request.api.whole(reply))

    def _stream(self, request: Request, reply: Reply, fault: str | None) -> None:
        api = request.api
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream; charset=utf-8")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self._send_chunk(api.opening(reply))
        while fault == "hang":
            self._wait_until(time.monotonic() + _PING_SECONDS)
            self._send_chunk(api.ping)
        text = reply.text[: len(reply.text) // 2] if fault else reply.text
        for due, piece in schedule(text, self._provider.options.pace):
            self._wait_until(request.arrived + due)
            self._send_chunk(api.piece(reply, piece))
        match fault:
            case "drop":
                self.close_connection = True
            case "early_end":
                self._send_chunk(api.ping, last=True)
            case "error_event":
                self._send_chunk(api.error_event(), last=True)
            case _:
                self._send_chunk(api.closing(reply), last=True)

    def _wait_until(self, moment: float) -> None:
        if self._stopping.wait(max(0, moment - time.monotonic())):
            raise ConnectionAbortedError

    def _send_chunk(self, events: str, *, last: bool = False) -> None:
        data = events.encode()
        self.wfile.write(b"%x\r\n%b\r\n%b" % (len(data), data, b"0\r\n\r\n" if last else b""))

    def _send_json(self, status: int, body: Json, *, retry_after: bool = False) -> None:
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        if retry_after:
            self.send_header("Retry-After", str(_RETRY_AFTER_SECONDS))
        self.end_headers()
        self.wfile.write(data)
