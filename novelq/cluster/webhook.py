"""Telling the operator's webhook what has become of a book."""

import logging
import threading
import time
from contextlib import suppress

import httpx2

from novelq.clock import timestamp
from novelq.errors import NovelqError
from novelq.flow.alerts import Alert, untold
from novelq.flow.status import status_of
from novelq.store.book import Book
from novelq.store.records import Event

_PAUSES = (0, 1, 4, 15, 60, 240)  # seconds before each try
_STALE_SECONDS = 24 * 3600  # a webhook that is set up later isn't told of every old book

log = logging.getLogger(__name__)


class Webhook:
    def __init__(self, url: str) -> None:
        self._url = url
        self._deliveries: dict[str, threading.Thread] = {}

    def tell(self, book: Book) -> None:
        """Start delivering what is untold. An alert is noted once it has arrived, so it may arrive twice."""
        with book.transaction():
            alerts = untold(book, status_of(book, time.time(), driven=True))
        if time.time() - book.changed_at < _STALE_SECONDS:
            for alert in alerts:
                if alert.id not in self._deliveries:
                    self._deliveries[alert.id] = threading.Thread(target=self._deliver, args=(book, alert), daemon=True)
                    self._deliveries[alert.id].start()

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for delivery in list(self._deliveries.values()):
            delivery.join(max(0, deadline - time.monotonic()))

    def _deliver(self, book: Book, alert: Alert) -> None:
        for pause in _PAUSES:
            time.sleep(pause)
            try:
                status = httpx2.post(self._url, json=alert.model_dump(), timeout=10).status_code
            except httpx2.HTTPError as error:
                failure = type(error).__name__  # its message may hold the URL, which is often a secret
            else:
                if 200 <= status < 300:
                    with suppress(NovelqError, OSError), book.transaction():
                        book.note(Event(kind="told", at=timestamp(), key=alert.id))
                    return
                failure = f"status {status}"
            log.warning("The webhook wasn't told of %s (%s).", alert.event, failure, extra={"book": book.name})
