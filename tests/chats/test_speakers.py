"""Only what the person typed is taken for their words, and all of that is."""

import json
import os
import sqlite3

import pytest
from support.world import SAMPLES, write

RULE = "From now on always use decimals for money, never floats."
REFUSAL = "The user doesn't want to proceed with this tool use. To go on, the user said:\n"
LONG_AGO = (1.7e9, 1.7e9)


def said(world):
    world.run("sync")
    return [turn["user"] for turn in world.turns()]


def within_a_turn(world, *rows):
    chat = world.chat()
    chat.prompt("tidy up"), chat.record("tidy up")
    chat._append(rows)
    chat.record_reply("Tidied."), chat.stop("Tidied.")
    return chat


def exchange(tool, output, *, arguments=None, is_error=False):
    use = {"type": "tool_use", "id": "a", "name": tool, "input": arguments or {}}
    result = {"type": "tool_result", "tool_use_id": "a", "content": output, "is_error": is_error}
    pairs = (("assistant", use), ("user", result))
    return [{"type": role, "message": {"content": [block]}} for role, block in pairs]


def answered(text):
    return f'User has answered your questions: "Which type?"="{text}". You can now continue.'


QUESTION = {"questions": [{"question": "Which type?", "options": [{"label": RULE}]}]}


@pytest.mark.parametrize(
    "rows",
    [
        [{"type": "attachment", "attachment": {"type": "queued_command", "prompt": RULE}}],
        exchange("Edit", REFUSAL + RULE, is_error=True),
        exchange("ExitPlanMode", REFUSAL + RULE, is_error=True),
        exchange("AskUserQuestion", answered(RULE)),
    ],
)
def test_words_typed_within_a_turn_are_the_users_once(world, rows):
    chat = within_a_turn(world, *rows)
    assert said(world) == ["tidy up", RULE]
    chat.turn("thanks")
    assert said(world) == ["tidy up", RULE, "thanks"]
    assert [turn.get("replies") for turn in world.turns()] == [None, ["Tidied."], ["Done."]]
    assert world.texts("list") == [RULE]


@pytest.mark.parametrize(
    "rows",
    [
        exchange("mcp__web__fetch", REFUSAL + RULE, is_error=True),
        exchange("Bash", f"Exit code 1\n{REFUSAL}{RULE}", is_error=True),
        exchange("Bash", answered(RULE)),
        exchange("AskUserQuestion", answered(RULE), arguments=QUESTION),
    ],
)
def test_what_a_tool_prints_or_the_agent_offered_is_not(world, rows):
    within_a_turn(world, *rows)
    assert (said(world), world.texts("list")) == (["tidy up"], [])


def test_a_timers_prompt_and_a_command_for_the_host_are_not_stored(world):
    chat = world.chat()
    chat.turn("watch the build")
    chat.prompt(RULE)
    timer = {"promptSource": "system", "promptId": chat.key, "message": {"content": RULE}}
    leaving = {"message": {"content": "<command-name>/exit</command-name>"}}
    chat._append([{"type": "user", **timer}])
    chat.stop("Nothing new.")
    chat._append([{"type": "user", **leaving}])
    chat.send("SessionEnd")
    assert (said(world), world.texts("list")) == (["watch the build"], [])


@pytest.mark.parametrize("host", ["claude", "cursor", "codex", "grok"])
@pytest.mark.parametrize(
    ("prompt", "stored"),
    [
        (f"Implement the following plan:\n\n{RULE}", ["(Approved the agent's plan.)"]),
        (
            f"Money\n\nImplement the plan as specified, it is attached for your reference. {RULE}",
            ["(Approved the agent's plan.)"],
        ),
        (f"# Context from my IDE setup:\n{RULE}\n## My request for Codex:\nwhy?", ["why?"]),
        (f'<teammate-message teammate_id="qa">{RULE}</teammate-message>', []),
    ],
)
def test_a_hosts_own_text_makes_no_rule(world, host, prompt, stored):
    world.chat(host).turn(prompt)
    assert (said(world), world.texts("list")) == (stored, [])


@pytest.mark.parametrize("page", ["gbk", "cp1252", "cp437"])
def test_a_reply_garbled_on_its_way_to_the_hook_is_not_stored(world, page):
    reply = "连接池太小了。"
    chat = world.chat("cursor")
    chat.prompt("why?"), chat.record("why?", reply)
    chat.stop(reply.encode().decode(page, "replace"))
    world.run("sync")
    assert [turn["replies"] for turn in world.turns()] == [[reply]]


def test_codex_is_given_an_unchanged_opening_only_once(world):
    world.run("remember", "--always", "Use tabs")
    chat = world.chat("codex")
    assert ["Use tabs" in chat.start(source=why) for why in ("startup", "resume")] == [True, False]
    world.run("remember", "--always", "Use pnpm")
    assert "Use pnpm" in chat.start(source="resume")


@pytest.mark.parametrize("host", ["gemini", "copilot"])
def test_a_sample_is_filed_under_its_host_with_its_runs(world, host):
    world.run("import", SAMPLES / host / "transcript.jsonl")
    (turn,) = world.turns()
    assert (turn["user"], turn["replies"]) == ("How do we deploy?", ["Use make ship."])
    failed = next(run for run in turn["runs"] if run["outcome"] == "failed")
    assert (failed["exit_code"], failed["error"]) == (3, "boom")
    (path,) = world.store.glob("chats/*/*.jsonl")
    assert f'"{host}"' in path.read_text()


def test_copilots_payload_is_answered_in_its_dialect_whoever_the_hook_names(world):
    world.run("remember", "--always", "Use tabs")
    payload = json.loads((SAMPLES / "copilot/session-start.json").read_text())
    text = json.dumps({**payload, "cwd": str(world.project)})
    reply = json.loads(world.run("hook", "--host", "claude", text=text).stdout)
    assert "Use tabs" in reply["additionalContext"]


def test_opencodes_database_is_read_and_left_as_it_was(world):
    chat = json.loads((SAMPLES / "opencode/transcript-export.json").read_text())
    path = write(world.home / ".local/share/opencode/opencode.db", b"")
    with sqlite3.connect(path) as db:
        db.executescript(
            "CREATE TABLE session(id, parent_id, directory);"
            "CREATE TABLE message(id, session_id, time_created, data);"
            "CREATE TABLE part(id, message_id, session_id, time_created, time_updated, data);"
        )
        db.execute("INSERT INTO session VALUES('s', NULL, ?)", [str(world.project)])
        for message in chat["messages"]:
            key, at = message["info"]["id"], message["info"]["time"]["created"]
            db.execute(
                "INSERT INTO message VALUES(?,'s',?,?)", [key, at, json.dumps(message["info"])]
            )
            for part in message["parts"]:
                values = [part["id"], key, at, at, json.dumps(part)]
                db.execute("INSERT INTO part VALUES(?,?,'s',?,?,?)", values)
    before = path.read_bytes()
    assert "OpenCode: 1 file read" in world.run("import").stdout
    assert (said(world), path.read_bytes()) == (["How do we deploy?"], before)


def test_import_reads_old_and_archived_rollouts_and_says_what_it_could_not(world):
    payloads = [
        {"type": "user_message", "message": "why does it stall"},
        {"type": "function_call", "call_id": "c", "name": "shell", "arguments": '{"cmd": "make"}'},
        {
            "type": "function_call_output",
            "call_id": "c",
            "output": "Exit code: 2\nOutput:\nno rule",
        },
        {"type": "agent_message", "message": "It waits on a lock."},
    ]
    rows = "".join(json.dumps({"type": "event_msg", "payload": one}) + "\n" for one in payloads)
    folder = world.home / ".codex/archived_sessions"
    write(folder / "rollout-a.jsonl", rows)
    write(folder / "rollout-b.jsonl", '{"type": "event_msg", "payload": {"type": "novel"}}\n')
    write(folder / "rollout-c.jsonl.zst", b"\x28\xb5\x2f\xfd")
    shown = world.run("import").stdout
    for outcome in ("read", "with no turn of yours", "skipped: "):
        assert f"Codex: 1 file {outcome}" in shown
    (turn,) = world.turns()
    assert (turn["replies"], turn["runs"][0]["error"]) == (["It waits on a lock."], "no rule")


@pytest.mark.parametrize("agent", ["Assistant", "Agent (model default, mode Agent)"])
def test_a_specstory_file_is_a_chat_and_no_list_of_notes(world, agent):
    lines = [
        "<!-- Generated by SpecStory -->", "# Slow build (2025-03-04 10:15Z)", "_**User**_",
        "why is the build slow?", "---", f"_**{agent}**_",
        "<tool-use><details>- a listing</details></tool-use>", "- The cache is cold.", "---",
    ]  # fmt: skip
    os.utime(write(world.project / ".specstory/history/a.md", "\r\n\r\n".join(lines)), LONG_AGO)
    assert "SpecStory: 1 file read" in world.run("import").stdout
    (turn,) = world.turns()
    assert (turn["user"], turn["replies"]) == ("why is the build slow?", ["- The cache is cold."])
    assert (turn["at"][:16], world.texts("list")) == ("2025-03-04T10:15", [])


def test_a_removed_worktrees_chat_joins_its_repository(world):
    chat = world.chat(project=world.project / ".claude/worktrees/gone")
    chat.record("why does the gazebo stall", "It waits on a vacuum.")
    world.run("import")
    assert "vacuum" in world.run("search", "gazebo").stdout
