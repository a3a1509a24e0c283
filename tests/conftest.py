import gc
import os
import sys
from contextlib import closing

import pytest
from support.fakes import Model, Supermemory
from support.forks import Forks
from support.world import World


def pytest_addoption(parser):
    parser.addoption("--fresh", action="store_true", help="start a new Python for each command")


def pytest_collection_finish():
    gc.freeze()  # Or every full collection would walk all the tests and libraries again.


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def forks(tmp_path_factory, cache):
    with closing(Forks(World(tmp_path_factory.mktemp("forks"), cache))) as shared:
        yield shared


@pytest.fixture(autouse=True)
def share_start_up(request, forks, cache, monkeypatch):
    if request.config.getoption("fresh") or request.node.get_closest_marker("real"):
        return
    monkeypatch.setattr(World, "cache", cache)
    # Windows has no fork, and the system libraries of macOS do not survive one.
    if sys.platform == "linux":
        monkeypatch.setattr(World, "forks", forks)


@pytest.fixture(autouse=True)
def world(tmp_path, cache, monkeypatch):
    """Give each test a HOME of its own, for the code that it imports as for what it runs."""
    scratch = World(tmp_path.resolve() / "home", cache)
    for name in os.environ:
        if name.startswith(
            ("SUPERMEMORY_", "CUECARD_", "MEMORY_", "CURSOR_", "CLAUDE", "GROK_", "CODEX_")
        ):
            monkeypatch.delenv(name)
    for name, value in scratch.env.items():
        if name != "PATH":
            monkeypatch.setenv(name, value)
    return scratch


@pytest.fixture
def service():
    with Supermemory() as fake:
        yield fake
    assert fake.breaches == []


@pytest.fixture
def model(world):
    with Model() as fake:
        world.env |= fake.env()
        yield fake
