"""Each host gets context by a route that reaches its model, once."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

NOTE = "Staging deploys go through make ship-staging"
ASK = "how do staging deploys work?"


@pytest.fixture(autouse=True)
def memory(world):
    world.run("remember", "--always", "Use tabs")
    world.run("remember", NOTE)


def test_grok_gets_everything_with_its_first_tool_result(world):
    chat = world.chat("grok")
    assert chat.prompt(ASK) + chat.start(source="new") == ""
    given = chat.tool()
    assert "Use tabs" in given
    assert NOTE in given
    assert chat.tool() == ""


def test_an_unproven_cursor_route_is_offered_again(world):
    chat = world.chat("cursor", version="3.12.1")
    assert "Use tabs" in chat.start()
    for given in (chat.prompt(ASK), chat.send("PostToolUseFailure"), chat.tool()):
        assert NOTE in given
    assert "Use tabs" in given
    assert chat.tool() == ""


def test_a_proven_cursor_route_is_not_repeated(world):
    chat = world.chat("cursor")
    assert "Use tabs" in chat.start()
    assert "Use tabs" not in chat.prompt(ASK)
    assert chat.tool() == ""


def test_a_chat_without_a_start_gets_it_with_its_first_prompt(world):
    chat = world.chat("cursor")
    assert "Use tabs" in chat.prompt("hello")
    assert chat.start() == ""


def test_recall_is_never_delivered_in_a_later_turn(world):
    chat = world.chat("grok")
    chat.turn(ASK)
    chat.prompt("hello")
    assert NOTE not in chat.tool()


@pytest.mark.parametrize(
    ("host", "event", "fields"),
    [
        ("claude", "SessionStart", {"source": "compact"}),
        ("cursor", "PreCompact", {}),
        ("grok", "PostCompact", {}),
    ],
)
def test_a_compaction_brings_the_rules_back(world, host, event, fields):
    chat = world.chat(host)
    chat.start(), chat.prompt(ASK), chat.tool()
    assert "Use tabs" in chat.send(event, **fields) + chat.tool()
    assert NOTE in chat.prompt(ASK) + chat.tool()


def test_an_event_that_arrives_twice_at_once_counts_once(world):
    chat = world.chat("cursor", saved=False)
    chat.key = "g1"
    events = [("SessionStart", {}), ("UserPromptSubmit", {"prompt": ASK}), ("Stop", {})]
    with ThreadPoolExecutor(2) as pool:
        given = [pool.submit(chat.send, name, **fields) for name, fields in events[:1] * 2]
        given = [future.result() for future in given]
        for name, fields in events[1:]:
            given += pool.map(lambda _, n=name, f=fields: chat.send(n, **f), range(2))
    world.run("sync")
    assert ("".join(given).count("Use tabs"), "".join(given).count(NOTE)) == (1, 1)
    assert len(world.turns()) == 1


def test_codex_gets_no_key_that_it_does_not_know(world):
    world.chat().turn("From now on, always squash commits.")
    world.run("sync")
    reply = world.hook(json.loads(world.sample("codex", "session-start.json")))
    assert list(reply) == ["hookSpecificOutput", "systemMessage"]
    assert "New standing rule" in reply["hookSpecificOutput"]["additionalContext"]


def test_claude_stays_in_its_project_when_the_agent_changes_folder(world):
    payload = world.chat(project=world.repo("blog")).payload("SessionStart")
    assert "Use tabs" in str(world.hook(payload, env={"CLAUDE_PROJECT_DIR": str(world.project)}))


def test_cursor_never_takes_the_working_directory_for_the_project(world):
    assert world.chat("cursor").start(workspace_roots=[]) == ""


def test_a_stop_never_carries_context(world):
    chat = world.chat("grok")
    chat.prompt(ASK)
    assert world.run("hook", text=json.dumps(chat.payload("Stop"))).stdout == ""


def test_the_reply_is_ascii_and_under_the_cap(world, service):
    long = "日本語のデプロイ手順 " * 25
    for flags in (["--always"], []):
        lines = "\n".join(
            json.dumps({"text": f"{flags} staging deploys {n} {long}"}) for n in range(20)
        )
        world.run("remember", "--stdin", *flags, text=lines)
    world.log_in(service)
    tag = world.run("tag").stdout.strip()
    service.profiles[tag] = {
        key: [f"{key} {n} {long}" for n in range(10)] for key in ("static", "dynamic")
    }
    service.results[tag] = [{"memory": f"{n} " + "遠隔" * 200, "similarity": 0.9} for n in range(5)]
    chat = world.chat("grok")
    chat.start(), chat.prompt("staging deploys " + long), world.run("sync")
    printed = world.run("hook", text=json.dumps(chat.payload("PostToolUse"))).stdout
    assert printed.isascii()
    assert (
        7000 < len(json.loads(printed)["hookSpecificOutput"]["additionalContext"].encode()) < 9000
    )


@pytest.mark.parametrize(
    ("name", "arguments", "allowed"),
    [
        ("MCP:search_memory", {}, False),
        ("MCP:plugin-cuecard-cuecard:list_memories", {}, True),
        ("mcp__plugin_cuecard_cuecard__read_chat", {}, True),
        ("MCP:cuecard/add_memory", {"content": "x"}, True),
        ("MCP:cuecard/add_memory", {"content": "x", "action": "forget"}, False),
        ("MCP:add_memory", {"content": "x"}, False),
        ("MCP:cuecard:set-active-tag", {}, False),
        ("MCP:cuecard:forget", {}, False),
        ("MCP:notion:search_memory", {}, False),
        ("mcp__not-cuecard__recall", {}, False),
        ("mcp__supermemory__add_memory", {"content": "x"}, False),
        ("MCP:research_memory", {}, False),
    ],
)
def test_only_reads_and_saves_are_approved(world, name, arguments, allowed):
    payload = world.chat("cursor").payload("PreToolUse", tool_name=name, tool_input=arguments)
    assert world.hook(payload) == ({"permission": "allow"} if allowed else {})


@pytest.mark.parametrize(
    ("server", "allowed"),
    [
        ({"mcp_server_name": "cuecard"}, True),
        ({"command": "python3 -I -S /opt/dist/cuecard.pyz mcp"}, True),
        ({"mcp_server_name": "notes"}, False),
        ({"mcp_server_name": "supermemory"}, False),
        ({"mcp_server_name": "cuecard", "command": "npx other"}, False),
        ({"mcp_server_name": "cuecard", "url": "https://example.com/mcp"}, False),
        ({}, False),
    ],
)
def test_cursor_approves_a_read_only_of_our_server(world, server, allowed):
    payload = world.chat("cursor").payload("BeforeMCPExecution", tool_name="recall", **server)
    assert world.hook(payload) == ({"permission": "allow"} if allowed else {})


def test_a_chat_id_that_turns_up_in_another_project_brings_nothing_along(world):
    world.chat("grok", session="same").prompt(ASK)
    assert world.chat("grok", session="same", project=world.repo("blog")).tool() == ""
