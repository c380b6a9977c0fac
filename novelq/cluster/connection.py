"""Reaching the Redis that the pools share."""

import re
import socket
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from celery import Celery
from kombu import Connection
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from novelq.cluster import canvas
from novelq.errors import BadInput
from novelq.settings import Settings

_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
# So that a connection across a broken network fails in seconds. A socket timeout would also fail a Redis that is slow.
_KEEPALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 5000}


class _EagerConnection(Connection):
    """Left alone, a worker waits up to half a minute before it looks for a Redis that has come back."""

    def ensure_connection(self, *arguments: Any, **options: Any) -> Any:  # noqa: ANN401 - passed through
        options.update(interval_start=1, interval_step=0)
        return super().ensure_connection(*arguments, **options)


def connect(settings: Settings) -> Redis:
    if not settings.redis_url:
        raise BadInput("Pools need a Redis server. Set NOVELQ_REDIS_URL, such as redis://127.0.0.1:6379/0.")
    _check(settings.redis_url)
    try:
        # Whoever uses the board has a retry of its own, and a hidden one would eat into a lease.
        return Redis.from_url(
            settings.redis_url, socket_timeout=2, socket_connect_timeout=2, retry=Retry(NoBackoff(), 1)
        )
    except ValueError as error:
        raise BadInput(f"NOVELQ_REDIS_URL can't be used: {error}") from None


def require_redis(settings: Settings) -> None:
    try:
        with connect(settings) as redis:
            redis.ping()
    except RedisError as error:
        place = urlsplit(settings.redis_url or "").netloc.rpartition("@")[2]
        raise BadInput(f"Can't use Redis at {place}: {_explained(error)}") from None


def cluster_app(settings: Settings) -> Celery:
    url = urlsplit(settings.redis_url or "")
    app = canvas.make_app(url._replace(query="").geturl())
    app.conf.update(
        task_send_sent_event=True,  # so that Flower shows what is queued, too
        broker_transport_options={
            "socket_connect_timeout": 2,
            "socket_keepalive": True,
            "socket_keepalive_options": {
                getattr(socket, name): value for name, value in _KEEPALIVE.items() if hasattr(socket, name)
            },
        },
    )
    app.amqp.Connection = _EagerConnection
    if url.scheme == "rediss":  # Celery would otherwise accept any certificate
        files = {name: value for name, value in parse_qsl(url.query) if name in _TLS_FILES}
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True, **files}
    return app


def _check(redis_url: str) -> None:
    """Refuse what Celery and the board would read differently: they would disagree on the database, or on trust."""
    url = urlsplit(redis_url)
    if not re.fullmatch("/?[0-9]*", url.path):
        raise BadInput("NOVELQ_REDIS_URL should have the number of a database after the port, such as /0.")
    for name, value in parse_qsl(url.query):
        if name not in _TLS_FILES:
            raise BadInput(f"NOVELQ_REDIS_URL can't have the option {name}. It takes {', '.join(_TLS_FILES)}.")
        if url.scheme != "rediss":
            raise BadInput(f"NOVELQ_REDIS_URL has the option {name}, so it must start with rediss://.")
        if not Path(value).is_file():
            raise BadInput(f"NOVELQ_REDIS_URL gives {name} as {value}, which is not a file on this machine.")


def _explained(error: RedisError) -> str:
    if isinstance(cause := error.__context__, ssl.SSLCertVerificationError):
        return (
            f"its certificate isn't trusted ({cause.verify_message.rstrip('.')}). In NOVELQ_REDIS_URL, use a host that "
            "the certificate names, and add ?ssl_ca_certs=FILE with the certificate of its signer."
        )
    return f"{str(error).rstrip('.')}. Start it, or correct or unset NOVELQ_REDIS_URL."
