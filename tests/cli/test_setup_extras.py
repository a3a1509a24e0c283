"""Versions, a project's own hooks, and plugins that a host installed."""

import shutil
import zipfile

import pytest
from support.world import PYZ, ROOT, read_json, write

from cuecard.base.version import VERSION


def test_install_names_its_version_and_goes_back_only_when_told(world):
    assert f"Cuecard {VERSION}" in world.run("install", "--host", "claude").stdout
    installed = world.home / ".local/share/cuecard/dist/cuecard.pyz"
    with zipfile.ZipFile(installed, "w") as newer:
        newer.writestr("plugin/.cursor-plugin/plugin.json", '{"version": "99.0.0"}')
    assert "--downgrade" in world.run("install", "--host", "claude", status=1).stderr
    world.run("install", "--host", "claude", "--downgrade")
    assert installed.read_bytes() == PYZ.read_bytes()


def test_a_projects_hooks_are_removed_and_others_kept(world):
    theirs = {"version": 1, "hooks": {"stop": [{"command": "make lint"}]}}
    path = write(world.project / ".cursor/hooks.json", theirs)
    world.run("install", "--project"), world.run("uninstall", "--project")
    assert (read_json(path), (world.project / ".cursor/cuecard").exists()) == (theirs, False)


def test_one_file_with_hooks_and_servers_gets_both_and_loses_both(world):
    path = write(world.home / ".gemini/settings.json", {"theme": "dark"})
    world.run("install", "--host", "gemini")
    assert read_json(path).keys() == {"theme", "hooks", "mcpServers"}
    world.run("uninstall")
    assert read_json(path) == {"theme": "dark"}


def test_a_notice_names_a_command_that_works_without_cuecard_on_path(world):
    world.chat().turn("From now on always use pnpm, never npm."), world.run("sync")
    command = world.chat().start().partition("To undo: `")[2].partition("`")[0]
    world.spawn(["sh", "-c", command])
    assert world.texts("list") == []


TRIALS = {
    "bash": ". ./script; COMP_WORDS=(c install --dr); COMP_CWORD=2; _cuecard; echo $COMPREPLY",
    "zsh": "compdef(){}; compadd(){ echo $@ }; . ./script; words=(c install); CURRENT=3; _cuecard",
    "fish": "source script; complete -C 'cuecard install --dr'",
}


@pytest.mark.real
@pytest.mark.parametrize("shell", TRIALS)
def test_a_shell_completes_a_flag(world, shell):
    write(world.project / "script", world.run("completion", shell).stdout)
    assert "--dry-run" in world.spawn([shell, "-c", TRIALS[shell]]).stdout


def name_in_copilot(world, folder):
    marketplaces = {"cuecard": {"source": {"source": "directory", "path": str(folder)}}}
    settings = {"extraKnownMarketplaces": marketplaces, "enabledPlugins": {"cuecard@cuecard": True}}
    write(world.home / ".copilot/settings.json", settings)


def name_in_opencode(world, folder):
    write(world.home / ".config/opencode/opencode.json", {"plugin": ["other", folder.as_uri()]})


@pytest.mark.parametrize(
    ("host", "name_it"), [("copilot", name_in_copilot), ("opencode", name_in_opencode)]
)
def test_doctor_tries_a_plugin_that_a_hosts_settings_name(world, host, name_it):
    folder = world.home / "my plugins" / "cuecard"
    for part in ("dist", ".github/plugin", ".opencode-plugin"):
        shutil.copytree(ROOT / part, folder / part)
    name_it(world, folder)
    details = [one["detail"] for one in world.json("doctor")["checks"] if one["check"] == host]
    assert details[0].endswith("hooks ran, recalled and captured")
    world.run("install", "--host", host)
    assert f"also a plugin in {folder}" in world.run("doctor").stdout
