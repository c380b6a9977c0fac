import os

import pytest

from tests.harness.desk import Desk
from tests.harness.site import Site


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test sees the developer's keys, broker, proxy, settings file or books."""
    for variable in list(os.environ):
        if variable.startswith(("NOVELQ_", "ANTHROPIC_", "OPENAI_", "CELERY_")) or variable.upper().endswith("_PROXY"):
            monkeypatch.delenv(variable)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def desk(tmp_path):
    return lambda **options: Desk(tmp_path / "books", **options)


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site
