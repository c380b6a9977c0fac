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


class Setback(Exception):
    """Fails a task that has done its job, so that Flower shows what went wrong with the step."""

    def __repr__(self) -> str:
        """Flower shows this, and a reason reads better without quotes and escapes."""
        return str(self)


def serve_models(app: Celery, caller: Caller) -> None:
    def call(task: "Task[Any, Any]", ticket: list[str]) -> object:
        return _pass_on(task, ticket if caller.call(Ticket(*ticket)) else None)

    for name in STEPS:
        app.task(name=f"novelq.{name}", bind=True, shared=False)(call)
    threading.Thread(target=caller.keep_all, name="leases", daemon=True).start()


def serve_books(app: Celery, coordinator: Coordinator) -> None:
    @app.task(name="novelq.record", bind=True, shared=False, throws=(Setback, NovelqError))
    def record(task: "Task[Any, Any]", ticket: list[str], following: str | None) -> object:
        recorded = coordinator.record(Ticket(*ticket), following)
        if recorded.trouble and not recorded.following:
            raise Setback(recorded.trouble)
        return _pass_on(task, recorded.following)

    @app.task(name="novelq.commit", shared=False, throws=(NovelqError,))
    def commit(book: str) -> None:
        coordinator.commit(book)


def _pass_on(task: "Task[Any, Any]", ticket: object) -> object:
    """A chain whose next link has no ticket just ends."""
    if ticket is None:
        task.request.chain = None
    return ticket
