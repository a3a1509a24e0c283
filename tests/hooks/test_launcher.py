"""The installed commands are short, suit every shell, and outlive the Python that made them."""

import json
import shutil
import sys

import pytest
from support.installed import dist, fire
from support.world import PYTHON, context_of, read_json, write

from cuecard import hosts
from cuecard.install import hook_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the launcher is a POSIX shell's")
SHELLS = ["sh", "bash", *(pytest.param(name, marks=pytest.mark.real) for name in ("zsh", "fish"))]
GONE = "/pyenv/versions/3.12.3/bin/python3\n"


@pytest.fixture
def chat(world):
    world.run("install", "--host", "claude")
    world.run("remember", "--always", "Use pnpm", "--guard", "npm *")
    return world.chat()


def test_every_hosts_commands_are_short(world):
    world.run("install", *(f"--host={name}" for name in hosts.WIRED_NAMES))
    for host in hosts.every():
        config = read_json(world.home / host.wiring.hooks_path())
        for commands in hook_files.commands(config).values():
            assert max(map(len, commands)) < 120


@pytest.mark.parametrize("shell", SHELLS)
def test_they_work_in_any_shell(world, chat, shell):
    assert "Use pnpm" in fire(world, "claude", chat.payload("SessionStart"), shell=shell)[0]
    call = chat.payload("PreToolUse", **chat.call("npm i"))
    assert "deny" in fire(world, "claude", call, shell=shell)[0]


def test_a_here_document_reaches_the_launcher(world, chat):
    hooks = read_json(world.home / ".claude/settings.json")["hooks"]
    payload = json.dumps(chat.payload("PreToolUse", **chat.call("npm i")))
    command = f"{hooks['PreToolUse'][0]['hooks'][0]['command']} <<'END'\n{payload}\nEND"
    assert "deny" in world.spawn(["sh", "-c", command]).stdout


@pytest.mark.parametrize("name", ["launch.sh", "start.py", "cuecard.pyz"])
def test_a_hook_whose_files_are_gone_is_silent(world, chat, name):
    (dist(world) / name).unlink()
    assert fire(world, "claude", chat.payload("SessionStart")) == []


def only_tools(world, python=""):
    """Return variables with which the launcher can find no Python but this one."""
    folder = world.home / "bin"
    folder.mkdir(exist_ok=True)
    for name in ("sh", "rm", "git"):
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(shutil.which(name))
    if python:
        (folder / "python3").symlink_to(python)
    script = dist(world) / "launch.sh"
    script.write_text(script.read_text().replace("/bin/python3", "/bin/no-python3"))
    return {"PATH": str(folder)}


def test_hooks_the_command_and_the_server_find_another_python(world, chat):
    env = only_tools(world, PYTHON)
    server = next(iter(read_json(world.home / ".claude.json")["mcpServers"].values()))
    write(dist(world) / "python", GONE)
    assert "Use pnpm" in fire(world, "claude", chat.payload("SessionStart"), env=env)[0]
    assert (dist(world) / "python").read_text() != GONE
    write(dist(world) / "python", GONE)
    assert "Use pnpm" in world.spawn([world.home / ".local/bin/cuecard", "list"], env=env).stdout
    write(dist(world) / "python", GONE)
    ping = '{"id": 1, "method": "ping"}\n'
    assert "result" in world.spawn([server["command"], *server["args"]], text=ping, env=env).stdout


def test_a_python_that_no_longer_runs_is_replaced(world, chat):
    env = only_tools(world, PYTHON)
    broken = write(world.home / "broken", "#!/bin/sh\nexit 127\n")
    broken.chmod(0o755)
    write(dist(world) / "python", f"{broken}\n")
    assert fire(world, "claude", chat.payload("SessionStart"), env=env) == []
    assert "Use pnpm" in fire(world, "claude", chat.payload("SessionStart"), env=env)[0]


def test_with_no_python_the_user_is_told_once(world, chat):
    env = only_tools(world)
    write(dist(world) / "python", GONE)
    assert fire(world, "claude", chat.payload("UserPromptSubmit"), env=env) == []
    (said,) = fire(world, "claude", chat.payload("SessionStart"), env=env)
    assert "no Python 3.9" in json.loads(said)["systemMessage"]
    assert fire(world, "claude", chat.payload("SessionStart"), env=env) == []
    command = world.spawn([world.home / ".local/bin/cuecard", "list"], env=env, status=1)
    assert "no Python 3.9" in command.stderr
    world.run("uninstall")
    assert list(dist(world).glob("python*")) == []


@pytest.mark.parametrize(
    ("host", "event"),
    [("cursor", "sessionStart"), ("opencode", "SessionStart"), ("grok", "PostToolUse")],
)
def test_where_the_host_shows_nothing_the_agent_is_asked_to_tell(world, host, event):
    world.run("install", "--host", host)
    env = only_tools(world)
    write(dist(world) / "python", GONE)
    (said,) = fire(world, host, {"hook_event_name": event}, env=env)
    assert "Tell the user: Cuecard found no Python" in context_of(json.loads(said))
