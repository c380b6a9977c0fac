"""The virtual environment that the launchers make for themselves. Only the standard library is used here."""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv-novelq"
PROGRAMS = HOME / ("Scripts" if sys.platform == "win32" else "bin")
CONSTRAINTS = ROOT / "ops" / "constraints.txt"


def prepare(extra: str = "") -> None:
    """Install novelq, unless it is there already with these dependencies."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this is what tells someone with an older Python
        sys.exit(f"novelq needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    recipe = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + os.fsencode(ROOT)
    receipt = HOME / f"installed-{hashlib.sha256(recipe).hexdigest()[:12]}{extra}"
    if receipt.exists():
        return
    print(f"Installing novelq into {HOME}. This takes a minute, once.", file=sys.stderr)
    try:
        if not any(HOME.glob(receipt.name.removesuffix(extra) + "*")):
            venv.create(HOME, with_pip=True, clear=True, symlinks=sys.platform != "win32")
        install = ["install", "--quiet", "--disable-pip-version-check", "-c", "ops/constraints.txt", "-e", f".{extra}"]
        subprocess.run([PROGRAMS / "python", "-m", "pip", *install], cwd=ROOT, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The install failed: {error}\nIt needs the network and, on Debian or Ubuntu, python3-venv.")
    receipt.touch()
    receipt.with_name(receipt.name.removesuffix(extra)).touch()


def become(program: str, arguments: "list[str]") -> NoReturn:
    """Run one of the environment's programs in this process's place, so that it gets the signals."""
    command = [str(PROGRAMS / program), *arguments]
    if sys.platform == "win32":  # which has no exec, and sends Ctrl-C to both processes
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
