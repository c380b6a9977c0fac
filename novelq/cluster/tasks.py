"""The Celery tasks. Each is a few lines over the caller or the coordinator."""

import threading
from typing import TYPE_CHECKING, Any

from celery import Celery

from novelq.cluster.board import Ticket
from novelq.cluster.caller import Caller
from novelq.cluster.coordinator import Coordinator
from novelq.errors import NovelqError
from novelq.steps.catalogue import STEPS

if TYPE_CHECKING:
    from celery import Task


def serve_models(app: Celery, caller: Caller) -> None:
    def call(task: "Task[Any, Any]", ticket: list[str]) -> object:
        return _pass_on(task, ticket if caller.call(Ticket(*ticket)) else None)

    for name in STEPS:
        app.task(name=f"novelq.{name}", bind=True, shared=False)(call)
    threading.Thread(target=caller.keep_all, name="leases", daemon=True).start()


def serve_books(app: Celery, coordinator: Coordinator) -> None:
    @app.task(name="novelq.record", bind=True, shared=False, throws=(NovelqError,))
    def record(task: "Task[Any, Any]", ticket: list[str], following: str | None) -> object:
        return _pass_on(task, coordinator.record(Ticket(*ticket), following))

    @app.task(name="novelq.commit", shared=False, throws=(NovelqError,))
    def commit(book: str) -> None:
        coordinator.commit(book)


def _pass_on(task: "Task[Any, Any]", ticket: object) -> object:
    """A chain whose next link has no ticket just ends."""
    if ticket is None:
        task.request.chain = None
    return ticket
