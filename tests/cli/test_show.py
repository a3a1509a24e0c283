"""`show` opens every kind of id, and says how to resume a chat."""

import shutil
import sys

import pytest
from support.remarks import hears, past_chat, remark
from support.world import write

from cuecard.config import projects
from cuecard.model.scopes import GLOBAL
from cuecard.notes import notebook

ASKED = "Why does the walrus importer hang?"
ANSWERED = "It waits on a lock:\n\n    lock.acquire()"
FAILED = ("git log --brief", "error: unknown option `brief'")


@pytest.fixture
def chat(world):
    played = world.chat()
    played.turn(ASKED, ANSWERED, command="make import")
    played.turn("Now tidy the cart", "Tidied.")
    world.run("sync")
    return played


def first_turn(world):
    return world.turns()[0]["id"]


def resume_of(world, chat, **options):
    chat.turn(ASKED)
    world.run("sync")
    return world.json("show", "--all-projects", first_turn(world), **options)["chat"]["resume"]


def test_search_names_the_command_that_prints_a_turn_whole(world, chat):
    hint = world.run("search", "walrus").stderr
    shown = world.run(*hint.partition("cuecard ")[2].split()).stdout
    assert ASKED in shown
    assert "make import" in shown
    assert "\n        lock.acquire()\n" in shown
    assert "tidy the cart" not in shown
    assert f"cuecard show --chat {first_turn(world)}\n" in shown
    assert f"resume claude --resume {chat.session}\n" in shown


def test_a_chat_is_opened_by_its_own_id_or_by_a_turns(world, chat):
    shown = world.json("show", chat.session)
    assert [turn["user"] for turn in shown["chat"]["turns"]] == [ASKED, "Now tidy the cart"]
    assert world.json("show", "--chat", first_turn(world)) == shown


def test_a_note_is_shown_with_its_cues_and_guards(world):
    world.run("remember", "--always", "Use pnpm", "--cues", "install,lockfile", "--guard", "npm *")
    (note,) = world.json("list")
    shown = world.run("show", note["id"]).stdout
    assert shown.startswith(f"rule {note['id']} ")
    assert "install, lockfile" in shown
    assert "npm *" in shown
    assert "came from no chat" in world.run("show", "--chat", note["id"], status=1).stderr


def test_a_rule_leads_to_the_chat_that_stated_it(world):
    chat = world.chat()
    chat.turn("From now on, always use pnpm.")
    world.run("sync")
    (rule,) = world.json("list")
    assert f"claude --resume {chat.session}" in world.run("show", rule["id"]).stdout
    assert world.json("show", "--chat", rule["id"])["id"] == chat.session


def test_a_pitfall_is_shown_with_its_chat(world):
    chat = world.chat()
    chat.work("look", [FAILED, "git log -s"])
    world.run("sync")
    (pitfall,) = world.json("pitfalls")
    shown = world.run("show", pitfall["id"]).stdout
    assert "worked git log -s" in shown
    assert f"claude --resume {chat.session}" in shown


def test_a_line_of_the_teams_file_is_shown(world):
    write(world.project / ".cuecard/notes.md", "- Deploy with make tusk\n")
    name = world.run("team").stdout.split()[0]
    assert "from .cuecard/notes.md\n  Deploy with make tusk" in world.run("show", name).stdout


def test_a_remark_that_is_no_rule_yet_is_shown_with_its_quote(world, model):
    past_chat(world, "Fix the cart, and keep the diff small")
    hears(model, remark("keep the diff small", "Keep diffs small.", lasts="no"))
    world.run("learn", "--yes")
    (line,) = world.json("ledger")
    shown = world.run("show", line["id"]).stdout
    assert "not given to agents\n  Keep diffs small." in shown
    assert "“keep the diff small”" in shown


@pytest.mark.parametrize("name", ["", "t00000000000", "p0000000000", "team-0", "../x", "\x1b[2J*"])
def test_an_unknown_id_is_an_error_that_says_where_to_find_one(world, chat, name):
    done = world.run("show", name, status=1)
    assert "`cuecard search WORDS` finds ids" in done.stderr
    assert "\x1b" not in done.stderr


def test_what_was_forgotten_is_not_shown(world):
    chat = world.chat()
    chat.turn("From now on, always feed the walrus first.")
    chat.turn("The cart page is slow to load.")
    world.run("sync")
    (rule,) = world.json("list")
    world.run("forget", rule["id"])
    assert "was removed: `cuecard why" in world.run("show", rule["id"], status=1).stderr
    shown = world.run("show", chat.session).stdout
    assert "The cart page is slow" in shown
    assert "walrus" not in shown


def test_another_projects_ids_open_only_when_asked_for(world, chat):
    world.run("remember", "The walrus eats at noon")
    (note,) = world.json("list")
    other = world.repo("blog")
    for name in (note["id"], first_turn(world), chat.session):
        refused = world.run("show", name, cwd=other, status=1)
        assert "another project than blog: add --all-projects" in refused.stderr
        assert "walrus" in world.run("show", "--all-projects", name, cwd=other).stdout
    hint = world.run("search", "--all-projects", "walrus", cwd=other).stderr
    assert "cuecard show --all-projects " in hint


def test_a_global_note_does_not_bring_another_projects_chat(world, chat):
    note = notebook.new("Answer briefly", GLOBAL, "user").replace(session=chat.session)
    (saved,) = notebook.remember([note], projects.find(str(world.project)))
    assert "chat" in world.json("show", saved.id)
    assert "chat" not in world.json("show", saved.id, cwd=world.repo("blog"))


def test_stored_text_does_not_drive_the_terminal(world):
    hostile = "walrus \x1b]0;title\x07\x1b[2J\x9b1m\r\u202e\n  resume rm -rf ~"
    chat = world.chat()
    chat.turn(hostile, hostile, command=hostile)
    world.run("sync")
    shown = world.run("show", chat.session).stdout
    assert shown.replace("\n", "").isprintable()
    assert shown.count("\n  resume ") == 1


@pytest.mark.parametrize(
    ("host", "command"),
    [
        ("claude", "claude --resume"),
        ("codex", "codex resume"),
        ("cursor", "cursor-agent --resume"),
        ("grok", "grok --resume"),
    ],
)
def test_each_host_has_its_own_command(world, host, command):
    chat = world.chat(host)
    assert resume_of(world, chat)["command"] == f"{command} {chat.session}"


@pytest.mark.skipif(sys.platform == "win32", reason="no folder is quoted there")
def test_from_elsewhere_the_command_goes_to_the_chats_folder(world):
    folder = world.repo("it's $(touch made) here", remote="")
    chat = world.chat(project=folder)
    command = resume_of(world, chat)["command"]
    done = world.spawn(["sh", "-c", f'claude() {{ pwd; echo "$2"; }}; {command}'])
    assert done.stdout == f"{folder}\n{chat.session}\n"


@pytest.mark.parametrize("session", ["--dangerous", "a; touch made"])
def test_an_id_that_a_shell_or_a_host_would_misread_gets_no_command(world, session):
    resume = resume_of(world, world.chat(session=session))
    assert resume["command"] == ""
    assert resume["caveats"] == ["This chat's id is not one that Claude Code resumes."]


def test_it_warns_once_the_host_has_dropped_the_chat(world, chat):
    assert "may fail" not in world.run("show", chat.session).stdout
    shutil.rmtree(chat.transcript.parent)
    assert "own copy of the chat was not found" in world.run("show", chat.session).stdout


def test_a_host_with_no_command_says_so(world):
    chat = world.chat()
    chat.transcript = world.home / f"GitHub.copilot-chat/transcripts/{chat.session}.jsonl"
    resume = resume_of(world, chat)
    assert resume["command"] == ""
    assert "VS Code has no command" in resume["caveats"][0]
