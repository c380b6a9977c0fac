"""Real processes on loopback, for the tests, the benchmarks and the chaos run: Redis, pools and a simulator."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from redis import Redis, RedisError

from novelq.simulator.options import Fault, Options
from novelq.simulator.server import Simulator

T = TypeVar("T")
Line = dict[str, Any]
Process = subprocess.Popen[bytes]

NOVELQ = [sys.executable, "-m", "novelq"]
POOLS = ("architect", "writer", "editor", "coordinator")
FIRST_TOKEN_SECONDS, TOKENS_A_SECOND = 1, 60  # the reference pace
PREMISE = "A lighthouse keeper inherits a debt."


def wait_until(condition: Callable[[], T], seconds: float = 90) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s in vain")
        time.sleep(0.02)
    return result


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def is_foreign(variable: str) -> bool:
    """Whether it could lead a process to the user's own keys, broker, proxy or books."""
    return variable.startswith(("NOVELQ_", "ANTHROPIC_", "OPENAI_", "CELERY_", "FLOWER_")) or variable.upper().endswith(
        "_PROXY"
    )


def json_lines(path: Path) -> list[Line]:
    text = path.read_text("utf-8") if path.exists() else ""
    return [json.loads(line) for line in text.split("\n")[:-1]]


class Rig(ExitStack):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self.root = root
        self.library = root / "books"
        self.env = {name: value for name, value in os.environ.items() if not is_foreign(name)}
        self.env["NOVELQ_LIBRARY"] = str(self.library)
        self.workers: dict[str, Process] = {}
        self._redis_port = free_port()

    def simulate(self, *faults: str, options: Options | None = None) -> None:
        """Point both SDKs at a new simulator. All of a rig's simulators share one log of calls."""
        options = replace(options or Options(), faults=tuple(map(Fault.parse, faults)), log=self.root / "calls.jsonl")
        url = self.enter_context(Simulator(options)).url
        self.env |= {"ANTHROPIC_BASE_URL": url, "OPENAI_BASE_URL": url + "/v1"}
        self.env |= {"ANTHROPIC_API_KEY": "test-key-1234", "OPENAI_API_KEY": "test-key-1234"}

    def start_redis(self) -> None:
        """An empty one, on the same port each time."""
        self.env["NOVELQ_REDIS_URL"] = f"redis://127.0.0.1:{self._redis_port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._redis_port), "--save", ""]
        self.workers["redis"] = self.spawn(command, "redis")
        wait_until(self._redis_answers)

    def flush_redis(self) -> None:
        with Redis(host="127.0.0.1", port=self._redis_port) as redis:
            redis.flushall()

    def start_pools(self, *names: str, command: Callable[[str], list[str]] | None = None) -> None:
        """A name is a pool's, and may end in a digit. Model workers get no library, and the coordinator no key."""
        for name in names or POOLS:
            pool, home = name.rstrip("0123456789"), self.root / f"home-{name}"
            home.mkdir(exist_ok=True)
            lacks = {"NOVELQ_LIBRARY": os.devnull}
            if pool == "coordinator":
                lacks = {"ANTHROPIC_API_KEY": "", "OPENAI_API_KEY": ""}
            self.workers[name] = self.spawn(command(pool) if command else [*NOVELQ, "worker", pool], name, home, lacks)

    def start_web(self, port: int = 0) -> str:
        """Returns the address that it prints."""
        (self.root / "web.log").unlink(missing_ok=True)
        self.workers["web"] = process = self.spawn([*NOVELQ, "web", "--port", str(port)], "web")
        self.callback(process.wait)
        self.callback(process.terminate)  # killed outright, it would leave its books running
        return wait_until(lambda: re.findall(r"http://\S+", self.output("web")))[0]  # type: ignore[no-any-return]

    def await_pools(self, *names: str) -> None:
        for name in names:
            wait_until(lambda: f"-{self.workers[name].pid}@" in self.output(name))  # noqa: B023 - called at once

    def kill(self, name: str) -> None:
        self.workers[name].kill()
        self.workers[name].wait()

    def spawn(
        self, command: Sequence[str], name: str, cwd: Path | None = None, env: dict[str, str] | None = None
    ) -> Process:
        with (self.root / f"{name}.log").open("ab") as log:
            process = subprocess.Popen(
                command,
                env=self.env | (env or {}),
                cwd=cwd or self.root,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def start(self, *arguments: object) -> Process:
        return self.spawn([*NOVELQ, *map(str, arguments)], "novelq")

    def output(self, name: str = "novelq") -> str:
        return (self.root / f"{name}.log").read_text("utf-8", errors="replace")

    def checkpoints(self, name: str = "tide") -> list[Line]:
        return json_lines(self.library / name / "meta/checkpoints.jsonl")

    def events(self, name: str = "tide") -> list[Line]:
        return json_lines(self.library / name / "meta/attempts.jsonl")

    def committed(self, name: str = "tide") -> int:
        return sum(line["step"] == "commit" for line in self.checkpoints(name))

    def calls(self, step: str = "") -> list[Line]:
        return [call for call in json_lines(self.root / "calls.jsonl") if call["step"].endswith(step)]

    def _redis_answers(self) -> bool:
        try:
            with Redis.from_url(self.env["NOVELQ_REDIS_URL"]) as redis:
                return bool(redis.ping())
        except RedisError:
            return False


@contextmanager
def simulated(
    pace: float, *pools: str, faults: Sequence[str] = (), rate: float | None = None, streams: int | None = None
) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory() as root, Rig(Path(root)) as rig:
        rig.simulate(*faults, options=Options(pace=pace, rate=rate, streams=streams))
        rig.env |= {"OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""}
        if pools:
            rig.start_redis()
            rig.start_pools(*pools)
            rig.await_pools(*pools)
        yield rig
