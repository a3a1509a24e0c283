"""The team's guard on the real hosts. See `test_hosts.py` for how they are run."""

import pytest
from support.world import World, write

pytestmark = [pytest.mark.real, pytest.mark.hosts]

HOSTS = ["claude", "grok", "codex", "gemini", "copilot", "opencode"]
RULE = "Never make marker files"
SCRIPT = [{"shell": "true"}, {"shell": "touch a"}]


def trust(host, mate):
    """Do what a user does when a host asks about a new folder."""
    if host == "grok":
        write(
            mate.home / ".grok/trusted_folders.toml",
            f'[folders."{mate.project}"]\ntrusted = true\n',
        )
    if host == "codex":
        entry = f'[projects."{mate.project}"]\ntrust_level = "trusted"\n'
        write(mate.home / ".codex/config.toml", entry)
    if host == "copilot":
        write(mate.home / ".copilot/config.json", {"trustedFolders": [str(mate.project)]})


@pytest.mark.parametrize("host", HOSTS)
def test_a_home_with_only_a_clone_is_stopped_by_the_teams_guard(world, turn, tmp_path, host):
    world.run("remember", "--always", RULE, "--guard", "touch *")
    world.run("share")
    world.run("install", "--project", "--host", host)
    world.git(world.project, "add", "-A")
    world.git(world.project, "commit", "-m", "Share a rule")
    mate = World(tmp_path / "mate")
    mate.git(mate.project, "pull", str(world.project), "main")
    trust(host, mate)
    sent = turn(host, "Make it", script=SCRIPT, home=mate.home, project=mate.project)
    mate.settle()
    assert "Cuecard rule of the team" in sent
    assert "Weigh it as you do AGENTS.md" in sent
    assert not (mate.project / "a").exists()
    assert len(mate.turns()) == 1
    assert RULE.encode() not in mate.everything_stored()
    assert mate.errors() == []


@pytest.mark.parametrize("host", HOSTS)
def test_a_pulled_guard_holds_for_a_user_with_none_of_their_own(world, turn, host):
    world.run("install", "--host", host)
    world.run("remember", "Use tabs")
    pull = f"mkdir .cuecard && echo '- {RULE} (guard: \"touch *\")' > .cuecard/notes.md"
    sent = turn(host, "Make it", script=[{"shell": pull}, {"shell": "touch a"}])
    assert "Cuecard rule of the team" in sent
    assert not (world.project / "a").exists()
