#!/usr/bin/env python3
"""Run the tests: python ops/test.py [pytest's arguments]"""

import os
import shutil
import subprocess
import sys

from environment import ROOT, become, prepare

_INSTALLS = {
    "apt-get": [["update", "-qq"], ["install", "-y", "-qq", "--no-install-recommends", "redis-server"]],
    "dnf": [["install", "-y", "redis"]],
    "apk": [["add", "redis"]],
    "brew": [["install", "redis"]],
}


def install_redis() -> None:
    """The tests start a redis-server of their own, on a free loopback port."""
    if shutil.which("redis-server"):
        return
    if manager := next(filter(shutil.which, _INSTALLS), None):
        print(f"Installing redis-server with {manager}.", file=sys.stderr)
        sudo = ["sudo", "-n"] if manager != "brew" and os.geteuid() and shutil.which("sudo") else []
        for arguments in _INSTALLS[manager]:
            subprocess.run([*sudo, manager, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    if not shutil.which("redis-server"):
        sys.exit(
            "The tests need redis-server on the PATH. Install it with `sudo apt-get install redis-server`, "
            "`sudo dnf install redis` or `brew install redis`. On Windows, run the tests in WSL."
        )


if __name__ == "__main__":
    install_redis()
    prepare("[dev]")
    os.chdir(ROOT)
    become("pytest", sys.argv[1:] or ["-q", "--numprocesses=auto", "--maxprocesses=4"])
