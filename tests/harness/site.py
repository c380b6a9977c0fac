"""Real processes for a test: the command line, pools, Redis and a simulator, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

from novelq.simulator.options import Fault, Options
from novelq.simulator.server import Simulator

NOVELQ = [sys.executable, "-m", "novelq"]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def json_lines(path):
    text = path.read_text("utf-8") if path.exists() else ""
    return [json.loads(line) for line in text.split("\n")[:-1]]


class Site(ExitStack):
    def __init__(self, root):
        super().__init__()
        self.root = root
        self.library = root / "books"
        self.env = {**os.environ, "NOVELQ_LIBRARY": str(self.library)}
        self.workers = {}

    def simulate(self, *faults, **options):
        """Point both SDKs at a new simulator. All of a test's simulators share one log of calls."""
        options = Options(faults=tuple(map(Fault.parse, faults)), log=self.root / "calls.jsonl", **options)
        url = self.enter_context(Simulator(options)).url
        self.env |= {"ANTHROPIC_BASE_URL": url, "OPENAI_BASE_URL": url + "/v1"}
        self.env |= {"ANTHROPIC_API_KEY": "test-key-1234", "OPENAI_API_KEY": "test-key-1234"}

    def start_redis(self):
        port = free_port()
        self.spawn(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], "redis")
        wait_until(lambda: "Ready to accept" in self.output("redis"))
        self.env["NOVELQ_REDIS_URL"] = f"redis://127.0.0.1:{port}/0"

    def start_pools(self, *pools, command=lambda pool: [*NOVELQ, "worker", pool]):
        """Model workers are given a library that can't exist, in a directory of their own."""
        for pool in pools or ("architect", "writer", "editor", "coordinator"):
            home = self.root / f"home-{pool}"
            home.mkdir(exist_ok=True)
            lacks = {"ANTHROPIC_API_KEY": "", "OPENAI_API_KEY": ""}
            if pool != "coordinator":
                lacks = {"NOVELQ_LIBRARY": os.devnull}
            self.workers[pool] = self.spawn(command(pool), pool, cwd=home, **lacks)

    def spawn(self, command, name, cwd=None, **env):
        with (self.root / f"{name}.log").open("ab") as log:
            process = subprocess.Popen(
                command, env=self.env | env, cwd=cwd or self.root, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def start(self, *arguments):
        return self.spawn([*NOVELQ, *map(str, arguments)], "novelq")

    def output(self, name="novelq"):
        return (self.root / f"{name}.log").read_text("utf-8")

    def run(self, *arguments, status=0, program=NOVELQ, **env):
        """Returns all that the command printed."""
        done = subprocess.run(
            [*program, *map(str, arguments)],
            env=self.env | env,
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=150,
        )
        said = done.stdout + done.stderr
        assert done.returncode == status, said
        assert "Traceback" not in said
        return said

    def status(self, name="tide"):
        return json.loads(self.run("status", name, "--json"))

    def checkpoints(self, name="tide"):
        return json_lines(self.library / name / "meta/checkpoints.jsonl")

    def committed(self, name="tide"):
        return sum(line["step"] == "commit" for line in self.checkpoints(name))

    def calls(self, step=""):
        return [call for call in json_lines(self.root / "calls.jsonl") if call["step"].endswith(step)]
