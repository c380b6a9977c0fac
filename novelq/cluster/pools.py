"""A pool of workers in a process of its own, on real Redis."""

import os
import socket
import threading
from collections.abc import Callable
from typing import Any

from celery import Celery, bootsteps, signals
from redis import Redis

from novelq.cluster import canvas, logs, metrics, tasks
from novelq.cluster.board import Board
from novelq.cluster.caller import Caller
from novelq.cluster.connection import cluster_app, connect, require_redis
from novelq.cluster.coordinator import Coordinator
from novelq.cluster.roster import Roster
from novelq.cluster.sweep import Sweep
from novelq.cluster.throttle import Throttle
from novelq.cluster.webhook import Webhook
from novelq.errors import BadInput
from novelq.llm import endpoints
from novelq.llm.models import Models
from novelq.settings import Settings
from novelq.store.library import Library

_SLOTS = {"architect": 16, "writer": 16, "editor": 16, canvas.COORDINATOR: 4}


def pool_app(pool: str, settings: Settings) -> Celery:
    redis, app = connect(settings), cluster_app(settings)
    app.conf.update(
        worker_concurrency=_SLOTS[pool],
        worker_disable_prefetch=True,  # or a busy worker hoards what a new one could do
        worker_send_task_events=True,
    )
    app.select_queues([pool])
    app.steps["worker"].add(_Nudge)
    _on(signals.setup_logging, lambda _: logs.set_up(pool, settings.log_format))
    roster, providers = Roster(redis), []
    if pool == canvas.COORDINATOR:
        _coordinate(app, redis, roster, settings)
    else:
        providers = _call_models(app, redis, pool, settings)
    _on(
        signals.worker_ready,
        lambda consumer: _in_background(roster.attend, pool, consumer.pool.num_processes, providers),
    )
    _on(signals.worker_shutting_down, lambda _: roster.leave())
    return app


def run_worker(pool: str, settings: Settings, concurrency: int | None) -> None:
    require_redis(settings)
    logs.set_up(pool, settings.log_format)
    options = ["--loglevel=INFO", "--without-mingle", "--without-gossip", f"--hostname={pool}-{os.getpid()}@%h"]
    slots = f"--concurrency={concurrency or _SLOTS[pool]}"
    pool_app(pool, settings).worker_main(["--quiet", "worker", slots, *options])


def _coordinate(app: Celery, redis: Redis, roster: Roster, settings: Settings) -> None:
    library = Library(settings.library)
    coordinator = Coordinator(app, Board(redis), library, "cluster")
    tasks.serve_books(app, coordinator)
    sweep = Sweep(coordinator, roster, Webhook(settings.webhook_url) if settings.webhook_url else None)
    _on(signals.worker_ready, lambda _: _in_background(sweep.run))
    if settings.metrics_port:
        metrics.serve(redis, library, settings.metrics_address, settings.metrics_port)


def _call_models(app: Celery, redis: Redis, pool: str, settings: Settings) -> list[str]:
    """Returns the providers that it can call."""
    models = Models(endpoints.from_settings(settings))
    if not models.providers:
        raise BadInput(f"The {pool} pool needs a model's key. Set ANTHROPIC_API_KEY or OPENAI_API_KEY.")
    models.warm_up()
    caller = Caller(Board(redis), models, Throttle(redis, settings), f"{pool}-{os.getpid()}@{socket.gethostname()}")
    tasks.serve_models(app, caller)
    _on(signals.worker_shutting_down, lambda _: caller.begin_leaving())
    _on(signals.worker_shutdown, lambda _: caller.finish_leaving())
    return models.providers


def _on(signal: Any, action: Callable[[Any], None]) -> None:  # noqa: ANN401 - Celery's signals have no useful type
    signal.connect(lambda sender, **_: action(sender), weak=False)


def _in_background(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()


class _Nudge(bootsteps.StartStopStep):
    """With prefetch off, a freed slot idles until the event loop next wakes, which can take a second."""

    requires = ("celery.worker.components:Timer",)

    def start(self, parent: Any) -> None:  # noqa: ANN401 - Celery's worker has no useful type
        parent.timer.call_repeatedly(0.02, lambda: None)
