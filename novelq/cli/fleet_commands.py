"""The commands that run servers, or look at them."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

app = typer.Typer()


class Pool(StrEnum):
    architect = "architect"
    writer = "writer"
    editor = "editor"
    coordinator = "coordinator"


@app.command()
def doctor(
    pool: Annotated[Pool | None, Option(help="Only ask whether this machine's worker of that pool is up.")] = None,
) -> None:
    """Check the settings, library, keys, Redis and pools, and say what is missing."""
    from novelq.cli import doctor as examining

    if pool:
        examining.require_worker(pool.value)
    else:
        examining.examine()


@app.command()
def flower(
    port: Annotated[int, Option(min=1, max=65535, metavar="N")] = 5555,
    address: Annotated[str, Option(metavar="IP", help="Any but loopback needs NOVELQ_FLOWER_LOGIN.")] = "127.0.0.1",
) -> None:
    """Watch the pools, queues and tasks in a browser."""
    from novelq import settings
    from novelq.cluster.flower import run_flower

    run_flower(settings.load(), address, port)


@app.command()
def web(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8300,
    address: Annotated[str, Option(metavar="IP", help="To listen on.")] = "127.0.0.1",
    host: Annotated[list[str] | None, Option(metavar="NAME", help="Another name that it may be reached by.")] = None,
) -> None:
    """Watch, read and direct books in a browser."""
    from novelq import settings
    from novelq.web.server import serve

    serve(settings.load(), address, port, host or [])


@app.command()
def worker(
    pool: Pool,
    concurrency: Annotated[int | None, Option(min=1, max=1000, metavar="N", help="Tasks at once.")] = None,
) -> None:
    """Run one pool's worker on the Redis at NOVELQ_REDIS_URL."""
    from novelq import settings
    from novelq.cluster.pools import run_worker

    run_worker(pool.value, settings.load(), concurrency)


@app.command()
def simulate(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="On 127.0.0.1. 0 picks a free one.")],
    pace: Annotated[float, Option(metavar="X", help="0 answers at once, 1 is the reference pace, 20 is 20x.")] = 0,
    fault: Annotated[list[str] | None, Option(metavar="KIND[=RATE][@PATTERN]", help="Inject a fault.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides which requests the faults strike.")] = 0,
    key: Annotated[str | None, Option("--key", metavar="KEY", help="Reject any other API key.")] = None,
    log: Annotated[Path | None, Option(metavar="FILE", help="Append a JSON line for each call.")] = None,
    context: Annotated[int | None, Option(metavar="N", help="Reject prompts above this many tokens.")] = None,
    rate: Annotated[float | None, Option(metavar="N", help="Refuse calls above this many a minute.")] = None,
    streams: Annotated[int | None, Option(metavar="N", help="Refuse calls above this many at once.")] = None,
) -> None:
    """Serve a stand-in model that writes placeholder text."""
    import time

    from novelq.simulator.options import Fault, Options
    from novelq.simulator.server import Simulator

    faults = tuple(map(Fault.parse, fault or ()))
    with Simulator(
        Options(pace=pace, faults=faults, seed=seed, key=key, log=log, context=context, rate=rate, streams=streams),
        port,
    ) as simulator:
        print(f"Simulating at {simulator.url} (Anthropic) and {simulator.url}/v1 (OpenAI). Ctrl-C stops it.")
        while True:
            time.sleep(3600)
