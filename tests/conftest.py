import gc
import os

import pytest
from rig import is_foreign

from tests.harness.desk import Desk
from tests.harness.site import Site


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="try every case, seed and pair of crashes, not a sample")


def pytest_configure(config):
    config.addinivalue_line("markers", "seeds(count, thorough): run with this many values of `seed`")
    config.addinivalue_line("markers", "thorough: run only with --thorough")
    gc.set_threshold(30_000, 5, 5)  # as the command does


def pytest_collection_modifyitems(config, items):
    if not config.getoption("thorough"):
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


def pytest_generate_tests(metafunc):
    if mark := metafunc.definition.get_closest_marker("seeds"):
        metafunc.parametrize(
            "seed", range(mark.kwargs["thorough"] if metafunc.config.getoption("thorough") else mark.args[0])
        )


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test sees the developer's keys, broker, proxy, settings file or books."""
    for variable in list(filter(is_foreign, os.environ)):
        monkeypatch.delenv(variable)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def desk(tmp_path):
    return lambda **options: Desk.new(tmp_path / "books", **options)


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site
