"""What is wired only while there is a Supermemory key."""

import sys

import pytest
from support.world import ROOT, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the hooks are for sh")

HOSTS = ["--host", "claude", "--host", "cursor", "--host", "codex"]
STALE = "claude: not wired for your Supermemory key"


def wiring(world):
    found = [path for name in (".claude", ".codex", ".cursor") for path in files_in(world, name)]
    return {path: path.read_bytes() for path in found if world.store not in path.parents}


def files_in(world, folder):
    found = (world.home / folder).rglob("*")
    return [path for path in found if path.is_file() and "-backup" not in path.name]


def supermemorys(folder):
    return sorted(path.name for path in folder.glob("*/supermemory-*"))


def test_without_a_key_only_the_way_to_log_in_is_there(world):
    assert "`cuecard login`" in world.run("install", *HOSTS).stdout
    assert "`cuecard login`" in world.run("status").stdout
    assert supermemorys(world.home / ".claude") == ["supermemory-setup.md"]


def test_login_adds_the_rest_and_logout_takes_it_back(world, service):
    world.run("install", *HOSTS)
    before = wiring(world)
    said = world.run("login", "--stdin", text=service.key).stdout
    assert "Restart Cursor, Codex, Claude Code." in said
    assert "open /hooks, and approve" in said
    assert supermemorys(world.home / ".claude") == supermemorys(ROOT)
    assert supermemorys(world.home / ".cursor/plugins/local/cuecard-agent") == supermemorys(ROOT)
    assert "after-tool-now" in (world.home / ".claude/settings.json").read_text()
    assert "Nothing to change" in world.run("install", *HOSTS).stdout
    world.run("logout")
    assert wiring(world) == before


def test_uninstall_removes_what_login_added(world, service):
    world.run("install", *HOSTS)
    world.log_in(service)
    world.run("uninstall")
    assert wiring(world) == {}


def test_login_wires_no_new_host_and_puts_back_nothing_that_the_user_removed(world, service):
    (world.home / ".gemini").mkdir()
    world.run("install", "--host", "claude")
    skill = world.home / ".claude/skills/memory-read/SKILL.md"
    skill.unlink()
    world.log_in(service)
    assert not skill.exists()
    assert files_in(world, ".gemini") == []


def test_logout_keeps_a_command_that_was_edited(world, service):
    world.log_in(service)
    world.run("install", "--host", "claude")
    edited = write(world.home / ".claude/commands/supermemory-index.md", "mine")
    assert "which was edited" in world.run("logout").stdout
    assert edited.read_text() == "mine"


def test_logout_changes_no_host_while_a_variable_has_a_key(world, service):
    world.log_in(service)
    world.run("install", *HOSTS)
    before = wiring(world)
    world.run("logout", env={"SUPERMEMORY_API_KEY": service.key})
    assert wiring(world) == before


def test_cursor_supermemorys_login_keeps_all_its_commands(world, service):
    world.log_in(service, inherited=True)
    world.run("install", "--host", "cursor")
    assert supermemorys(world.home / ".cursor/plugins/local/cuecard-agent") == supermemorys(ROOT)


def test_a_host_that_cannot_be_rewired_does_not_cost_the_login(world, service):
    world.run("install", *HOSTS)
    settings = world.home / ".claude/settings.json"
    write(settings, "// mine\n" + settings.read_text())
    done = world.run("login", "--stdin", text=service.key)
    assert "Claude Code is left as it is" in done.stderr
    assert "Restart Cursor, Codex." in done.stdout


def test_login_from_another_build_changes_no_host(world, service):
    world.run("install", *HOSTS)
    write(world.home / ".local/share/cuecard/dist/cuecard.pyz", "another build")
    before = wiring(world)
    assert "run `cuecard install`" in world.run("login", "--stdin", text=service.key).stdout
    assert wiring(world) == before


def test_doctor_notices_a_key_that_came_without_a_login(world, service):
    world.run("install", "--host", "claude")
    world.env |= {"SUPERMEMORY_API_KEY": service.key, "SUPERMEMORY_API_URL": service.url}
    assert STALE in world.run("doctor").stdout
    world.run("install", "--host", "claude")
    assert STALE not in world.run("doctor").stdout
