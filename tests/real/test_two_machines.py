"""Sync between real hosts. See `test_hosts.py` for how these are run."""

import pytest
from support.world import World

pytestmark = [pytest.mark.real, pytest.mark.hosts]


def test_a_rule_taught_in_claude_reaches_codex_under_another_home(world, turn, tmp_path, cache):
    remote = tmp_path / "memory.git"
    world.git(tmp_path, "init", "-q", "--bare", remote)
    desktop = World(tmp_path.resolve() / "desktop", cache)
    checkout = desktop.repo("work", "https://example.com/acme/shop")
    for machine, host in ((world, "claude"), (desktop, "codex")):
        machine.run("install", "--host", host)
        machine.run("sync", "--remote", remote)

    turn("claude", "From now on, use pnpm in this repo.")
    desktop.run("sync")
    sent = turn("codex", "hello", home=desktop.home, project=checkout)
    desktop.settle()

    assert "the newer one wins:\\n- From now on, use pnpm in this repo." in sent
    assert world.errors() + desktop.errors() == []
