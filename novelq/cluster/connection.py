"""Reaching the Redis that the pools share."""

import ssl
from urllib.parse import parse_qsl, urlsplit

from celery import Celery
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from novelq.cluster import canvas
from novelq.errors import BadInput
from novelq.settings import Settings

_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")


def connect(settings: Settings) -> Redis:
    if not settings.redis_url:
        raise BadInput("Pools need a Redis server. Set NOVELQ_REDIS_URL, such as redis://127.0.0.1:6379/0.")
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
        raise BadInput(
            f"Can't use Redis at {place}: {str(error).rstrip('.')}. Start it, or correct or unset NOVELQ_REDIS_URL."
        ) from None


def cluster_app(settings: Settings) -> Celery:
    url = urlsplit(settings.redis_url or "")
    app = canvas.make_app(url._replace(query="").geturl())
    app.conf.update(
        task_send_sent_event=True,  # so that Flower shows what is queued, too
        # Left alone, a worker waits up to half a minute before it looks for a Redis that has come back.
        broker_transport_options={"interval_start": 0.2, "interval_step": 0.2, "interval_max": 1},
    )
    if url.scheme == "rediss":  # Celery would otherwise accept any certificate
        files = {name: value for name, value in parse_qsl(url.query) if name in _TLS_FILES}
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True, **files}
    return app
