#!/usr/bin/env python3
"""Time one book at several windows, through the command line, against the simulator. Run it with novelq installed."""

import argparse
import os
import subprocess
import sys
import tempfile
import time

from novelq.simulator.options import Options
from novelq.simulator.server import Simulator


def seconds_for(chapters: int, window: int, pace: float) -> float:
    with tempfile.TemporaryDirectory() as home, Simulator(Options(pace=pace)) as simulator:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NOVELQ_")}
        environment |= {"ANTHROPIC_BASE_URL": simulator.url, "ANTHROPIC_API_KEY": "bench", "NO_PROXY": "127.0.0.1"}
        write = [
            "write",
            "bench",
            "A lighthouse keeper inherits a debt.",
            f"--chapters={chapters}",
            f"--window={window}",
        ]
        began = time.monotonic()
        subprocess.run(
            [sys.executable, "-m", "novelq", *write], env=environment, cwd=home, stdout=subprocess.DEVNULL, check=True
        )
        return time.monotonic() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapters", type=int, default=64)
    parser.add_argument("--windows", type=int, nargs="+", default=[1, 4, 8])
    parser.add_argument("--pace", type=float, default=20, help="times the reference pace")
    options = parser.parse_args()
    first = None
    for window in options.windows:
        seconds = seconds_for(options.chapters, window, options.pace)
        first = first or seconds
        print(f"window {window:3}: {seconds:6.1f} s, {first / seconds:4.1f}x window {options.windows[0]}", flush=True)
