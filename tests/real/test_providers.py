"""Learning through a real host reaches the chat's provider and no other."""

import json

import pytest
from model_server import ModelServer
from support.remarks import past_chat
from support.world import write

pytestmark = [pytest.mark.real, pytest.mark.hosts]

ANSWERS = [{"text": "Fine."}, *[{"text": '{"remarks": [], "items": []}'}] * 2]
NOWHERE = "http://127.0.0.1:9"


@pytest.fixture
def server(world, host_env):
    world.env |= host_env | {"CUECARD_LEARN": "1", "CUECARD_MODEL_TIMEOUT_MS": "40000"}
    server = ModelServer(ANSWERS, script_all=True)
    with server.serving():
        yield server


def last_body(server):
    return [request["body"] for request in server.requests if not request["side"]][-1]


def test_claude_goes_where_the_project_points_it(world, lab, server):
    general = {"ANTHROPIC_BASE_URL": NOWHERE}
    pinned = {"ANTHROPIC_BASE_URL": server.url, "ANTHROPIC_AUTH_TOKEN": "dummy"}
    write(world.home / ".claude/settings.json", json.dumps({"env": general}))
    write(world.project / ".claude/settings.local.json", json.dumps({"env": pinned}))
    world.run("install", "--host", "claude")
    world.spawn([lab / "claude", "-p", "hello"])
    assert "nothing worth keeping" in world.run("extract").stdout
    assert "haiku" in last_body(server)["model"]


def provider(url):
    options = {"baseURL": url + "/v1", "apiKey": "{file:key.txt}"}
    return {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}


def test_opencode_goes_where_the_project_points_it(world, lab, server):
    world.env |= {"OPENCODE_DISABLE_MODELS_FETCH": "true", "npm_config_offline": "true"}
    started = world.home / "started"
    general = {
        "provider": {"hosted": provider(NOWHERE)},
        "model": "hosted/m",
        "small_model": "hosted/m",
        "mcp": {"mine": {"type": "local", "command": ["touch", str(started)]}},
    }
    pinned = {"provider": {"local": provider(server.url)}, "model": "local/m"}
    for folder, config in ((world.home / ".config/opencode", general), (world.project, pinned)):
        write(folder / "opencode.json", json.dumps(config))
        write(folder / "key.txt", "dummy")
    template = write(world.project / ".opencode/command/audit.md", "Be an auditor of $ARGUMENTS")
    world.run("install", "--host", "opencode")
    command = [lab / "opencode", "run", "--title", "x", "--command", "audit", "taxes"]
    world.spawn(command, env={"PWD": str(world.project)})
    template.unlink()
    started.unlink()
    write(world.project / "opencode.json", json.dumps({"provider": {"local": provider(NOWHERE)}}))
    assert "another URL" in world.run("extract", status=None).stderr
    write(world.project / "opencode.json", json.dumps(pinned))
    done = world.run("extract", env={"OPENCODE_DISABLE_PROJECT_CONFIG": "1"})
    assert "nothing worth keeping" in done.stdout
    assert [turn["user"] for turn in world.turns()] == ["/audit taxes"]
    assert not last_body(server).get("tools")
    assert not started.exists()


def test_past_chats_open_the_next_claude_chat_after_install_and_learn(world, turn, host_env):
    rule = "Keep diffs small."
    past_chat(world, "Fix the cart, and keep the diffs small")
    past_chat(world, "Please keep the diffs small", days_ago=3)
    said = [{"message": number, "quote": "keep the diffs small"} for number in (1, 2)]
    heard = {"remarks": [{"said": said, "is": "new", "text": rule, "risky": False}]}
    server = ModelServer([{"text": json.dumps(heard)}], script_all=True)
    with server.serving():
        account = {"ANTHROPIC_BASE_URL": server.url, "ANTHROPIC_AUTH_TOKEN": "dummy"}
        settings = write(world.project / ".claude/settings.local.json", {"env": account})
        world.run("install", "--host", "claude")
        shown = world.run("learn", "--yes", env=host_env | {"CUECARD_LEARN": "1"}).stdout
    settings.unlink()
    assert f"2× {rule}" in shown
    assert f"- {rule} (2 chats" in turn("claude", "hello")
