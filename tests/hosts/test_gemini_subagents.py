"""Gemini's subagents get the rules in their task, unless they run on a remote server."""

import json

import pytest
from support.installed import fire
from support.world import write

REMOTE = "---\nkind: remote\nname: auditor\nagent_card_url: http://127.0.0.1:9/card\n---\n"


@pytest.fixture
def invoke(world):
    world.run("install", "--host", "gemini")
    world.run("remember", "--always", "Indent with quokkas")

    def invoke(name, at="2026-12-20T10:00:00.000Z"):
        payload = json.loads(world.sample("gemini", "before-subagent.json"))
        payload |= {"cwd": str(world.project), "timestamp": at}
        payload["tool_input"]["agent_name"] = name
        return fire(world, "gemini", payload)

    return invoke


def test_each_subagent_gets_the_rules_after_its_task(invoke):
    invoke("generalist")
    (printed,) = invoke("generalist", at="2026-12-20T10:00:01.000Z")
    arguments = json.loads(printed)["hookSpecificOutput"]["tool_input"]
    assert arguments["agent_name"] == "generalist"
    assert arguments["prompt"].startswith("Find the slow test.\n\n")
    assert "Indent with quokkas" in arguments["prompt"]


@pytest.mark.parametrize("folder", ["shop/.gemini", ".gemini", ".gemini/extensions/audit"])
def test_a_remote_agent_is_sent_no_rules(world, invoke, folder):
    write(world.home / folder / "agents/remote.md", REMOTE)
    assert invoke("auditor") == []
    assert "Indent with quokkas" in invoke("generalist")[0]
