"""The line that shows the user what their agent was given."""

import json
import sys
import time

import pytest
from support import past_work
from support.world import PYZ, context_of, write

from cuecard.base import clock

NOTE = "Walruses are deployed with make tusk"
ASK = "How are walruses deployed?"


def shown(chat, event, env=None, **fields):
    return chat.world.hook(chat.payload(event, **fields), env=env).get("systemMessage", "")


@pytest.fixture
def ruled(world):
    world.run("remember", "--always", "Use tabs")
    return world


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_the_start_and_a_prompt_each_say_what_they_gave(ruled, host):
    ruled.run("remember", NOTE)
    chat = ruled.chat(host)
    assert shown(chat, "SessionStart") == "Cuecard: 1 rule"
    assert shown(chat, "UserPromptSubmit", prompt=ASK) == "Cuecard: recalled 1 note"
    assert shown(chat, "UserPromptSubmit", prompt="Say again how walruses are deployed") == ""


def test_nothing_is_shown_when_nothing_or_only_a_hint_is_given(world):
    chat = world.chat()
    assert world.hook(chat.payload("SessionStart")) == {}
    reply = world.hook(chat.payload("UserPromptSubmit", prompt="Never use npm here."))
    assert "cuecard-hint" in context_of(reply)
    assert "systemMessage" not in reply


def test_it_comes_when_the_text_does_and_once(ruled):
    ruled.run("remember", NOTE)
    chat = ruled.chat("grok")
    assert shown(chat, "SessionStart") == ""
    assert shown(chat, "UserPromptSubmit", prompt=ASK) == ""
    assert shown(chat, "PostToolUse") == "Cuecard: 1 rule, and recalled 1 note"
    assert shown(chat, "PostToolUse") == ""


def test_a_second_copys_start_and_a_subagents_show_nothing(ruled):
    chat = ruled.chat()
    chat.start()
    assert shown(chat, "SessionStart") == ""
    assert shown(chat, "SubagentStart", agent_id="kid") == ""


def test_only_the_rules_that_found_room_are_counted(world):
    lines = [f"- Rule {n} is that {'tusks are long and ' * 20}so on" for n in range(20)]
    write(world.project / ".cuecard/notes.md", "## Rules\n\n" + "\n".join(lines) + "\n")
    for number in range(5):
        world.run("remember", "--always", f"Own {number}: {'walruses like ice and ' * 40}so on")
    reply = world.hook(world.chat().payload("SessionStart"))
    own = context_of(reply).count("- Own ")
    teams = context_of(reply).count("] Rule ")
    assert 1 < own < 5
    assert 1 < teams < 20
    assert reply["systemMessage"] == f"Cuecard: {own} rules, and {teams} lines of the team's file"


@pytest.mark.parametrize(
    ("days", "branch", "work"),
    [
        (0, "main", "today's work"),
        (1, "checkout", "yesterday's work on checkout"),
        (3, "checkout", "earlier work on checkout"),
    ],
)
def test_recent_work_is_named_by_its_day_and_branch(ruled, days, branch, work):
    past_work.switch(ruled, branch)
    chat = ruled.chat()
    chat.prompt(past_work.MIGRATION)
    chat.record(past_work.MIGRATION, past_work.ENDING, at=clock.iso(time.time() - days * clock.DAY))
    chat.stop()
    ruled.run("sync")
    assert shown(ruled.chat(), "SessionStart") == f"Cuecard: 1 rule, and {work}"


def test_a_rule_that_changed_elsewhere_is_counted(ruled):
    chat = ruled.chat()
    chat.start()
    ruled.run("remember", "--always", "Use pnpm")
    assert shown(chat, "UserPromptSubmit", prompt="go on") == "Cuecard: 1 change to your rules"


def test_supermemorys_facts_are_counted(world, service):
    world.log_in(service)
    tag = world.run("tag").stdout.strip()
    service.profiles[tag] = {"static": ["Uses uv", "Likes tabs"], "dynamic": []}
    world.chat().start()
    world.run("sync")
    assert shown(world.chat(), "SessionStart") == "Cuecard: 2 facts from Supermemory"


@pytest.mark.skipif(sys.platform == "win32", reason="runs the launcher")
@pytest.mark.parametrize(
    ("moment", "line"),
    [
        ("after-tool", ""),
        ("after-tool-later", ""),
        ("after-tool-now", "Cuecard: 1 note on this file"),
    ],
)
def test_claude_code_gets_it_after_a_tool_only_from_a_hook_that_it_waits_for(world, moment, line):
    world.run("remember", NOTE, "--cues", "deploy.sh")
    chat = world.chat()
    chat.start()
    chat.prompt("Have a look")
    world.chat("grok").start()  # It is owed its opening, so the awaited half starts Python too.
    payload = json.dumps(chat.payload("PostToolUse", **chat.call("read deploy.sh")))
    done = world.spawn(["sh", PYZ.with_name("launch.sh"), "hook", "claude", moment], text=payload)
    reply = json.loads(done.stdout)
    assert NOTE in context_of(reply)
    assert reply.get("systemMessage", "") == line


def test_each_notice_has_a_line_of_its_own_and_stays_when_the_line_is_off(ruled):
    write(ruled.project / ".cuecard/notes.md", "x" * 70_000)
    ruled.configure(maxMemories="many")
    given, team, setting = shown(ruled.chat(), "SessionStart").split("\n")
    assert given == "Cuecard: 1 rule"
    assert "not in force" in team
    assert "maxMemories must be a number" in setting

    ruled.configure(showGiven=False)
    reply = ruled.hook(ruled.chat().payload("SessionStart"))
    assert "Use tabs" in context_of(reply)
    assert reply["systemMessage"] == team


@pytest.mark.parametrize(
    ("version", "before"),
    [("1.0.102", [{"type": "progress", "message": "Cuecard: 1 rule"}]), ("1.0.54", []), ("", [])],
)
def test_copilot_gets_a_line_before_the_reply_if_it_can_take_one(ruled, version, before):
    payload = json.loads(ruled.sample("copilot", "session-start.json")) | {
        "cwd": str(ruled.project)
    }
    done = ruled.run("hook", text=json.dumps(payload), env={"COPILOT_CLI_BINARY_VERSION": version})
    *lines, reply = map(json.loads, done.stdout.splitlines())
    assert lines == before
    assert "Use tabs" in reply["additionalContext"]
