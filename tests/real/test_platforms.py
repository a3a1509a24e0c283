"""Other Pythons, wheels and PowerShell."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.installed import handlers
from support.world import PYTHON, PYZ, REAL_ENV, ROOT, read_json, write

from cuecard.install import launcher

pytestmark = pytest.mark.real


def python(version):
    return Path(REAL_ENV["CUECARD_TEST_LAB"]) / f"python{version}/bin/python"


def pip(interpreter, *args):
    subprocess.run(
        [interpreter, "-m", "pip", "-q", *args], env=REAL_ENV, check=True, capture_output=True
    )


@pytest.mark.parametrize("version", ["3.9", "newest"])
def test_the_oldest_and_newest_python_run_the_same_file(world, service, model, version):
    world.command = [python(version), PYZ]
    assert world.run("demo").stdout.count("freshCart") == 2
    world.env["SUPERMEMORY_API_VERSION"] = "v5"
    world.log_in(service)
    world.chat().turn("Note: the cache lives in redis")
    for command in (
        ["sync"],
        ["extract"],
        ["consolidate"],
        ["install", "--host", "codex"],
        ["doctor"],
        ["export"],
    ):
        world.run(*command)
    assert (len(service.documents), len(world.json("list")), world.errors()) == (1, 1, [])


@pytest.mark.parametrize("version", ["3.6", "3.7", "3.8"])
@pytest.mark.parametrize("way", [[PYZ], [ROOT / "dist/start.py"], launcher.DISCOVERY_ARGUMENTS])
def test_an_older_python_gets_one_sentence(world, version, way):
    said = f"Cuecard needs Python 3.9 or newer, and this is {version}.\n"
    for copy in (".claude/plugins/one/dist", ".cursor/plugins/two/dist"):
        shutil.copytree(ROOT / "dist", world.home / copy)
    assert world.spawn([python(version), *way, "mcp"], status=1).stderr == said
    assert world.spawn([python(version), *way, "hook"]).stderr == said


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_a_pip_install_runs_the_demo_uploads_and_installs(world, service, tmp_path, route):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    source = f"git+{ROOT.as_uri()}"
    if route == "wheel":
        pip(sys.executable, "wheel", "--no-deps", "-w", tmp_path, ROOT)
        (source,) = tmp_path.glob("*.whl")
    pip(tmp_path / "venv/bin/python", "install", source)
    world.command = [tmp_path / "venv/bin/cuecard"]
    assert world.run("demo").stdout.count("freshCart") == 2
    world.env["SUPERMEMORY_API_VERSION"] = "v5"
    world.log_in(service)
    world.with_worker().chat("cursor", saved=False).turn("hello")
    world.settle()
    assert service.said() == ["hello", "Done."]
    world.run("install", "--host", "claude")
    shutil.rmtree(tmp_path / "venv")
    assert "8 hooks ran" in world.spawn([world.home / ".local/bin/cuecard", "doctor"]).stdout


def in_powershell(world, script, text="", **variables):
    tools = Path(REAL_ENV["CUECARD_TEST_LAB"]) / "tools"
    env = {
        "DOTNET_ROOT": str(tools / "lib/dotnet"),
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "PATH": f"/usr/bin:/bin:{tools}/bin:{tools}/lib/dotnet",
    }
    return world.spawn(
        [tools / "bin/pwsh", "-NoProfile", "-Command", script], text=text, env=env | variables
    )


@pytest.fixture
def on_windows(world):
    """Return the command that Windows gets, with a script for `cmd` played by one for `sh`."""
    world.run("install", "--host", "cursor")
    world.run("remember", "--always", "Use tabs", "--guard", "npm *")
    home = world.home / "Zoë O'Neil"
    start = world.home / launcher.INSTALL_FOLDER / "dist/start.py"
    text = f'#!/bin/sh\nHOME={world.home} exec {PYTHON} -I -S {start} "$@"\n'
    write(home / launcher.INSTALL_FOLDER / "dist" / launcher.WINDOWS_SCRIPT, text).chmod(0o755)
    return launcher.installed("cursor", posix=False).always, str(home)


# Cursor has two ways to feed a hook. Claude Code just runs it.
@pytest.mark.parametrize("wrapper", ["| & { $input | COMMAND }", "| & COMMAND", "| COMMAND"])
def test_the_windows_command_runs_in_powershell(world, on_windows, wrapper):
    command, home = on_windows
    payload = write(world.home / "payload.json", world.chat("cursor").payload("SessionStart"))
    script = f"Get-Content -LiteralPath '{payload}' -Raw {wrapper.replace('COMMAND', command)}"
    assert "Use tabs" in in_powershell(world, script, HOME=home).stdout


def test_the_windows_command_runs_in_bash_too(world, on_windows):
    command, home = on_windows
    payload = json.dumps(world.chat("cursor").payload("SessionStart"))
    assert (
        "Use tabs" in world.spawn(["bash", "-c", command], text=payload, env={"HOME": home}).stdout
    )


def test_cursors_plugin_command_runs_in_powershell(world, on_windows):
    command = read_json(ROOT / "hooks.json")["hooks"]["sessionStart"][0]["command"]
    command = command.replace("${CURSOR_PLUGIN_ROOT}", str(ROOT))
    payload = world.home / "payload.json"
    payload.write_text(json.dumps(world.chat("cursor").payload("SessionStart")), "utf-8-sig")
    script = f"Get-Content -LiteralPath '{payload}' -Raw | & {{ $input | {command} }}"
    assert "Use tabs" in in_powershell(world, script).stdout


def test_a_plugins_gated_command_falls_through_in_powershell(world, on_windows):
    (handler,) = handlers(ROOT / ".claude-plugin/hooks.json", "PreToolUse", "Bash")
    chat = world.chat()
    payload = json.dumps(chat.payload("PreToolUse", **chat.call("npm i")))
    done = in_powershell(world, handler["command"], payload, CLAUDE_PLUGIN_ROOT=str(ROOT))
    assert "deny" in done.stdout
