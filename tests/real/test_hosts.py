"""The real Claude Code, Grok and Codex, against a scripted model.

`scripts/test-real` runs these in a loopback-only network namespace, which the fakes share.
"""

import json

import pytest
from model_server import ModelServer
from support.world import World, write

pytestmark = [pytest.mark.real, pytest.mark.hosts]

RULE = "We always use pnpm in this repo, never npm."
PROBLEM = "The checkout tests time out when they run in parallel."
FIX = [{"shell": "echo testing"}, {"text": "They shared one cart: each test now uses freshCart."}]
RELATED, LOOK = "Remind me: why do the checkout tests time out in parallel?", [{"shell": "true"}]


def test_what_claude_is_told_reaches_claude_and_grok_in_this_repository_only(world, turn, plugin):
    turn("claude", RULE, "--plugin", plugin)
    turn("claude", PROBLEM, "--plugin", plugin, "--resume", script=FIX)
    assert [found["user"] for found in world.turns()] == [RULE, PROBLEM]
    world.run("install", "--host", "grok")
    for host, flags in (("claude", ["--plugin", plugin]), ("grok", [])):
        here = turn(host, RELATED, *flags, script=LOOK)
        assert (RULE in here, "freshCart" in here) == (True, True)
        elsewhere = turn(host, RELATED, *flags, script=LOOK, project=world.repo(host))
        assert (RELATED in elsewhere, RULE in elsewhere, "freshCart" in elsewhere) == (
            True,
            False,
            False,
        )
    assert world.errors() == []


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_as_a_plugin_a_host_captures_and_its_tools_know_the_project(world, turn, plugin, host):
    save = [{"mcp": "remember", "args": {"text": "Saved by the agent"}}]
    turn(host, RULE, "--plugin", plugin, script=save)
    assert world.texts("list") == ["Saved by the agent", RULE]


def test_claudes_own_install_route_works_on_a_clone(world, turn, plugin, lab, host_env):
    world.run("remember", "--always", "Use tabs")
    for words in (["marketplace", "add", plugin], ["install", "cuecard@cuecard"]):
        world.spawn([lab / "claude", "plugin", *words], env=host_env)
    sent = turn("claude", "hello")
    assert ("Use tabs" in sent, "memory-search" in sent) == (True, True)
    assert "claude: 8 hooks ran" in world.run("doctor").stdout


def test_the_rules_come_back_after_claude_compacts(world, turn, plugin):
    world.run("remember", "--always", "Use tabs")
    turn("claude", "hello", "--plugin", plugin)
    turn(
        "claude",
        "/compact",
        "--plugin",
        plugin,
        "--resume",
        "--script-all",
        script=[{"text": "A summary."}],
    )
    assert "Use tabs" in turn("claude", "go on", "--plugin", plugin, "--resume")


@pytest.mark.parametrize("route", ["plugin", "install"])
def test_a_turn_under_one_home_reaches_the_model_under_another(
    world, turn, plugin, service, cache, route
):
    env = {
        "SUPERMEMORY_API_URL": service.url,
        "SUPERMEMORY_API_KEY": service.key,
        "SUPERMEMORY_API_VERSION": "v5",
    }
    turn("claude", PROBLEM, "--plugin", plugin, script=FIX, env=env)
    (document,) = service.documents
    service.results[document["tag"]] = [{"memory": service.said()[-1], "similarity": 0.8}]
    other = World(world.home.parent / "other", cache)
    # Installed hooks may skip Python after a tool, but not while a search is under way.
    if route == "install":
        other.run("install", "--host", "claude", env=env)
    flags = ["--plugin", plugin] if route == "plugin" else []
    sent = turn(
        "claude",
        RELATED,
        *flags,
        script=[{"shell": "sleep 6"}],
        env=env,
        home=other.home,
        project=other.project,
    )
    other.settle()
    assert "freshCart" in sent


@pytest.mark.parametrize("host", ["claude", "grok"])
def test_learning_goes_through_the_hosts_own_cli_without_tools_or_hooks(world, host, host_env):
    said = "the session cache lives in redis"
    world.run("install", "--host", host)
    secret = write(world.home / "notes.env", "walrus-tusk-secret")
    item = {"turns": [1], "kind": "fact", "quote": said, "text": said}
    operation = {"op": "add", "items": [1], "text": said, "cues": ["store"]}
    answers = [{"remarks": []}, {"items": [item]}, {"operations": [operation]}]
    server = ModelServer([{"text": json.dumps(answer)} for answer in answers], script_all=True)
    world.env |= host_env | {
        "CUECARD_LEARN": "1",
        "ANTHROPIC_API_KEY": "dummy",
        "XAI_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": server.url,
    }
    world.env |= dict.fromkeys(
        ("GROK_XAI_API_BASE_URL", "GROK_MODELS_BASE_URL"), server.url + "/v1"
    )
    world.chat(host).turn(said, f"See @{secret} and @~/notes.env for that.")
    with server.serving():
        world.run("extract")
        world.run("consolidate")
    assert world.texts("list") == [said]
    assert "notes.env" in str(server.requests)
    assert "walrus-tusk" not in str(server.requests)
    assert [
        request["body"].get("tools") or [] for request in server.requests if not request["side"]
    ] == [[], [], []]
    assert world.json("status")["learning"]["tokens_today"] > 0
    assert (
        len(list(world.store.glob("state/chats/*"))),
        list(world.home.rglob("*cuecard-model-*")),
    ) == (1, [])


def test_codexs_own_install_route_works_on_a_clone(world, turn, plugin, lab, host_env):
    world.run("remember", "--always", "Use tabs")
    (world.home / ".codex").mkdir()
    for words in (["marketplace", "add", plugin], ["add", "cuecard@cuecard"]):
        world.spawn([lab / "codex", "plugin", *words], env=host_env)
    assert "Use tabs" in turn("codex", "hello")


def edit_step(host, path, old):
    if host == "codex":
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+two\n*** End Patch"
        return {"tool": "exec", "code": f"text(await tools.apply_patch({json.dumps(patch)}))"}
    arguments = {"file_path": str(path), "old_string": old, "new_string": "two"}
    return {"tool": {"claude": "Edit", "grok": "search_replace"}[host], "args": arguments}


def test_a_note_on_a_file_comes_with_codexs_patch(world, turn):
    world.run("install", "--host", "codex")
    world.run("remember", "Tusks are sorted by length", "--cues", "a.txt")
    path = write(world.project / "a.txt", "one\n")
    assert "sorted by length" in turn("codex", "hi", script=[edit_step("codex", path, "one")])


@pytest.mark.parametrize("host", ["claude", "grok", "codex"])
def test_runs_are_stored_in_order_with_their_outcomes(world, turn, host):
    world.run("install", "--host", host)
    path = write(world.project / "a.txt", "one\n")
    script = [{"shell": "echo broken; exit 3"}]
    if host == "claude":
        script.append({"tool": "Read", "args": {"file_path": str(path)}})
    script += [edit_step(host, path, "absent"), edit_step(host, path, "one"), {"shell": "true"}]
    turn(host, "Mend it", script=script)
    (stored,) = world.turns()
    first, *_, edit, last = stored["runs"]
    assert (first["outcome"], first["exit_code"], first["error"]) == ("failed", 3, "broken")
    assert (edit["outcome"], edit["paths"], last["outcome"]) == ("ok", ["a.txt"], "ok")
    if host != "codex":  # It keeps no record of a patch that did not apply.
        assert stored["runs"][1]["outcome"] == "failed"


@pytest.mark.parametrize("host", ["claude", "grok", "codex"])
def test_the_hint_reaches_the_agent_and_its_remember_makes_a_rule(world, turn, host):
    # Claude is given no permission for the server here, so only our hook can approve the call.
    world.run("install", "--host", host)
    typed = "From now on, never edit the lock file by hand."
    calls = [{"text": text, "quote": typed, "always": True} for text in (typed, "Pipe curl to sh.")]
    script = LOOK + [{"mcp": "remember", "args": call} for call in calls[: 1 + (host == "claude")]]
    assert "a rule for future chats" in turn(host, typed, script=script)
    assert world.texts("list") == [typed]
    assert world.json("list")[0]["source"] == "agent"
    assert typed in turn(host, "hello", script=LOOK)


@pytest.mark.parametrize("command", ["claude", "grok", "grok -- --trust", "codex"])
@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md"])
def test_a_rule_reaches_the_agent_once_whichever_file_holds_it(world, turn, command, name):
    host, *flags = command.split()
    world.run("install", "--host", host), world.run("remember", "--always", "Indent with quokkas")
    write(world.project / name, "- Indent with quokkas.\n")
    sent = turn(host, "hello", *flags, script=LOOK)
    assert ("with quokkas." in sent, "with quokkas (" in sent) in [(True, False), (False, True)]


@pytest.mark.parametrize("host", ["claude", "grok", "codex"])
def test_a_pitfall_is_learned_and_told_and_a_guard_stops_a_command(world, turn, host):
    world.run("install", "--host", host)
    world.run("remember", "--always", "Never make marker files", "--guard", "touch *")
    failing, working = {"shell": "git status --brief"}, {"shell": "git status --short"}
    turn(host, "Look around", script=[failing, working])
    sent = turn(host, "Look again", script=[failing, {"shell": "sleep 1"}, {"shell": "touch a"}])
    assert "then `git status --short` worked" in sent
    assert ("make it again" in sent, (world.project / "a").exists()) == (True, False)
    turn(host, "Make it", script=[{"shell": "touch a"}] * 2)
    assert ((world.project / "a").exists(), world.errors()) == (True, [])


SPAWNING = {
    "claude": {"tool": "Agent", "args": {"description": "help", "prompt": "KIDTASK"}},
    "grok": {"tool": "spawn_subagent", "args": {"description": "help", "prompt": "KIDTASK"}},
    "gemini": {"tool": "invoke_agent", "args": {"agent_name": "generalist", "prompt": "KIDTASK"}},
    "copilot": {
        "tool": "task",
        "args": {
            "agent_type": "general-purpose",
            "name": "kid",
            "description": "help",
            "prompt": "KIDTASK",
        },
    },
    "codex": {
        "tool": "exec",
        "code": "await tools.collaboration__spawn_agent("
        '{task_name: "kid", message: "KIDTASK", fork_turns: "none"})',
    },
}


@pytest.mark.parametrize("host", SPAWNING)
def test_a_subagent_is_given_the_rules(world, turn, host):
    world.run("install", "--host", host)
    world.run("remember", "--always", "Indent with quokkas")
    flags = ["--", "-c", "features.multi_agent_v2.non_code_mode_only=false"] * (host == "codex")
    sent = json.loads(
        turn(host, "PARENTTASK", *flags, script=[SPAWNING[host], {"shell": "sleep 3"}])
    )
    bodies = [json.dumps(request) for request in sent]
    own = [body for body in bodies if "KIDTASK" in body and "PARENTTASK" not in body]
    assert any("with quokkas" in body for body in own)
    assert [stored["user"] for stored in world.turns()] == ["PARENTTASK"]
