"""Flower, set up so that its pages show books, chapters and reasons."""

import ipaddress
import logging
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from socket import socket
from typing import Protocol

from celery import Celery
from flower import urls
from flower.app import Flower
from flower.options import DEFAULT_CONFIG_FILE, options
from flower.utils import search
from flower.views import BaseHandler
from flower.views.tasks import TASK_COLUMNS
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.template import DictLoader

from novelq.cluster import logs
from novelq.cluster.canvas import POOLS
from novelq.cluster.connection import cluster_app, require_redis
from novelq.cluster.tasks import Setback
from novelq.errors import BadInput
from novelq.settings import Settings

log = logging.getLogger(__name__)

_COLUMNS = {
    "args": "Book and step",
    "name": "Task",
    "state": "State",
    "exception": "Reason",
    "received": "Received",
    "runtime": "Runtime",
    "uuid": "Details",
}

# Flower clips the first of those columns, and lets a reason run off the page.
# Of a queue's columns, Redis fills only the length.
_STYLE = """<style>
#tasks-table td { font-size: 0.875rem; }
#tasks-table td:nth-child(1), #tasks-table td:nth-child(4) {
  white-space: normal !important; overflow-wrap: anywhere; min-width: 14rem; max-width: none;
}
#tasks-table .task-uuid-full { display: none; }
#tasks-table .task-uuid-short { display: inline; }
#queue-table tr > :nth-child(2) { display: table-cell; width: 75%; }
#queue-table tr > :nth-child(n + 3) { display: none; }
</style>"""


class _Task(Protocol):
    traceback: str | None


def run_flower(settings: Settings, address: str, port: int) -> None:
    if not (settings.flower_login or _is_loopback(address)):
        raise BadInput(
            f"Flower needs a login to listen on {address or 'every address'}. Set NOVELQ_FLOWER_LOGIN=USER:PASSWORD."
        )
    require_redis(settings)
    sockets = _listen(address, port)
    logs.set_up("flower", settings.log_format)
    logging.getLogger("tornado.access").setLevel(logging.WARNING)  # an open page asks for news every second
    _ignore_stock_settings()
    flower = _flower(cluster_app(settings), settings.flower_login)
    HTTPServer(flower).add_sockets(sockets)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    log.info(
        "Flower is at %s, with %s login.", " and ".join(map(_url, sockets)), "a" if settings.flower_login else "no"
    )
    try:
        flower.start()
    finally:
        flower.stop()


def _is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(address).is_loopback
    return address == "localhost"


def _listen(address: str, port: int) -> list[socket]:
    try:
        return bind_sockets(port, address)
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "that is no address"
        raise BadInput(
            f"Flower can't listen on {address or 'every address'}, port {port}: {cause}. "
            "Choose another --port or --address."
        ) from None


def _url(listener: socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _ignore_stock_settings() -> None:
    """They could move the address, drop the login or open the API, so Flower's command, which reads them, isn't run."""
    ignored = sorted(name for name in os.environ if name.startswith("FLOWER_"))
    for name in ignored:
        del os.environ[name]  # its handlers look for some themselves
    if Path(DEFAULT_CONFIG_FILE).exists():
        ignored.append(DEFAULT_CONFIG_FILE)
    if ignored:
        log.warning("Ignoring %s. Use --address, --port and NOVELQ_FLOWER_LOGIN.", ", ".join(ignored))


def _flower(app: Celery, login: str | None) -> Flower:
    options.basic_auth = [login] if login else []
    options.read_only = True  # its buttons revoke tasks and resize pools, which a pool of threads can't do
    options.purge_offline_workers = 60  # seconds
    options.format_task = _without_idle_traceback
    options.tasks_columns = ",".join(_COLUMNS)
    TASK_COLUMNS.update(_COLUMNS)
    search.MIN_SUBSTRING_LENGTH = 1  # Flower asks for three characters, and many a Chinese name has fewer
    # Flower lists only the queues that have a worker, and the one without is the one to see.
    BaseHandler.get_active_queue_names = lambda _: list(POOLS)
    pages = {page.name: page.read_text("utf-8") for page in Path(urls.settings["template_path"]).glob("*.html")}
    pages["base.html"] = pages["base.html"].replace("</head>", _STYLE + "</head>")
    return Flower(capp=app, options=options, template_loader=DictLoader(pages), **urls.settings)


def _without_idle_traceback(task: _Task) -> _Task:
    """A setback is no fault in the code, and its traceback would only bury the reason."""
    if f"\n{Setback.__module__}.{Setback.__name__}: " in (task.traceback or ""):
        task.traceback = None
    return task
