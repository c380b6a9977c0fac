"""Flower, set up so that its pages show books, chapters and reasons."""

import ipaddress
import os
from contextlib import suppress

from flower.views import BaseHandler

from novelq.cluster.canvas import POOLS
from novelq.cluster.connection import cluster_app, require_redis
from novelq.errors import BadInput
from novelq.settings import Settings

_OPTIONS = {
    "tasks_columns": "name,args,state,exception,received,runtime,worker",
    "read_only": "true",  # its buttons revoke tasks and resize pools, which a pool of threads can't do
    "purge_offline_workers": "60",
}


def run_flower(settings: Settings, address: str, port: int) -> None:
    if not (settings.flower_login or _is_loopback(address)):
        raise BadInput(
            f"Flower needs a login to listen on {address or 'every address'}. Set NOVELQ_FLOWER_LOGIN=USER:PASSWORD."
        )
    require_redis(settings)
    if settings.flower_login:
        os.environ["FLOWER_BASIC_AUTH"] = settings.flower_login
    for name, value in _OPTIONS.items():
        os.environ.setdefault(f"FLOWER_{name.upper()}", value)
    # Flower lists only the queues that have a worker, and the one without is the one to see.
    BaseHandler.get_active_queue_names = lambda _: list(POOLS)
    try:
        cluster_app(settings).start(["flower", f"--address={address}", f"--port={port}"])
    except OSError as error:
        raise BadInput(f"Flower can't listen on {address}:{port}: {error.strerror}.") from None


def _is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(address).is_loopback
    return address == "localhost"
