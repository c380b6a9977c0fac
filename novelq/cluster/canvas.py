"""The Celery app and its canvas: which tasks follow which, and on which queue."""

import base64
import json
import time
from typing import cast

from celery import Celery, chain, signals
from celery.canvas import Signature
from kombu import Exchange, Queue
from redis import Redis

from novelq.cluster.board import Ticket
from novelq.steps.catalogue import STEPS
from novelq.story.shape import ROLES

COORDINATOR = "coordinator"
POOLS = (*ROLES, COORDINATOR)

QUEUED_AT = "novelq_queued_at"  # a message header

_FOLLOWED_BY = {"plan": "draft", "draft": "facts", "polish": "facts"}


@signals.before_task_publish.connect
def _stamp(headers: dict[str, object], **_: object) -> None:
    headers[QUEUED_AT] = time.time()


def make_app(broker_url: str) -> Celery:
    app = Celery("novelq")
    app.conf.update(
        broker_url=broker_url,
        # These win over CELERY_BROKER_URL, which another project may have left in the environment.
        broker_read_url=broker_url,
        broker_write_url=broker_url,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_queues=[Queue(pool, Exchange(pool), pool) for pool in POOLS],
        task_default_queue=COORDINATOR,
        task_ignore_result=True,
        # A late ack either waits out the visibility timeout or runs a long call twice. Leases do its job.
        task_acks_late=False,
        worker_pool="threads",
    )
    app.set_default()  # or other threads would fall back to a broker on localhost
    return app


def send_chain(app: Celery, ticket: Ticket, scope: str, step: str) -> None:
    """A step and its `record`, then those that follow it: plan | record | draft | record | facts | record."""
    links: list[Signature[object]] = []
    name: str | None = step
    while name:
        about, following = f"{ticket.book} {scope}/{name}", _FOLLOWED_BY.get(name)
        links += [
            app.signature(f"novelq.{name}", args=() if links else (ticket,), queue=STEPS[name].role, argsrepr=about),
            app.signature(
                "novelq.record", args=(following and f"{scope}/{following}",), queue=COORDINATOR, argsrepr=about
            ),
        ]
        name = following
    chain(*links, app=app).apply_async()


def send_commit(app: Celery, book: str, label: str) -> None:
    app.send_task("novelq.commit", args=(book,), queue=COORDINATOR, argsrepr=f"{book} {label}")


def queued(redis: Redis) -> str:
    """The bodies of all messages that wait for a model worker, to look for tickets in."""
    messages = (message for pool in ROLES for message in cast(list[bytes], redis.lrange(pool, 0, -1)))
    return "\n".join(base64.b64decode(json.loads(message)["body"]).decode() for message in messages)
