"""What the first release promised. Its files in `data/released` were made by that build."""

import hashlib
import json
import subprocess
import sys

import pytest
from support import interface
from support.world import PYZ, ROOT, context_of, read_json, write

RELEASED = ROOT / "tests/data/released"
PINNED = read_json(RELEASED / "interface.json")
HOOK_FILES = {
    "cursor": ".cursor/hooks.json",
    "claude": ".claude/settings.json",
    "grok": ".grok/hooks/cuecard.json",
    "codex": ".codex/hooks.json",
}


def lost(pinned, found):
    return {
        (name, item) for name, items in pinned.items() for item in set(items) - set(found[name])
    }


def test_every_command_keeps_its_flags(world):
    assert lost(PINNED["flags"], interface.flags(world)) == set()


def test_every_json_field_keeps_its_place_and_type(world, service):
    assert lost(PINNED["json_fields"], interface.json_fields(world, service)) == set()


def test_every_mcp_tool_takes_the_arguments_that_it_took(world):
    tools = interface.mcp_tools(world)
    for name, schema in PINNED["mcp_tools"].items():
        assert set(tools[name].get("required", [])) <= set(schema["required"])
        for argument, rules in schema["properties"].items():
            now = tools[name]["properties"][argument]
            assert {**now, "description": ""} == {**rules, "description": ""}


def installed(world, host):
    text = (RELEASED / "installed" / f"{host}.json").read_text()
    return json.loads(text.replace("/home/dev", str(world.home)))


@pytest.mark.skipif(sys.platform == "win32", reason="the commands name a POSIX Python")
@pytest.mark.parametrize("host", HOOK_FILES)
def test_the_hooks_that_it_installed_run_this_build(world, host):
    write(world.home / ".local/share/cuecard/dist/cuecard.pyz", PYZ.read_bytes())
    world.run("remember", "--always", "Use tabs")
    hooks = installed(world, host)["hooks"]
    chat = world.chat(host, saved=False)
    given = ""
    for event in ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"):
        payload = chat.payload(event, **{"prompt": "hello there"} if "Prompt" in event else {})
        (entry,) = hooks[payload["hook_event_name"]]
        command = entry.get("hooks", [entry])[0]["command"]
        reply = world.spawn(["sh", "-c", command], text=json.dumps(payload)).stdout
        given += context_of(json.loads(reply or "{}"))
    world.run("sync")
    assert given.count("Use tabs") == 1
    assert [turn["user"] for turn in world.turns()] == ["hello there"]
    assert [path.name.split("-")[0] for path in world.store.glob("chats/*/*.jsonl")] == [host]


@pytest.mark.parametrize("host", HOOK_FILES)
def test_install_replaces_those_hooks_and_uninstall_removes_them(world, host):
    path = write(world.home / HOOK_FILES[host], installed(world, host))
    world.run("install", "--host", host)
    assert ("start.py hook" in path.read_text(), "pyz hook" in path.read_text()) == (True, False)
    write(path, installed(world, host))
    world.run("uninstall")
    assert "cuecard" not in path.read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="it runs the hooks in a POSIX shell")
def test_the_release_itself_is_upgraded_in_the_middle_of_a_chat(world):
    shown = subprocess.run(
        ["git", "show", "21e13b6:dist/cuecard.pyz"], cwd=ROOT, capture_output=True
    )
    if shown.returncode:
        pytest.skip("this clone lacks the history")
    current = world.command
    world.command = [*current[:-1], write(world.home / "old/cuecard.pyz", shown.stdout)]
    world.run("install", "--host", "claude"), world.run("remember", "--always", "Use tabs")
    chat = world.chat()
    chat.start(), chat.turn("why is the export slow?", "It runs one query for each invoice.")
    assert list(world.store.glob("spool/*.json"))

    def through_installed_hook(payload):
        hooks = read_json(world.home / HOOK_FILES["claude"])["hooks"]
        command = hooks[payload["hook_event_name"]][0]["hooks"][0]["command"]
        return json.loads(
            world.spawn(["sh", "-c", command], text=json.dumps(payload)).stdout or "{}"
        )

    world.command = current
    assert "in place of 0.1.0" in world.run("install", "--host", "claude").stdout
    world.hook = through_installed_hook
    chat.turn("batch them, then"), world.run("sync")
    assert [turn["user"] for turn in world.turns()] == [
        "why is the export slow?",
        "batch them, then",
    ]
    assert "Use tabs" in world.chat().start()
    assert world.errors() == []


def digest(text, length):
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def test_the_work_that_it_queued_is_finished(world, service, model):
    places = {
        "/home/dev": world.home.as_posix(),
        "ACCOUNT": digest(f"{service.key}\n{service.url}", 16),
        "ROUTE": "endpoint:" + digest(model.url + "/v1", 8),
    }
    for name, text in read_json(RELEASED / "queued-work.json").items():
        for placeholder, value in places.items():
            text = text.replace(placeholder, value)
        write(world.home / name, text)
    world.env["SUPERMEMORY_API_URL"] = service.url
    world.chat("cursor", session="running", saved=False).stop("It ran one query for each invoice.")
    world.run("sync")
    world.run("consolidate")
    asked = [
        "Note: the session cache lives in redis, on port 6380 in staging",
        "From now on, always use pnpm, never npm.",
        "Why is the invoice export so slow on large accounts?",
    ]
    assert [turn["user"] for turn in world.turns()] == asked
    assert service.said()[::2] == asked
    assert sorted(world.texts("list")) == [asked[1], asked[0].removeprefix("Note: ")]
    assert world.errors() == []
