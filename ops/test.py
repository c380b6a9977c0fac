#!/usr/bin/env python3
"""Run the tests: python ops/test.py [pytest's arguments]"""

import os
import shutil
import subprocess
import sys
from typing import NamedTuple

from environment import ROOT, become, prepare

_IN_MEMORY = "/dev/shm"
_INSTALL = {
    "apt-get": ["install", "-y", "-qq", "--no-install-recommends"],
    "dnf": ["install", "-y"],
    "apk": ["add"],
    "brew": ["install"],
}


class Program(NamedTuple):
    commands: tuple[str, ...]  # any of them will do
    packages: dict[str, str]  # by package manager
    advice: str

    def find(self) -> str | None:
        return next(filter(None, map(shutil.which, self.commands)), None)

    @property
    def lack(self) -> str:
        return f"The tests need {self.commands[0]} on the PATH. {self.advice}"


REDIS = Program(
    ("redis-server",),
    {"apt-get": "redis-server", "dnf": "redis", "apk": "redis", "brew": "redis"},
    "Install it with `sudo apt-get install redis-server`, `sudo dnf install redis` or `brew install redis`. "
    "On Windows, run the tests in WSL.",
)
CHROMIUM = Program(
    ("chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
    {"apt-get": "chromium", "dnf": "chromium", "apk": "chromium"},
    "Install it with `sudo apt-get install chromium` or `sudo dnf install chromium`. Google Chrome will do too: "
    "on macOS, `brew install --cask google-chrome`.",
)


def install(program: Program) -> bool:
    """From the system's packages, unless it is there already. Returns whether it is there now."""
    if not program.find() and (manager := next(filter(shutil.which, program.packages), None)):
        print(f"Installing {program.commands[0]} with {manager}.", file=sys.stderr)
        sudo = ["sudo", "-n"] if manager != "brew" and os.geteuid() and shutil.which("sudo") else []
        refresh = [["update", "-qq"]] if manager == "apt-get" else []
        for arguments in [*refresh, [*_INSTALL[manager], program.packages[manager]]]:
            subprocess.run([*sudo, manager, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    return bool(program.find())


if __name__ == "__main__":
    if not install(REDIS):
        sys.exit(REDIS.lack)
    if not install(CHROMIUM):  # only Flower's tests need it: they will fail, and the rest can still run
        print(CHROMIUM.lack, file=sys.stderr)
    prepare("[dev]")
    os.chdir(ROOT)
    if os.access(_IN_MEMORY, os.W_OK) and shutil.disk_usage(_IN_MEMORY).free > 4e9:  # a book syncs often
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", _IN_MEMORY)
    become("pytest", ["-q", "--numprocesses=3", "--dist=worksteal", *sys.argv[1:]])
