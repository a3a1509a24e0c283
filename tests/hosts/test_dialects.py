"""From each host's sample payloads to events."""

import json

import pytest
from support.world import SAMPLE_FOLDERS, SAMPLES

from cuecard import hosts
from cuecard.hosts import speakers

CHECK = "./check.sh pytest"
REFUNDS = "uv run pytest tests/test_refunds.py -q"
FILE = "/home/user/project/a.txt"
MISSING = "/home/user/project/missing.txt"
BOOM = "echo boom >&2; exit 3"
ANSWER = "This project uses pnpm."
# Each sample's moment, and other fields of its event. None where it is no event of ours.
NESTED = {
    "session-start": ("start", {"workspace": "/home/dev/shop"}),
    "user-prompt-submit": ("prompt", {"workspace": "/home/dev/shop"}),
    "stop": ("stop", {"text": ANSWER, "completed": True}),
    "session-end": ("end", {}),
    "pre-compact": None,
}
EVENTS = {
    "claude": NESTED
    | {
        "session-start-compact": ("start", {"source": "compact"}),
        "pre-tool-use": ("approve", {"tool": "Bash"}),
    },
    "codex": NESTED | {"session-start-resume": ("start", {"source": "resume"})},
    "grok": NESTED | {"post-compact": ("compact", {}), "stop-shutdown": None},
    "gemini": {
        "session-start": ("start", {"source": "startup", "transcript": ""}),
        "before-agent": ("prompt", {"workspace": "/home/user/project"}),
        "before-tool": ("approve", {"tool": "run_shell_command"}),
        "before-subagent": ("subagent", {"tool": "invoke_agent"}),
        "pre-compress": None,
        "after-agent": ("stop", {"text": "Use make ship."}),
        "session-end": ("end", {}),
    },
    "copilot": {
        "session-start": ("start", {"source": "new"}),
        "user-prompt-submit": ("prompt", {"text": "How do we deploy?"}),
        "pre-tool-use": ("approve", {"tool": "Bash"}),
        "subagent-start": ("subagent", {"agent": "45165acf-9a74-4780-b787-bb4822268d1b"}),
        "pre-compact": ("compact", {}),
        "stop": ("stop", {"completed": True}),
        "session-end": ("end", {}),
    },
    "cursor": {
        "sessionStart": ("start", {"workspace": "/home/dev/shop", "version": "3.20.17"}),
        "beforeSubmitPrompt": ("prompt", {"email": "dev@example.com"}),
        "afterAgentResponse": ("reply", {}),
        "preCompact": ("compact", {}),
        "stop": ("stop", {"completed": True}),
        "sessionEnd": ("end", {}),
    },
}


def event_of(host, name):
    payload = json.loads((SAMPLES / SAMPLE_FOLDERS[host] / f"{name}.json").read_bytes())
    # The others run Claude Code's hooks too, so its name must not mislead.
    sender = hosts.sender_of(payload, "claude")
    assert sender.name == host
    return sender.dialect.parse(payload)


@pytest.mark.parametrize(("host", "name"), [(h, name) for h in EVENTS for name in EVENTS[h]])
def test_a_payload_becomes_its_event(host, name):
    event = event_of(host, name)
    if EVENTS[host][name] is None:
        assert event is None
        return
    moment, fields = EVENTS[host][name]
    assert event.moment == moment
    assert {key: getattr(event, key) for key in fields} == fields


@pytest.mark.parametrize(
    ("host", "name", "typed"),
    [
        ("claude", "prompt-background-task-done", ""),
        ("gemini", "before-agent", "How do we deploy?"),
    ],
)
def test_a_prompt_event_holds_more_than_was_typed(host, name, typed):
    assert speakers.typed(event_of(host, name).text) == typed


@pytest.mark.parametrize(
    ("host", "name", "what", "outcome", "exit_code", "error"),
    [
        ("claude", "post-tool-use", "ls", "ok", 0, ""),
        ("claude", "shell-failed", CHECK, "failed", 3, "collected 3 items"),
        ("claude", "shell-grep-no-match", "grep absent a.txt", "ok", None, ""),
        ("claude", "pre-edit", FILE, "unknown", None, ""),
        ("codex", "shell-failed", CHECK, "unknown", None, ""),
        ("grok", "post-tool-use", "ls", "ok", 0, ""),
        ("grok", "shell-failed", CHECK, "failed", 3, "collected 3 items"),
        ("grok", "edit-failed", FILE, "failed", None, "The string to replace"),
        ("gemini", "after-tool", "echo hello", "ok", None, ""),
        ("gemini", "after-tool-exit-3", BOOM, "failed", 3, "boom"),
        ("gemini", "after-tool-error", MISSING, "failed", None, "File not found"),
        ("copilot", "post-tool-use", "echo hello", "ok", 0, ""),
        ("copilot", "post-tool-use-exit-3", BOOM, "failed", 3, "boom"),
        ("copilot", "post-tool-use-failure", MISSING, "failed", None, "Path does not exist"),
        ("cursor", "postToolUse", REFUNDS, "ok", 0, ""),
        ("cursor", "postToolUseFailure", REFUNDS, "failed", None, "ERROR: file or directory"),
    ],
)
def test_a_tool_event_carries_its_run(host, name, what, outcome, exit_code, error):
    run = event_of(host, name).run
    assert (run.command or run.paths[0], run.outcome, run.exit_code) == (what, outcome, exit_code)
    assert run.error.startswith(error)


@pytest.mark.parametrize(
    ("version", "route"),
    [("2025.12.17", "maybe"), ("2026.12.22", "yes"), ("2027.01.05", "yes"), ("", "maybe")],
)
def test_the_start_reaches_cursors_cli_in_any_year_from_2026(version, route):
    dialect = hosts.load("cursor").dialect
    event = dialect.parse({"hook_event_name": "sessionStart", "cursor_version": version})
    assert dialect.carries(event) == route


@pytest.mark.parametrize(("source", "route"), [("startup", "yes"), ("clear", "no")])
def test_geminis_start_carries_nothing_after_a_clear(source, route):
    dialect = hosts.load("gemini").dialect
    event = dialect.parse({"hook_event_name": "SessionStart", "source": source})
    assert dialect.carries(event) == route
