"""A pool of workers in a process of its own, on real Redis."""

import os
import threading
from typing import Any
from urllib.parse import urlsplit

from celery import Celery, bootsteps, signals
from kombu import Connection
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from novelq.cluster import canvas, tasks
from novelq.cluster.board import Board
from novelq.cluster.caller import Caller
from novelq.cluster.coordinator import Coordinator
from novelq.cluster.sweep import Sweep
from novelq.errors import BadInput
from novelq.llm import endpoints
from novelq.llm.models import Models
from novelq.settings import Settings
from novelq.store.library import Library

_SLOTS = {"architect": 16, "writer": 16, "editor": 16, canvas.COORDINATOR: 4}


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


def pool_app(pool: str, settings: Settings) -> Celery:
    board = Board(connect(settings))
    app = canvas.make_app(settings.redis_url or "")
    app.conf.update(
        worker_concurrency=_SLOTS[pool],
        worker_disable_prefetch=True,  # or a busy worker hoards what a new one could do
        worker_send_task_events=True,
    )
    app.amqp.Connection = _EagerConnection
    app.select_queues([pool])
    app.steps["worker"].add(_Nudge)
    if pool == canvas.COORDINATOR:
        coordinator = Coordinator(app, board, Library(settings.library), "cluster")
        tasks.serve_books(app, coordinator)
        app.steps["worker"].add(_sweeping(Sweep(coordinator)))
    else:
        reachable = endpoints.from_settings(settings)
        if not any(endpoint.key for endpoint in reachable.values()):
            raise BadInput(f"The {pool} pool needs a model's key. Set ANTHROPIC_API_KEY or OPENAI_API_KEY.")
        models = Models(reachable)
        models.warm_up()
        caller = Caller(board, models)
        tasks.serve_models(app, caller)
        signals.worker_shutting_down.connect(lambda **_: caller.begin_leaving(), weak=False)
        signals.worker_shutdown.connect(lambda **_: caller.finish_leaving(), weak=False)
    return app


def run_worker(pool: str, settings: Settings, concurrency: int | None) -> None:
    require_redis(settings)
    options = ["--loglevel=INFO", "--without-mingle", "--without-gossip", f"--hostname={pool}-{os.getpid()}@%h"]
    slots = f"--concurrency={concurrency or _SLOTS[pool]}"
    pool_app(pool, settings).worker_main(["--quiet", "worker", slots, *options])


class _EagerConnection(Connection):
    """Left alone, a worker waits up to half a minute before it looks for a Redis that has come back."""

    def ensure_connection(self, *arguments: Any, **options: Any) -> Any:  # noqa: ANN401 - passed through
        options.update(interval_start=1, interval_step=0)
        return super().ensure_connection(*arguments, **options)


class _Nudge(bootsteps.StartStopStep):
    """With prefetch off, a freed slot idles until the event loop next wakes, which can take a second."""

    requires = ("celery.worker.components:Timer",)

    def start(self, parent: Any) -> None:  # noqa: ANN401 - Celery's worker has no useful type
        parent.timer.call_repeatedly(0.02, lambda: None)


def _sweeping(sweep: Sweep) -> type[bootsteps.Step]:
    class Sweeping(bootsteps.StartStopStep):
        def start(self, parent: object) -> None:
            threading.Thread(target=sweep.run, name="sweep", daemon=True).start()

    return Sweeping
