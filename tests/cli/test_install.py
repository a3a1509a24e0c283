"""`install`, `uninstall`, `mcp-install` and `doctor`."""

import errno
import hashlib
import json
import os
import shutil
import sys

import pytest
import tomli
from support.world import PYZ, ROOT, read_json, write

from cuecard.install import launcher
from cuecard.install.changes import Changes

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses symlinks and sh")

THEIRS = {
    ".cursor/hooks.json": {
        "version": 1,
        "extra": True,
        "hooks": {"stop": [{"command": "caveman"}]},
    },
    ".cursor/mcp.json": {"mcpServers": {"other": {"command": "other"}}},
    ".claude/settings.json": {
        "model": "opus",
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},
    },
    ".claude.json": {"projects": {}},
    ".claude/skills/memory-save/SKILL.md": "my own skill",
    ".grok/config.toml": '# mine\nmodel = "grok"\n',
    ".codex/config.toml": '[mcp_servers.other]\ncommand = "other" # keep\n',
}


def snapshot(world):
    found = (
        path for path in world.home.rglob("*") if path.is_file() and world.store not in path.parents
    )
    return {
        str(path.relative_to(world.home)): path.read_bytes()
        for path in found
        if "-backup" not in path.name
    }


@pytest.fixture
def lived_in(world):
    for name, content in THEIRS.items():
        write(
            world.home / name,
            content if isinstance(content, str) else json.dumps(content, indent=2) + "\n",
        )
    return world


def test_install_is_repeatable_and_uninstall_gives_everything_back(lived_in):
    world, before = lived_in, snapshot(lived_in)
    world.run("remember", "kept")
    assert "would" in world.run("install", "--dry-run").stdout
    assert snapshot(world) == before
    assert "/hooks" in world.run("install").stdout
    installed = snapshot(world)
    assert read_json(world.home / ".cursor/hooks.json")["hooks"]["stop"][0] == {
        "command": "caveman"
    }
    assert list(tomli.loads(installed[".codex/config.toml"].decode())["mcp_servers"]) == [
        "other",
        "cuecard",
    ]
    assert (world.home / ".claude.json.cuecard-backup").read_bytes() == before[".claude.json"]
    assert "Nothing to change" in world.run("install").stdout
    assert snapshot(world) == installed
    assert f"remains: {world.store}" in world.run("uninstall").stdout
    assert snapshot(world) == before
    assert world.texts("list") == ["kept"]


def test_the_source_can_go_and_doctor_sees_what_breaks(lived_in):
    world = lived_in
    lone = shutil.copy(PYZ, world.home / "a copy é.pyz")
    world.spawn([*world.command[:3], lone, "install"])
    lone.unlink()
    found = json.loads(world.spawn([world.home / ".local/bin/cuecard", "doctor", "--json"]).stdout)
    assert sum("recalled and captured" in check["detail"] for check in found["checks"]) == 4
    assert world.turns() == []
    (world.home / ".local/share/cuecard/dist/cuecard.pyz").unlink()
    failed = [
        check for check in world.json("doctor", status=1)["checks"] if check["status"] == "FAIL"
    ]
    assert {check["check"] for check in failed} == {"cursor", "claude", "grok", "codex", "mcp"}
    assert all("cuecard install" in check["fix"] for check in failed)


def test_a_newer_copy_upgrades_and_link_runs_the_checkout(world):
    older = write(world.home / "old.pyz", PYZ.read_bytes().replace(b"python3\n", b"python4\n", 1))
    world.spawn([*world.command[:3], older, "install", "--host", "claude", "--link"])
    assert (world.home / ".local/share/cuecard/dist/cuecard.pyz").resolve() == older
    world.run("install", "--host", "claude")
    assert (
        (world.home / ".local/share/cuecard/dist/cuecard.pyz").read_bytes()
        == PYZ.read_bytes()
        != older.read_bytes()
    )
    assert len(read_json(world.home / ".claude/settings.json")["hooks"]["Stop"]) == 2


def test_a_renamed_zipapp_is_known_as_ours_and_another_is_not(world):
    other = {"command": "python3", "args": ["-I", "-S", "tool.pyz", "mcp"]}
    path = write(world.home / ".claude.json", {"mcpServers": {"tool": other}})
    renamed = [*world.command[:3], write(world.home / "memory.pyz", PYZ.read_bytes())]
    for _ in range(2):
        world.spawn([*renamed, "install", "--host", "claude", "--link"])
    assert list(read_json(path)["mcpServers"]) == ["tool", "cuecard"]
    world.run("uninstall")
    assert read_json(path)["mcpServers"] == {"tool": other}


def test_a_symlinked_dotfile_stays_one(world):
    real = write(world.home / "dotfiles/settings.json", {})
    (world.home / ".claude").mkdir()
    (world.home / ".claude/settings.json").symlink_to(real)
    world.run("install")
    assert (world.home / ".claude/settings.json").is_symlink()
    assert "hooks" in read_json(real)


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        (".cursor/hooks.json", '{\n"a": 1,\n}', "install"),
        (".cursor/mcp.json", "{\n\nnope", "mcp-install"),
        (".codex/config.toml", "a = 1\n\nb = ", "install"),
    ],
)
def test_a_config_that_cannot_be_parsed_is_refused_by_line(world, name, text, command):
    write(world.home / name, text + "\n")
    before, said = snapshot(world), world.run(command, status=1).stderr
    assert name in said
    assert "line 3" in said or "line 2" in said
    assert snapshot(world) == before


def test_cursor_memory_is_taken_over_and_rivals_are_named(world):
    stop = [{"command": "env A=1 node ./hooks/memory-capture.js"}, {"command": "caveman"}]
    write(world.home / ".cursor/hooks.json", {"version": 1, "hooks": {"stop": stop}})
    write(world.home / ".cursor/hooks/memory-capture.js", "")
    checkout = write(world.home / "checkout/SKILL.md", "theirs")
    (world.home / ".cursor/skills").mkdir()
    (world.home / ".cursor/skills/memory-read").symlink_to(checkout.parent)
    write(
        world.home / ".cursor/plugins/local/x/.cursor-plugin/plugin.json",
        {"name": "cursor-supermemory"},
    )
    assert "capture each chat twice" in world.run("install").stdout
    assert "memory-capture" not in (world.home / ".cursor/hooks.json").read_text()
    assert (list((world.home / ".cursor/skills").iterdir()), checkout.read_text()) == ([], "theirs")


def test_mcp_install_replaces_only_its_own_keys(world):
    old = {"command": "python3", "args": ["/gone/cuecard.pyz", "mcp"], "env": {"A": "1"}}
    path = write(world.home / ".cursor/mcp.json", {"mcpServers": {"other": {}, "supermemory": old}})
    world.run("mcp-install")
    servers = read_json(path)["mcpServers"]
    assert list(servers) == ["other", "cuecard"]
    assert servers["cuecard"]["env"] == {"A": "1"}
    assert servers["cuecard"]["args"][-2:] == [str(PYZ), "mcp"]


def test_project_hooks_work_on_a_machine_with_nothing_else(world, service):
    world.run("install", "--project")
    (entry,) = read_json(world.project / ".cursor/hooks.json")["hooks"]["stop"]
    chat = world.chat("cursor")
    chat.record("in the cloud", "Done there.")
    env = {"SUPERMEMORY_API_URL": service.url, "SUPERMEMORY_API_KEY": service.key}
    world.spawn(["sh", "-c", entry["command"]], text=json.dumps(chat.payload("Stop")), env=env)
    assert service.said() == ["in the cloud", "Done there."]
    assert str(world.home) not in entry["command"]


def test_purging_asks_first(world):
    world.run("remember", "precious")
    world.run("uninstall", "--purge-data", status=1)
    assert world.texts("list") == ["precious"]
    world.run("uninstall", "--purge-data", text="yes\n")
    assert not world.store.exists()


def test_a_new_user_fails_no_check_but_a_broken_config_does(world):
    assert world.json("doctor")["ok"]
    write(world.home / ".config/cursor/supermemory.json", "{\noops")
    assert "supermemory.json, line 2" in world.run("doctor", status=1).stdout


def test_an_imported_chat_does_not_pass_for_working_hooks(world):
    world.run("install", "--host", "claude")
    world.chat().record("Mend the cart", "Mended.")
    world.run("import")
    assert "claude: last capture: none yet" in world.run("doctor").stdout


def test_uninstall_names_the_settings_that_stay(world):
    world.run("install", "--host", "claude")
    world.run("config", "learn", "false")
    assert "supermemory.json" in world.run("uninstall", "--purge-data", "--yes").stdout


def test_codexs_users_are_told_to_approve_the_hooks(world):
    assert "/hooks" in world.run("install", "--host", "codex").stdout
    assert "/hooks" in world.run("doctor", status=None).stdout


def test_an_upgrade_removes_what_the_old_build_left(world):
    home = world.home / ".local/share/cuecard"
    old = write(home / "dist/_start.py", "old")
    write(home / "dist/__pycache__/_start.cpython-311.pyc", "old")
    write(home / "installed.json", {"files": {str(old): [hashlib.sha256(b"old").hexdigest()[:16]]}})
    world.run("install", "--host", "claude")
    names = sorted(path.name for path in home.glob("dist/*"))
    assert names == ["cuecard.pyz", "launch.sh", "python", "start.py"]
    world.run("uninstall")
    assert not (home / "dist").exists()


def test_a_plugins_command_can_start_the_installed_copy(world):
    world.run("remember", "--always", "Use tabs")
    world.run("install", "--host", "claude")
    command = read_json(ROOT / "hooks.json")["hooks"]["sessionStart"][0]["command"]
    payload = json.dumps(world.chat("cursor").payload("SessionStart"))
    assert "Use tabs" in world.spawn(["sh", "-c", command], text=payload).stdout


def as_owner(world, *args, **options):
    """Run where permissions hold. Root passes over them, so it loses that power."""
    plain = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if not os.geteuid() else []
    return world.spawn([*plain, *world.command, *args], **options)


@pytest.mark.parametrize(
    ("locked", "mode"),
    [(".claude/settings.json", 0o444), (".claude/settings.json", 0), (".claude/skills", 0o555)],
)
def test_a_host_that_cannot_be_written_is_named_and_the_rest_are_wired(lived_in, locked, mode):
    world = lived_in
    (world.home / locked).chmod(mode)
    done = as_owner(world, "install", "--host", "claude", "--host", "codex", status=1)
    (world.home / locked).chmod(0o700)
    assert "Claude Code is left as it is" in done.stderr
    assert locked in done.stderr
    assert read_json(world.home / ".claude/settings.json") == THEIRS[".claude/settings.json"]
    assert (world.home / ".codex/hooks.json").exists()


def test_a_write_that_fails_unforeseen_stops_only_its_host(lived_in):
    world = lived_in
    obstacle = world.home / ".claude/settings.json.cuecard-backup"
    obstacle.mkdir()
    done = world.run("install", "--host", "claude", "--host", "codex", status=1)
    assert "Claude Code is unfinished" in done.stderr
    assert "Restart Codex," in done.stdout
    assert (world.home / ".codex/hooks.json").exists()
    obstacle.rmdir()
    world.run("install", "--host", "claude")
    assert "launch.sh" in (world.home / ".claude/settings.json").read_text()


def test_a_host_that_could_not_be_unwired_keeps_the_bundle(lived_in):
    world = lived_in
    world.run("install", "--host", "claude", "--host", "codex")
    obstacle = world.home / ".claude/settings.json.cuecard-backup"
    obstacle.unlink()
    obstacle.mkdir()
    world.run("uninstall", status=1)
    assert not (world.home / ".codex/hooks.json").exists()
    assert (world.home / ".local/share/cuecard/dist/cuecard.pyz").exists()


def test_a_mounted_config_is_written_in_place(tmp_path, monkeypatch):
    config = write(tmp_path / "settings.json", "theirs")
    replace = os.replace

    def refuse_the_mount(source, target):
        if target == str(config):
            raise OSError(errno.EBUSY, "Device or resource busy")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse_the_mount)
    plan = Changes()
    plan.edit(str(config), "ours")
    _, step = plan.steps[0]
    step()
    assert config.read_text() == "ours"
    assert (tmp_path / "settings.json.cuecard-backup").read_text() == "theirs"


def test_skills_that_two_hosts_share_go_with_the_last(world):
    shared = world.home / "dotfiles/skills"
    shared.mkdir(parents=True)
    for folder in (".claude", ".gemini"):
        (world.home / folder).mkdir()
        (world.home / folder / "skills").symlink_to(shared)
    world.run("install")
    skills = sorted(shared.glob("*/SKILL.md"))
    assert skills
    world.run("uninstall", "--host", "gemini")
    assert sorted(shared.glob("*/SKILL.md")) == skills
    world.run("uninstall", "--host", "claude")
    assert list(shared.iterdir()) == []


def test_the_cache_goes_with_the_last_host(world):
    cache = world.home / ".cache/cuecard"
    own = {"XDG_CACHE_HOME": str(cache.parent)}
    world.run("install", "--host", "claude", "--host", "codex", env=own)
    world.run("uninstall", "--host", "codex", env=own)
    world.run("uninstall", "--dry-run", env=own)
    assert cache.exists()
    installed = world.home / ".local/bin/cuecard"
    assert world.spawn([installed, "uninstall"], env=own).stderr == ""
    assert not cache.exists()


def test_a_script_for_cmd_does_not_spell_the_users_name(world, monkeypatch):
    monkeypatch.setenv("HOME", "/Users/Zoë")
    script = launcher.windows_script("/Users/Zoë/py/python.exe", "/Users/Zoë/start.py")
    assert script == b'@"%USERPROFILE%/py/python.exe" -I -S "%USERPROFILE%/start.py" %*\r\n'
