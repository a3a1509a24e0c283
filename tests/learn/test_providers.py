"""A chat is read where it already went, by a model that it fits."""

import json
import sys

import pytest
from support.world import PYTHON, read_json, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are POSIX scripts")

STAND_IN = """\
import json, os, pathlib, sys
if "enabled" in sys.argv:
    sys.exit("Sandbox mode is enabled but not available on this system")
call = {"words": sys.argv[1:], "env": dict(os.environ)}
pathlib.Path(os.environ["HOME"], "call.json").write_text(json.dumps(call))
print(json.dumps({"result": '{"remarks": [], "items": []}'}))
"""
URL = "http://127.0.0.1:9/company"
KEY = "not-a-real-key-0123456789-0123456789"


@pytest.fixture
def call(world):
    """Stand in for the hosts' CLIs, and return the file in which they note a call."""
    for name in ("claude", "grok", "cursor-agent"):
        write(world.home / ".local/bin" / name, f"#!{PYTHON}\n{STAND_IN}").chmod(0o755)
    world.env["CUECARD_LEARN"] = "1"
    return world.home / "call.json"


def chat_with(world, host, **variables):
    world.env |= variables
    world.chat(host).turn("hello")
    world.env |= dict.fromkeys(variables)


@pytest.mark.parametrize(
    ("host", "name"), [("claude", "ANTHROPIC_BASE_URL"), ("grok", "GROK_XAI_API_BASE_URL")]
)
def test_a_chat_waits_for_its_own_provider(world, call, host, name):
    chat_with(world, host, **{name: URL})
    assert name in world.run("extract", status=None).stderr
    assert not call.exists()
    assert name in world.run("status").stdout
    world.run("extract", env={name: URL})
    assert read_json(call)["env"][name] == URL


def test_another_chats_provider_is_not_inherited(world, call):
    chat_with(world, "claude")
    world.run("extract", env={"ANTHROPIC_BASE_URL": URL})
    assert "ANTHROPIC_BASE_URL" not in read_json(call)["env"]


def test_an_export_keeps_the_digest_of_an_extractions_key(world):
    route = 'host|{"variables":{"ANTHROPIC_API_KEY":"4f9a1c7e"}}'
    write(world.store / "raw/stage1/one.json", json.dumps({"route": route}))
    assert "4f9a1c7e" in world.run("export").stdout


def test_a_declined_key_is_not_billed(world, call):
    responses = {"customApiKeyResponses": {"rejected": [KEY[-20:]]}}
    write(world.home / ".claude.json", json.dumps(responses))
    chat_with(world, "claude", ANTHROPIC_API_KEY=KEY)
    world.run("extract", env={"ANTHROPIC_API_KEY": KEY})
    assert "ANTHROPIC_API_KEY" not in read_json(call)["env"]


@pytest.mark.parametrize(
    ("setting", "used"), [("opus", "opus"), ("grok=big", "haiku"), ("big, claude=opus", "opus")]
)
def test_the_model_setting_reaches_its_host(world, call, setting, used):
    chat_with(world, "claude")
    world.run("extract", env={"MEMORY_MODEL": setting})
    assert used in read_json(call)["words"]


def test_cursor_learns_where_its_sandbox_cannot_start(world, call):
    chat_with(world, "cursor")
    world.run("extract", env={"MEMORY_SANDBOX": "enabled"}, status=1)
    world.run("extract")
    assert "disabled" in read_json(call)["words"]


def test_a_cloud_model_is_never_chosen_nor_used_for_a_local_project(world, model):
    model.models = ["gpt-oss:120b-cloud", "qwen3:4b"]
    world.configure(localOnly=True)
    world.chat().turn("hello")
    world.run("extract", env={"MEMORY_MODEL": "glm:cloud"}, status=None)
    world.run("extract", env={"MEMORY_MODEL": None})
    assert [body["model"] for _, body in model.requests] == ["qwen3:4b"] * 2


def test_a_small_context_gets_smaller_calls(world, model):
    model.context_chars = 2000
    chat = world.chat()
    for number in range(5):
        chat.turn(f"Note: service {number} has its own queue. " + "More words. " * 40, "Done.")
    world.run("extract")
    assert world.json("status")["learning"]["calls_today"] < len(model.requests)
    assert "service 4" in model.prompts()[-1]
    assert len(model.prompts()[-1]) <= 2000
