"""The `doctor` command. It spends nothing, and changes nothing."""

import socket
import time
from collections.abc import Iterator

from novelq import VERSION, settings
from novelq.cli import wording
from novelq.cluster.canvas import POOLS
from novelq.cluster.connection import connect, require_redis
from novelq.cluster.roster import Roster, Worker
from novelq.errors import BadInput, NovelqError
from novelq.flow.status import needs_author, status_of
from novelq.llm import endpoints
from novelq.llm.models import Models
from novelq.llm.prices import priced
from novelq.settings import Settings
from novelq.store import daybook, files
from novelq.store.library import Library
from novelq.story.usage import Usage

Finding = tuple[bool, str]  # whether all is well, and what was found


def examine() -> None:
    chosen = settings.load()
    print(f"ok       The settings can be read. This is novelq {VERSION}.")
    faults = 0
    for part in (_library, _pools if chosen.redis_url else _keys):
        for sound, line in part(chosen):
            print(f"{'ok' if sound else 'PROBLEM':9}{line}")
            faults += not sound
    if faults:
        raise NovelqError(f"Found {wording.count(faults, 'problem')}.")


def require_worker(pool: str) -> None:
    chosen = settings.load()
    if not any(worker.pool == pool and worker.host == socket.gethostname() for worker in _workers(chosen)):
        raise NovelqError(f"No {pool} worker on this machine is in touch with Redis.")


def _workers(chosen: Settings) -> list[Worker]:
    try:
        require_redis(chosen)
    except BadInput as error:
        raise NovelqError(error) from None
    return Roster(connect(chosen)).workers()


def _library(chosen: Settings) -> Iterator[Finding]:
    library = Library(chosen.library)
    nearest = next(folder for folder in (library.root, *library.root.parents) if folder.exists())
    obstacle = files.obstacle(nearest) if nearest.is_dir() else f"{nearest} is not a directory"
    names = library.names()
    yield not obstacle, f"The library {library.root}: {obstacle or wording.count(len(names), 'book')}."
    try:
        daybook.load(library.root)
    except NovelqError as error:
        yield False, str(error)
    for name in names:
        try:
            book = library.open(name)
            status = status_of(book, time.time(), driven=book.is_driven())
        except (NovelqError, OSError) as error:
            yield False, f"{name}: {error}"
            continue
        yield from ((False, f"{name}: {wording.stuck_line(name, stuck)}") for stuck in status.stuck)
        if status.reason and (status.state == "writing" or needs_author(book)):
            yield False, f"{name} is held up: {status.reason}."


def _keys(chosen: Settings) -> Iterator[Finding]:
    yield True, "NOVELQ_REDIS_URL is not set, so books are written embedded, with this shell's keys."
    models = Models(endpoints.from_settings(chosen))
    for model in sorted({model for choice in chosen.choices({}).values() for model in choice.models}):
        objection = models.lack(model) or models.objection(model, strict=True)
        price = (
            " It has no known price, so only a budget in tokens can hold."
            * priced(Usage(calls=1), model).unpriced_calls
        )
        yield not objection, f"{model}: {objection or 'the provider answers, and has no objection'}.{price}"


def _pools(chosen: Settings) -> Iterator[Finding]:
    try:
        workers = _workers(chosen)
    except NovelqError as error:
        yield False, str(error)
        return
    yield True, "Redis answers."
    choices = {str(role): choice for role, choice in chosen.choices({}).items()}
    for pool in POOLS:
        crew = [worker for worker in workers if worker.pool == pool]
        size = f"{wording.count(len(crew), 'worker')}, {wording.count(sum(worker.slots for worker in crew), 'slot')}"
        yield bool(crew), f"The {pool} pool: {size if crew else f'no worker. Start one: novelq worker {pool}'}"
        for worker in crew:
            who = f"The {pool} worker {worker.pid} on {worker.host}"
            if worker.version != VERSION:
                yield False, f"{who} runs novelq {worker.version}. Workers must have the coordinator's version."
            for model in choices[pool].models if pool in choices else ():
                if endpoints.provider_of(model) not in worker.providers:
                    yield False, f"{who} has no key for {model}. Give it {endpoints.key_variable(model, chosen)}."
