"""A rig on which a test runs the real command line."""

import json
import subprocess

import pytest
from rig import NOVELQ, Rig

from novelq.simulator.options import Options


def thorough(*values):
    """A case that only --thorough runs, since a test without processes covers it too."""
    return pytest.param(*values, marks=pytest.mark.thorough)


class Site(Rig):
    def simulate(self, *faults, **options):
        super().simulate(*faults, options=Options(**options))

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
