import os

import pytest
from support.fakes import Model, Supermemory
from support.world import World


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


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
