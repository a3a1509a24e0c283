"""VS Code runs both Claude Code's hooks and Copilot CLI's, and ignores their matchers."""

import json

import pytest
from support.world import SAMPLES, read_json, write

from cuecard import hosts

SESSION = "5b0c7a52-6d1e-4f39-8a27-c94e1f0d3b68"
FOLDER = ".config/Code/User/workspaceStorage/0f3a/GitHub.copilot-chat/transcripts"
PROMPT = "Why is the importer slow?"
SPELLINGS = {
    "snake_case": ("hook_event_name", "session_id"),
    "camelCase": ("hookEventName", "sessionId"),
}


def transcript_path(world):
    return world.home / FOLDER / f"{SESSION}.jsonl"


def write_transcript(world):
    sample = (SAMPLES / "vscode/transcript.jsonl").read_text("utf-8")
    return write(transcript_path(world), sample.replace("/home/dev", world.home.as_posix()))


@pytest.fixture(params=SPELLINGS)
def send(request, world):
    """Run every installed hook of an event, and return all that they printed."""
    world.run("install", "--host", "claude", "--host", "copilot")
    event_key, session_key = SPELLINGS[request.param]

    def send(event, **fields):
        payload = {
            event_key: event,
            session_key: SESSION,
            "timestamp": "2026-12-20T10:00:00.000Z",
            "cwd": str(world.project),
            "transcript_path": str(transcript_path(world)),
            **fields,
        }
        printed = ""
        for name in ("claude", "copilot"):
            path = world.home / hosts.load(name).wiring.hooks_path()
            for group in read_json(path)["hooks"][event]:
                command = ["sh", "-c", group["hooks"][0]["command"]]
                printed += world.spawn(command, text=json.dumps(payload)).stdout
        return printed

    return send


def test_a_chat_gets_the_rules_once_and_is_stored_once_as_vs_codes(world, send):
    world.run("remember", "--always", "Indent with quokkas")
    given = send("SessionStart", source="new")
    given += send("UserPromptSubmit", prompt=PROMPT)
    write_transcript(world)
    send("Stop", stop_hook_active=False)
    world.run("sync")
    assert given.count("Indent with quokkas") == 1
    assert "Indent with quokkas" in json.loads(given)["hookSpecificOutput"]["additionalContext"]
    (turn,) = world.turns()
    assert turn["user"] == PROMPT
    assert turn["replies"] == ["It lacks an index on orders."]
    assert [run["command"] for run in turn["runs"]] == ["make profile"]
    assert "vscode" in world.run("search", "importer").stdout
    assert world.errors() == []


def test_a_guard_refuses_a_command_once(world, send):
    world.run("remember", "--always", "Never make marker files", "--guard", "touch *")
    send("SessionStart", source="new")
    call = {"tool_name": "run_in_terminal", "tool_input": {"command": "touch a"}}
    first = json.loads(send("PreToolUse", **call))
    assert first["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert send("PreToolUse", **call) == ""


def test_an_imported_transcript_is_not_taken_for_copilot_clis(world):
    world.run("import", write_transcript(world))
    assert "vscode" in world.run("search", "importer").stdout


@pytest.mark.parametrize("named", ["claude", "copilot"])
@pytest.mark.parametrize(
    "payload",
    [
        {"hookEventName": "Stop"},
        {"hook_event_name": "Stop", "transcript_path": r"c:\u\GitHub.copilot-chat\transcripts\a"},
    ],
    ids=["no-transcript", "windows"],
)
def test_its_payload_is_known_through_either_hosts_hook(payload, named):
    sender = hosts.sender_of({"timestamp": "2026-12-20T10:00:00.000Z", **payload}, named)
    assert sender.name == "vscode"
