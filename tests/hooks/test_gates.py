"""The installed commands start Python only when a tool event has work."""

import json
import re
import sys
import time

import pytest
from support.world import PYTHON, context_of, read_json, write

from cuecard.install import source

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="only POSIX commands have them")


@pytest.fixture(params=[None, "my store"])
def chat(world, request):
    if request.param:
        world.store = world.home / request.param
        world.env["CUECARD_HOME"] = str(world.store)
    world.run("install", "--host", "claude"), world.run("remember", "Use tabs")
    chat = world.chat()
    chat.start(), chat.prompt("hello")
    time.sleep(1)  # For a shell that compares whole seconds.
    world.run("sync")
    return chat


def fire(chat, event, command):
    """Run the commands that match, and return the reply of each that started Python."""
    payload = chat.payload(event, **chat.call(command))
    replies = []
    for entry in read_json(chat.world.home / ".claude/settings.json")["hooks"][event]:
        if re.search(entry.get("matcher", ""), payload["tool_name"]):
            line = ["sh", "-xc", entry["hooks"][0]["command"]]
            done = chat.world.spawn(line, text=json.dumps(payload))
            if " hook --host" in done.stderr:
                replies.append(json.loads(done.stdout or "{}"))
    return replies


def test_a_guard_or_a_file_note_typed_by_hand_works_at_the_next_hook(chat):
    assert fire(chat, "PreToolUse", "npm i") + fire(chat, "PostToolUse", "read cart.py") == []
    notes = chat.world.store / "MEMORY.md"
    typed = "- **[always]** Use pnpm. (guard: `npm *`)\n"
    typed += '- The cart is generated. <!-- cuecard {"cues": ["cart.py"]} -->\n'
    write(notes, notes.read_text().replace("## preferences\n", "## preferences\n" + typed))
    assert "deny" in str(fire(chat, "PreToolUse", "npm i"))
    assert "is generated" in str(fire(chat, "PostToolUse", "read cart.py"))


def test_what_a_chat_is_owed_opens_the_gate_until_it_is_given(chat):
    chat.world.run("remember", "--always", "Use pnpm")
    grok = chat.world.chat("grok")
    grok.start(), grok.prompt("hello")
    (reply,) = fire(grok, "PostToolUse", "ls")
    assert "Use pnpm" in context_of(reply)
    assert fire(chat, "PostToolUse", "ls") == []


def test_a_chat_starts_and_a_bare_yes_passes_without_sqlite(world):
    world.run("remember", "--always", "Use tabs")
    world.chat().turn("mend the cart"), world.run("sync")
    start = write(world.home / "start.py", source.script("start.py"))
    (world.home / "cuecard.pyz").symlink_to(source.bundle())
    chat = world.chat()

    def send(event, **fields):
        text = json.dumps(chat.payload(event, **fields))
        return world.spawn([PYTHON, "-IS", "-X", "importtime", start, "hook"], text=text)

    opened = send("SessionStart")
    assert "Use tabs" in opened.stdout
    assert "sqlite" not in opened.stderr
    assert "sqlite" not in send("UserPromptSubmit", prompt="yes").stderr
    assert "sqlite" in send("UserPromptSubmit", prompt="mend the cart").stderr
