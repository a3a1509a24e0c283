"""What each release promised. Its files in `data/` were made by that very build."""

import hashlib
import json

import pytest
from support import interface
from support.world import ROOT, read_json, write

RELEASED = ROOT / "tests/data/released"
PINNED = {
    release: read_json(ROOT / "tests/data" / release / "interface.json")
    for release in ("released", "released-40d9652")
}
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
    found = interface.flags(world)
    for release, pinned in PINNED.items():
        assert lost(pinned["flags"], found) == set(), release


def test_every_json_field_keeps_its_place_and_type(world, service):
    found = interface.json_fields(world, service)
    found |= interface.more_json_fields(world)
    for release, pinned in PINNED.items():
        assert lost(pinned["json_fields"], found) == set(), release


@pytest.mark.parametrize("pinned", PINNED.values(), ids=PINNED)
def test_every_mcp_tool_takes_the_arguments_that_it_took(world, pinned):
    tools = interface.mcp_tools(world)
    for name, schema in pinned["mcp_tools"].items():
        assert set(tools[name].get("required", [])) <= set(schema.get("required", []))
        for argument, rules in schema["properties"].items():
            now = tools[name]["properties"][argument]
            assert {**now, "description": ""} == {**rules, "description": ""}


def installed(world, host):
    text = (RELEASED / "installed" / f"{host}.json").read_text()
    return json.loads(text.replace("/home/dev", str(world.home)))


@pytest.mark.parametrize("host", HOOK_FILES)
def test_install_replaces_those_hooks_and_uninstall_removes_them(world, host):
    path = write(world.home / HOOK_FILES[host], installed(world, host))
    world.run("install", "--host", host)
    assert "launch.sh hook" in path.read_text()
    assert "pyz hook" not in path.read_text()
    write(path, installed(world, host))
    world.run("uninstall")
    assert "cuecard" not in path.read_text()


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
