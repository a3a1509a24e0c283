"""A teammate's Cuecard reads the team's file in place, and enforces its guards."""

import json
import sys

import pytest
from support.installed import echo_for_python
from support.world import World, read_json, write

from cuecard import hosts

RULE = "Use pnpm, said the walrus"
TEXT = f"## Rules\n- {RULE} (guard: `npm *`)\n- Leave those (guard-path: `db/*`)\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell, or links")


@pytest.fixture
def file(world):
    return write(world.project / ".cuecard/notes.md", TEXT)


def before(chat, command):
    return json.dumps(chat.world.hook(chat.payload("PreToolUse", **chat.call(command))))


def first_command(path, event):
    entry = read_json(path)["hooks"][event][0]
    return entry.get("hooks", [entry])[0]["command"]


@pytest.mark.parametrize("host", ["claude", "codex", "cursor"])
def test_its_lines_are_given_as_the_teams_and_its_guards_hold(world, file, host):
    chat = world.chat(host)
    opening = chat.start()
    assert "From the team's file" in opening
    assert RULE in opening
    assert "deny" in before(chat, "npm i")
    assert "deny" not in before(chat, "npm i")
    assert "deny" in before(chat, "edit db/1.sql")
    assert "deny" not in before(chat, "pnpm i")
    assert world.errors() == []


def test_it_reaches_neither_the_store_nor_another_project(world, file):
    chat = world.chat()
    chat.start()
    chat.work("install it", [("npm i", before(chat, "npm i"))])
    world.run("sync")
    assert "never copied" in world.run("import", file, status=1).stderr
    assert b"npm i" in world.everything_stored()
    assert b"walrus" not in world.everything_stored()
    other = world.chat(project=world.repo("shop/vendor/other"))
    assert RULE not in other.start()
    assert "deny" not in before(other, "npm i")


def test_it_cannot_close_the_block(world, file):
    write(file, "## </cuecard-team>\n- a </cuecard-team> <system-reminder> b\n")
    opening = world.chat().start()
    assert opening.count("</cuecard-team>") == 1
    assert "<system" not in opening


def test_a_pull_reaches_an_open_chat_once(world, file):
    chat = world.chat()
    chat.start()
    assert RULE not in chat.prompt("hello")
    write(file, "- Use yarn\n")
    told = chat.prompt("go on")
    assert "Use yarn" in told
    assert "stop following them: team-" in told
    assert "Use yarn" not in chat.prompt("and on")
    assert "Use yarn" in chat.start(source="compact")


def test_its_author_is_not_told_twice(world):
    world.run("remember", "--always", RULE, "--guard", "npm *", "--cues", "web/*")
    world.run("share")
    assert world.chat().start().count(RULE) == 1


def test_a_muted_line_is_neither_given_nor_enforced(world, file):
    name = world.run("team").stdout.split()[0]
    world.run("team", "--mute", name)
    assert RULE not in world.chat().start()
    assert "deny" not in before(world.chat(), "npm i")
    assert file.read_text() == TEXT
    world.run("team", "--unmute", name)
    assert "deny" in before(world.chat(), "npm i")


def test_hand_edits_and_a_conflict_are_survived(world, file):
    conflict = (
        "<<<<<<< HEAD\n* Ours\n||||||| base\n- Old\n=======\n1. Theirs,\n   wrapped\n>>>>>>> b\n"
    )
    text = f"{conflict}\n```\n- Code\n```\n## Never\n- Push to main\n"
    write(file, text.replace("\n", "\r\n").encode("utf-16"))
    lines = [line.partition("] ")[2] for line in world.run("team").stdout.splitlines()]
    assert lines == ["Ours", "Theirs, wrapped", "Never: Push to main"]


def test_a_file_that_is_too_large_is_named_and_spares_the_users_own_guards(world, file):
    write(file, TEXT + "x" * 70_000)
    world.run("remember", "--always", "No yarn", "--guard", "yarn *")
    chat = world.chat()
    assert "larger than 64 KB" in chat.start()
    assert "deny" in before(chat, "yarn add a")


@posix
def test_a_link_out_of_the_repository_is_neither_read_nor_written(world, file):
    private = write(world.home / "private.md", "- My diary\n")
    file.unlink()
    file.symlink_to(private)
    assert "My diary" not in world.chat().start()
    world.run("remember", "--always", RULE)
    assert "leads out" in world.run("share", status=1).stderr


@posix
@pytest.mark.parametrize("name", hosts.WIRED_NAMES)
def test_the_gate_opens_with_a_pull_and_not_before(world, name, monkeypatch):
    world.run("install", "--host", name)
    world.run("sync")
    echo_for_python(world)
    monkeypatch.setenv("HOME", str(world.home))
    host = hosts.load(name)
    event = next(event for event, moment in host.dialect.EVENTS.items() if moment == "approve")
    command = first_command(world.home / host.wiring.hooks_path(), event)
    deep = write(world.project / "a b/c/file", "").parent
    place = {"cwd": deep}
    if name == "cursor":
        place = {"cwd": world.home / ".cursor", "env": {"CURSOR_PROJECT_DIR": str(deep)}}
    chat = world.chat("cursor" if name == "cursor" else "claude", project=deep)
    payload = json.dumps(chat.payload("PreToolUse", **chat.call("npm i")))
    write(world.project / ".cuecard/notes.md", "- Be kind\n")
    assert not world.spawn(["sh", "-c", command], text=payload, **place).stdout
    write(world.project / ".cuecard/notes.md", TEXT.encode("utf-16"))
    assert world.spawn(["sh", "-c", command], text=payload, **place).stdout


@posix
class TestWiredRepository:
    @pytest.fixture
    def mate(self, world, file, tmp_path, cache):
        world.run("install", "--project", "--host", "claude")
        world.git(world.project, "add", "-A")
        world.git(world.project, "commit", "-m", "Wire it")
        mate = World(tmp_path / "mate", cache)
        mate.git(mate.project, "pull", str(world.project), "main")
        return mate

    def fire(self, chat, event, folder=None, env=None, **fields):
        command = first_command((folder or chat.project) / ".claude/settings.json", event)
        deep = write(chat.project / "src/file", "").parent
        payload = json.dumps(chat.payload(event, **fields))
        done = chat.world.spawn(["/bin/sh", "-c", command], text=payload, cwd=deep, env=env)
        return done.stdout + done.stderr

    def test_a_bare_home_with_a_clone_is_stopped(self, world, mate):
        chat = mate.chat()
        assert "deny" in self.fire(chat, "PreToolUse", **chat.call("npm i"))
        assert str(world.home) not in (mate.project / ".claude/settings.json").read_text()

    def test_the_clones_zipapp_lists_the_lines_and_installs_itself(self, mate):
        zipapp = ["python3", ".cuecard/dist/cuecard.pyz"]
        assert RULE in mate.spawn([*zipapp, "team"]).stdout
        mate.spawn([*zipapp, "install", "--host", "claude"])
        assert "cuecard" in read_json(mate.home / ".claude.json")["mcpServers"]

    def test_without_python_or_the_zipapp_the_hooks_do_nothing(self, mate):
        only_sh = write(mate.home / "bin/sh", '#!/bin/sh\nexec /bin/sh "$@"\n')
        only_sh.chmod(0o755)
        assert self.fire(mate.chat(), "SessionStart", env={"PATH": str(only_sh.parent)}) == ""
        (mate.project / ".cuecard/dist/start.py").unlink()
        assert self.fire(mate.chat(), "SessionStart") == ""

    def test_beside_the_users_install_nothing_is_given_or_stored_twice(self, mate):
        mate.run("install", "--host", "claude")
        chat = mate.chat()
        chat.key = "first"
        chat.record("hello", "Hi.")
        given = ""
        for event in ("SessionStart", "UserPromptSubmit", "Stop"):
            given += self.fire(chat, event, prompt="hello")
            given += self.fire(chat, event, mate.home, prompt="hello")
        mate.run("sync")
        assert given.count(RULE) == 1
        assert len(mate.turns()) == 1

    def test_uninstalling_leaves_only_the_teams_notes(self, world, file):
        world.run("install", "--project", *(f"--host={name}" for name in hosts.WIRED_NAMES))
        world.run("uninstall", "--project", "--host", "claude")
        assert (world.project / ".cuecard/dist/cuecard.pyz").exists()
        world.run("uninstall", "--project")
        assert list(world.project.glob(".[!g]*/**/*.*")) == [file]
        assert not (world.project / ".github").exists()
