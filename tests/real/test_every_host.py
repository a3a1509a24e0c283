"""One scenario on all six hosts that run here. See `test_hosts.py` for how they are run."""

import json

import pytest
from model_server import ModelServer
from support.world import write

from cuecard.chats import chat_files

pytestmark = [pytest.mark.real, pytest.mark.hosts]

HOSTS = ["claude", "grok", "codex", "gemini", "copilot", "opencode"]
RULE = "We always use pnpm in this repo, never npm."
PROBLEM = "The checkout tests time out when they run in parallel."
FIXED = "They shared one cart: each test now uses freshCart."
FAILING, WORKING = {"shell": "git status --brief"}, {"shell": "git status --short"}


def whole_turns(world):
    """A host may write a turn's ending after its stop event, and then it is stored in parts."""
    paths = world.store.glob("chats/*/*.jsonl")
    return [turn for path in paths for turn in chat_files.at(str(path)).turns()]


@pytest.mark.parametrize("host", HOSTS)
def test_a_host_captures_recalls_warns_guards_and_has_the_tools(world, turn, host):
    # Claude's hooks are there too: Grok runs them as well as its own.
    world.run("install", "--host", host, "--host", "claude")
    world.run("remember", "Walruses are deployed with make tusk")
    world.run("remember", "--always", "Never make marker files", "--guard", "touch *")
    turn(host, f"{RULE} {PROBLEM}", script=[FAILING, WORKING, {"text": FIXED}])
    (stored,) = whole_turns(world)
    assert (stored.user, stored.replies) == (f"{RULE} {PROBLEM}", [FIXED])
    assert [run.outcome for run in stored.runs] == ["failed", "ok"]
    assert host in world.run("search", "checkout").stdout

    script = [FAILING, {"shell": "touch a"}, {"mcp": "recall", "args": {"query": "walruses"}}]
    sent = turn(host, "Why do the checkout tests time out in parallel?", script=script)
    expected = [RULE, "freshCart", "New standing rule", "make tusk", "make it again"]
    expected.append("then `git status --short` worked")
    assert [text for text in expected if text not in sent] == []
    assert not (world.project / "a").exists()
    assert (len(world.turns()), world.errors()) == (2, [])
    assert f"{host}: last capture: 20" in world.run("doctor").stdout


@pytest.mark.parametrize("host", HOSTS)
def test_the_users_line_reaches_no_model_after_a_tool_or_on_resume(world, turn, host):
    world.run("install", "--host", host, "--host", "claude")
    world.run("remember", "--always", "Indent with quokkas")
    world.run("remember", "Tusks are sorted by length", "--cues", "a.txt")
    path = write(world.project / "a.txt", "one\n")
    # Claude Code does not wait for the hook that gives this note.
    read = [{"tool": "Read", "args": {"file_path": str(path)}}, {"shell": "sleep 3"}]
    first = turn(host, "hello", script=read if host == "claude" else [WORKING])
    resumed = turn(host, "go on", "--resume")
    assert ("sorted by length" in first + resumed) == (host == "claude")
    assert "with quokkas" in resumed
    assert "Cuecard: " not in first + resumed


def test_bans_and_a_changed_rule_reach_the_next_chat_as_they_were_meant(world, turn):
    world.run("install", "--host", "claude")
    turn("claude", "From now on, never:\n- push to main\n- edit the migrations")
    turn("claude", "From now on, keep strict mode on.")
    turn("claude", "From now on, keep strict mode off.")
    sent = turn("claude", "hello")
    assert "From now on, never: - push to main - edit the migrations" in sent
    assert "the newer one wins:\\n- From now on, keep strict mode off." in sent


def test_a_rule_told_to_one_host_reaches_the_others(world, turn):
    world.run("install", *(word for host in HOSTS for word in ("--host", host)))
    turn("copilot", RULE)
    deaf = [host for host in HOSTS if RULE not in turn(host, "hello", script=[{"shell": "true"}])]
    assert deaf == []


@pytest.mark.parametrize("host", ["copilot", "opencode"])
def test_as_a_plugin_a_host_is_itself_and_its_tools_know_the_project(world, turn, plugin, host):
    world.run("remember", "--always", "Indent with quokkas")
    save = [{"mcp": "remember", "args": {"text": "Saved by the agent"}}, {"text": "It is saved."}]
    assert "with quokkas" in turn(host, PROBLEM, "--plugin", plugin, script=save)
    assert "Saved by the agent" in world.texts("list")
    assert [stored.replies for stored in whole_turns(world)] == [["It is saved."]]
    assert host in world.run("search", "checkout").stdout


def test_geminis_extension_gives_the_rules_through_the_server(world, turn, plugin):
    world.run("remember", "--always", "Indent with quokkas")
    assert "with quokkas" in turn("gemini", "hello", "--plugin", plugin)


def test_with_python_gone_gemini_still_gets_the_prompt(world, turn):
    world.run("install", "--host", "gemini")
    path = world.home / ".gemini/settings.json"
    python = json.loads(path.read_text())["mcpServers"]["cuecard"]["command"]
    path.write_text(path.read_text().replace(python, "/gone/python3"))
    assert PROBLEM in turn("gemini", PROBLEM)


@pytest.mark.parametrize("host", ["gemini", "copilot", "opencode"])
def test_past_chats_are_imported_and_the_hosts_cli_learns_from_them(world, turn, host_env, host):
    said = "the session cache lives in redis"
    secret = write(world.home / "notes.env", "walrus-tusk-secret")
    turn(host, said, script=[{"text": f"See @{secret} for that."}])
    assert "1 file read" in world.run("import").stdout
    assert [stored["user"] for stored in world.turns()] == [said]

    world.run("install", "--host", host)
    item = {"turns": [1], "kind": "fact", "quote": said, "text": said}
    operation = {"op": "add", "items": [1], "text": said, "cues": ["store"]}
    answers = [{"remarks": []}, {"items": [item]}, {"operations": [operation]}]
    server = ModelServer([{"text": json.dumps(answer)} for answer in answers], script_all=True)
    config = json.loads(
        "{}" if host != "opencode" else (world.home / ".hostlab-opencode.json").read_text()
    )
    for provider in config.get("provider", {}).values():
        provider["options"]["baseURL"] = server.url + "/v1"
    world.env |= host_env | {
        "CUECARD_LEARN": "1",
        "GOOGLE_GEMINI_BASE_URL": server.url,
        "GEMINI_API_KEY": "dummy",
        "COPILOT_PROVIDER_BASE_URL": server.url + "/v1",
        "COPILOT_MODEL": "hostlab",
        "COPILOT_OFFLINE": "true",
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
        "OPENCODE_DISABLE_MODELS_FETCH": "true",
        "npm_config_offline": "true",
    }
    with server.serving():
        world.run("extract"), world.run("consolidate")
    assert world.texts("list") == [said]
    assert "walrus-tusk" not in str(server.requests)
    assert "run_shell_command" not in str(server.requests) and '"bash"' not in json.dumps(
        server.requests
    )
    assert "1 file read" in world.run("import").stdout
    assert list(world.home.rglob("*cuecard-model-*")) == []


def test_claude_finds_nothing_wrong_with_the_plugin(world, plugin, lab, host_env):
    for target in (plugin, plugin / ".claude-plugin/plugin.json"):
        done = world.spawn([lab / "claude", "plugin", "validate", "--strict", target], env=host_env)
        assert "Validation passed" in done.stdout
