"""What each host writes in the user's role is not the user's, and older chats are not missed."""

import hashlib
import json
import os

import pytest
from support.world import write

RULE = "From now on always use decimals for money, never floats."
FOLLOW_UP = "Briefly inform the user about the task result and perform any follow-up actions."
CHAT = "1a2b3c4d-0000-4000-8000-000000000000"
HEADER = {"sessionId": CHAT, "projectHash": "0" * 64}
FILE = ["\n--- Content from referenced files ---", "\nContent from @a.md:\n", RULE]


def save(path, text):
    os.utime(write(path, text), (1.79e9, 1.79e9))
    return path


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def exchanges(world):
    return [(turn["user"], turn.get("replies")) for turn in world.turns()]


def gemini_prompt(typed, parts):
    content = [{"text": part} for part in parts]
    return {"type": "user", "content": content, "displayContent": [{"text": typed}]}


def gemini_turn(world, parts, rows):
    path = save(world.home / ".gemini/tmp/shop/chats/session-1-1a2b3c4d.jsonl", lines([HEADER]))

    def send(event, **fields):
        known = {"session_id": CHAT, "transcript_path": str(path), "cwd": str(world.project)}
        payload = {**known, "hook_event_name": event, "prompt": "".join(parts), **fields}
        world.run("hook", "--host", "gemini", text=json.dumps(payload))

    send("BeforeAgent")
    write(path, lines([HEADER, *rows, {"type": "gemini", "content": "Fine."}]))
    send("AfterAgent", prompt_response="Fine.")
    world.run("sync")


@pytest.mark.parametrize(
    ("typed", "parts"), [("read @a.md", ["read @a.md", *FILE]), ("/audit the tax", [RULE])]
)
def test_gemini_stores_a_prompt_once_as_it_was_typed(world, typed, parts):
    gemini_turn(world, parts, [gemini_prompt(typed, parts)])
    assert exchanges(world) == [(typed, ["Fine."])]
    assert world.texts("list") == []


@pytest.mark.parametrize(("typed", "prod"), [("/audit", "Please continue."), ("tidy up", RULE)])
def test_making_gemini_go_on_does_not_repeat_the_prompt(world, typed, prod):
    begun = {"type": "gemini", "content": "Looking."}
    gemini_turn(
        world, [typed], [gemini_prompt(typed, [typed]), begun, gemini_prompt(typed, [prod])]
    )
    assert exchanges(world) == [(typed, ["Looking.", "Fine."])]


@pytest.mark.parametrize(
    ("host", "prompt"),
    [
        ("cursor", FOLLOW_UP),
        ("cursor", "Execute the selected diff-tab commit action."),
        ("claude", f"Operation stopped by hook: {RULE}"),
        ("codex", f"<user_action>{RULE}</user_action>"),
    ],
)
def test_a_hosts_prompt_is_no_turn_and_its_answer_is_kept(world, host, prompt):
    chat = world.chat(host)
    chat.turn("tidy up", "Started.")
    chat.turn(prompt, "It passed.")
    world.run("sync")
    assert exchanges(world) == [("tidy up", ["Started.", "It passed."])]


def test_a_prompt_that_grok_hides_is_not_the_users(world):
    updates = [
        {"sessionUpdate": kind, "content": {"type": "text", "text": text}, "_meta": marks}
        for kind, text, marks in [
            ("user_message_chunk", "tidy up", {"hideFromScrollback": False}),
            ("user_message_chunk", RULE, {"hideFromScrollback": True}),
        ]
    ]
    rows = [{"params": {"update": update}} for update in updates]
    world.run("import", save(world.home / "chat/updates.jsonl", lines(rows)))
    assert exchanges(world) == [("tidy up", None)]


def copilot_chat(world, aside):
    rows = [
        {"type": "user.message", "data": {"content": "tidy up"}},
        {"type": "user.message", "data": aside},
        {"type": "assistant.message", "data": {"content": "Tidied."}},
    ]
    return save(world.home / f".copilot/session-state/{CHAT}.jsonl", lines(rows))


@pytest.mark.parametrize(
    "aside",
    [
        {"content": f'<skill-context name="a">{RULE}</skill-context>'},
        {"content": RULE, "isAutopilotContinuation": True},
    ],
)
def test_copilots_own_prompts_are_left_out_of_an_older_flat_file(world, aside):
    copilot_chat(world, aside)
    world.run("import")
    assert exchanges(world) == [("tidy up", ["Tidied."])]


def test_an_answer_once_stored_under_a_hosts_prompt_is_not_stored_again(world):
    copilot_chat(world, {"content": RULE})
    world.run("import")
    before = exchanges(world)
    copilot_chat(world, {"content": RULE, "isAutopilotContinuation": True})
    world.run("import")
    assert exchanges(world) == before


@pytest.mark.parametrize(
    "prompts",
    [
        [f"/audit tax\n\n--- Cursor Command: audit.md ---\n{RULE}\n--- End Command ---"],
        [f"<cursor_commands>{RULE}</cursor_commands>\n<user_query>/audit tax</user_query>"],
        [
            "<command-message>audit</command-message><command-name>/audit</command-name>"
            "<command-args>tax</command-args>",
            RULE,
        ],
    ],
)
def test_a_specstory_copy_keeps_the_command_and_not_its_template(world, prompts):
    said = "".join(f"_**User**_\n\n{prompt}\n\n---\n\n" for prompt in prompts)
    save(world.project / ".specstory/history/a.md", f"{said}_**Assistant**_\n\nFine.\n")
    world.run("import")
    world.run("import")
    assert exchanges(world) == [("/audit tax", ["Fine."])]


def test_geminis_older_chat_is_read_into_its_project(world):
    messages = [
        {"type": "user", "content": "".join(["why the gazebo in @a.md", *FILE])},
        {"type": "gemini", "content": "It needs a vacuum."},
    ]
    hashed = hashlib.sha256(str(world.project).encode()).hexdigest()
    path = world.home / f".gemini/tmp/{hashed}/chats/session-1-1a2b3c4d.json"
    save(path, json.dumps({**HEADER, "messages": messages}, indent=2))
    world.run("import")
    assert exchanges(world) == [("why the gazebo in @a.md", ["It needs a vacuum."])]
    assert "vacuum" in world.run("search", "gazebo").stdout


@pytest.mark.parametrize(
    "name",
    [
        ".codex/sessions/rollout-a.json",
        ".copilot/history-session-state/session_a.json",
        ".cursor/chats/a/b/store.db",
    ],
)
def test_import_tells_of_chats_that_it_cannot_read(world, name):
    write(world.home / name, "{}")
    assert "1 file not read" in world.run("import").stdout
