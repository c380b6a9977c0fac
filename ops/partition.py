#!/usr/bin/env python3
"""Write a book with two writers on other networks, cut one off in mid-draft, let it back, and audit the book.

Run it as root on Linux, with a Python that has novelq installed. It makes three network namespaces and removes them
again. One holds Redis and the other pools, so nothing listens on the machine's own network.
"""

import argparse
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from chaos import audit
from rig import NOVELQ, PREMISE, Line, Rig, json_lines, wait_until

_HUB, _STEADY, _CUT = "hub", "writer1", "writer2"
_ADDRESSES = {_HUB: "10.0.0.1", _STEADY: "10.0.0.2", _CUT: "10.0.0.3"}
_HUB_POOLS = ("architect", "editor", "coordinator")
_SIMULATOR_PORT = 8400
_STALL_SECONDS = 60


class Network(Rig):
    """Three machines on a bridge. Each has a simulator, whose log therefore tells who made a call."""

    def build(self) -> None:
        for machine in _ADDRESSES:
            _run("ip", "netns", "add", _namespace(machine))
            self.callback(_run, "ip", "netns", "delete", _namespace(machine))
            _ip(machine, "link set lo up")
        _ip(_HUB, "link add name switch type bridge")
        _ip(_HUB, f"address add {_ADDRESSES[_HUB]}/24 dev switch")
        _ip(_HUB, "link set switch up")
        for machine in (_STEADY, _CUT):
            _ip(_HUB, f"link add name {machine} type veth peer name wire netns {_namespace(machine)}")
            _ip(_HUB, f"link set {machine} master switch up")
            _ip(machine, f"address add {_ADDRESSES[machine]}/24 dev wire")
            _ip(machine, "link set wire up")
        # The hub gives up on a silent peer in seconds, so a short outage ends as one of an hour would.
        _run(*_on(_HUB), "sh", "-c", "echo 3 > /proc/sys/net/ipv4/tcp_retries2")

    def start_fleet(self) -> None:
        password = secrets.token_hex(16)
        self.env["NOVELQ_REDIS_URL"] = f"redis://:{password}@{_ADDRESSES[_HUB]}:6379/0"
        self.env |= {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{_SIMULATOR_PORT}", "ANTHROPIC_API_KEY": "test-key-1234"}
        redis = ["redis-server", "--bind", _ADDRESSES[_HUB], "--save", "", "--tcp-keepalive", "2"]
        self.spawn([*_on(_HUB), *redis, "--requirepass", password], "redis")
        for machine in _ADDRESSES:
            options = ["--port", str(_SIMULATOR_PORT), "--pace", "8", "--log", f"calls-{machine}.jsonl"]
            self.spawn([*_on(machine), *NOVELQ, "simulate", *options], f"simulator-{machine}")
        wait_until(lambda: all("Simulating" in self.output(f"simulator-{machine}") for machine in _ADDRESSES))
        wait_until(lambda: "Ready to accept" in self.output("redis"))
        self.library.mkdir()
        self.start_pools(*_HUB_POOLS, command=lambda pool: [*_on(_HUB), *NOVELQ, "worker", pool])
        self._start_writer(_STEADY)
        self._start_writer(_CUT)
        self.await_pools(*_HUB_POOLS, _STEADY, _CUT)

    def cut(self) -> None:
        """At the bridge, so that the writer's link stays up and its packets just vanish."""
        _ip(_HUB, f"link set {_CUT} nomaster")

    def mend(self) -> None:
        _ip(_HUB, f"link set {_CUT} master switch")

    def calls(self, step: str = "") -> list[Line]:
        return [call for machine in _ADDRESSES for call in self.calls_by(machine, step)]

    def calls_by(self, machine: str, step: str = "", since: float = 0) -> list[Line]:
        calls = json_lines(self.root / f"calls-{machine}.jsonl")
        return [call for call in calls if call["step"].endswith(step) and call["time"] > since]

    def sees_books(self, worker: str) -> bool:
        return any(Path(f"/proc/{self.workers[worker].pid}/root{self.library}").iterdir())

    def _start_writer(self, machine: str) -> None:
        blindfold = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o ro none "$0" && exec "$@"', str(self.library)]
        self.start_pools(
            machine, command=lambda pool: [*_on(machine), *blindfold, *NOVELQ, "worker", pool, "--concurrency", "3"]
        )


def _namespace(machine: str) -> str:
    return f"novelq-{os.getpid()}-{machine}"


def _on(machine: str) -> list[str]:
    return ["ip", "netns", "exec", _namespace(machine)]


def _ip(machine: str, command: str) -> None:
    _run("ip", "-netns", _namespace(machine), *command.split())


def _run(*command: str) -> None:
    subprocess.run(command, check=True)


def write_through_an_outage(network: Network, chapters: int, outage: float) -> Iterator[str]:
    """Yields each promise that was broken."""
    flags = ["--chapters", str(chapters), "--window", "8", "--words", "1200"]
    run = network.spawn([*_on(_HUB), *NOVELQ, "write", "tide", PREMISE, *flags], "novelq")
    wait_until(network.committed)
    since = time.time()
    draft = wait_until(lambda: network.calls_by(_CUT, "/draft", since))[0]
    time.sleep(1.5)  # about half of the draft
    network.cut()
    cut_at, committed = time.time(), network.committed()
    first_seen = {path: path.read_bytes() for path in network.library.glob("tide/chapters/*.md")}
    print(f"{_CUT} was cut off in the middle of {draft['step']}")
    time.sleep(outage)
    network.mend()
    mended_at = time.time()
    print(f"{network.committed() - committed} chapters were committed in the {outage:g} s that it was away")
    while run.poll() is None and time.time() - max(call["time"] for call in network.calls()) < _STALL_SECONDS:
        time.sleep(0.5)

    if again := [call for call in network.calls_by(_STEADY, since=cut_at) if call["key"] == draft["key"]]:
        print(f"{_STEADY} took that draft over {again[0]['time'] - cut_at:.1f} s after the cut")
    else:
        yield f"{_STEADY} didn't take {draft['step']} over"
    if back := network.calls_by(_CUT, since=mended_at):
        print(f"{_CUT} took work {back[0]['time'] - mended_at:.1f} s after it came back, and made {len(back)} calls")
    else:
        yield f"{_CUT} took no work after it came back"
    for writer in (_STEADY, _CUT):
        if network.workers[writer].poll() is not None:
            yield f"{writer} died"
        elif network.sees_books(writer):
            yield f"{writer} could see the library"
    yield from audit(network, chapters, first_seen)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapters", type=int, default=40, help="enough to outlast the outage")
    parser.add_argument("--outage", type=float, default=15, help="seconds for which the writer is cut off")
    parser.add_argument("--keep", type=Path, help="a new directory in which to leave the book and the logs")
    options = parser.parse_args()
    if not all(map(shutil.which, ("ip", "unshare", "redis-server"))) or os.geteuid():
        parser.error("this needs root on Linux, with ip, unshare and redis-server")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the namespaces are removed then, too
    with tempfile.TemporaryDirectory() as scratch, Network((options.keep or Path(scratch)).resolve()) as network:
        network.root.mkdir(parents=True, exist_ok=True)
        network.build()
        network.start_fleet()
        began = time.monotonic()
        broken = list(write_through_an_outage(network, options.chapters, options.outage))
        print(f"{network.committed()} chapters and {len(network.calls())} calls in {time.monotonic() - began:.0f} s")
    print("\n".join(f"BROKEN: {promise}" for promise in broken) or "Every promise held.")
    return int(bool(broken))


if __name__ == "__main__":
    sys.exit(main())
