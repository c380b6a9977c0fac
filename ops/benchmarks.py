"""What ops/bench runs. It needs Linux, for /proc, and redis-server."""

import argparse

import size_bench
import speed_bench

PARTS = ("speed", "size", "tabs")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="ops/bench", description="Reproduce the figures in docs/performance.md.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}. Default: all.")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {unknown.pop()}")
    parts = {"speed": speed_bench.speed, "size": size_bench.size, "tabs": speed_bench.tabs}
    for part in options.parts or PARTS:
        parts[part]()
