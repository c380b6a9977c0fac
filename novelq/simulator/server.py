"""The simulator as a server on loopback."""

import socket
import threading
from contextlib import suppress
from functools import partial
from http.server import ThreadingHTTPServer
from socketserver import TCPServer
from typing import Self

from novelq.errors import BadInput
from novelq.simulator.handler import Handler
from novelq.simulator.options import Options
from novelq.simulator.provider import Provider

_HOST = "127.0.0.1"
_STOP_POLL_SECONDS = 0.05
_PLAIN = Options()


class Simulator:
    """Listens once it is made, and answers from a background thread inside its `with` block."""

    def __init__(self, options: Options = _PLAIN, port: int = 0) -> None:
        provider = Provider(options)
        try:
            self._server = _Server(port, provider)
        except (OSError, OverflowError) as error:
            raise BadInput(f"The simulator can't listen on port {port}: {error}. Choose another port.") from None
        self.url = f"http://{_HOST}:{self._server.server_address[1]}"
        """The base URL for Anthropic's SDK. For OpenAI's, add /v1."""

    def __enter__(self) -> Self:
        serve = self._server.serve_forever
        threading.Thread(target=serve, args=(_STOP_POLL_SECONDS,), name="simulator", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.stop()


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, port: int, provider: Provider) -> None:
        self._stopping = threading.Event()
        self._connections: set[socket.socket] = set()
        super().__init__((_HOST, port), partial(Handler, provider=provider, stopping=self._stopping))

    def server_bind(self) -> None:
        # HTTPServer would also look up the host's name, which can take seconds.
        TCPServer.server_bind(self)

    def finish_request(self, request: object, client_address: tuple[str, int]) -> None:
        assert isinstance(request, socket.socket)
        self._connections.add(request)
        try:
            # A client may leave at any moment: that is what rehearsals of a crash do.
            with suppress(ConnectionError):
                if not self._stopping.is_set():
                    super().finish_request(request, client_address)
        finally:
            self._connections.discard(request)

    def stop(self) -> None:
        self._stopping.set()
        self.shutdown()
        self.server_close()
        # Otherwise a connection that is kept alive would go on being served.
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
