"""A host need not wait for a stop, and still each turn is stored once, with its own reply."""

import json
import os
import sys

import pytest
from support import installed
from support.installed import echo_for_python, fire
from support.world import PYTHON, wait_for, write

from cuecard import hosts
from cuecard.chats import chat_files, live_chats

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the launcher is a POSIX shell's")
SECRET = "ghp_" + "a1B2c3D4e5" * 4
UNWRITTEN = "/nowhere/rollout.jsonl"


def stop_of(world, host):
    """Install for a host, and return a stop event of its own."""
    world.run("install", "--host", host)
    world.run("sync")
    dialect = hosts.load(host).dialect
    name = next(name for name, moment in dialect.EVENTS.items() if moment == "stop")
    return {"hook_event_name": name, "session_id": "a", **dialect.marks("a", str(world.project))}


class Held:
    """A Python that stands still, when no host waits for it, until the test lets it go."""

    def __init__(self, world):
        self.world, self.door = world, world.home / "door"
        os.mkfifo(self.door)
        hold = f'case $* in *--unawaited | *--keep-only) read -r _ <"{self.door}" || exit 0 ;; esac'
        python = write(world.home / "held", f'#!/bin/sh\n{hold}\nexec "{PYTHON}" "$@"\n')
        python.chmod(0o755)
        write(installed.dist(world) / "python", f"{python}\n")

    def let_go(self, line="go\n"):
        self.door.write_text(line)
        wait_for(lambda: not self.world.processes() or sys.platform != "linux")
        wait_for(lambda: not (self.world.store / "state/unawaited.running").exists())


def codex_chat(world, **options):
    stop_of(world, "codex")
    chat = world.chat("codex", **options)
    chat.start()
    return chat


def answer(chat, prompt, reply, **fields):
    """Write a turn to the transcript, and send its stop through the launcher."""
    chat.record(prompt, reply)
    stop = chat.payload("Stop", last_assistant_message=reply, **fields)
    return fire(chat.world, "codex", stop)


def stored(world):
    world.run("sync")
    assert world.errors() == []
    paths = world.store.glob("chats/*/*.jsonl")
    return [
        (turn.user, turn.replies) for path in paths for turn in chat_files.at(str(path)).turns()
    ]


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize("host", ["codex", "copilot", "cursor", "gemini", "grok"])
def test_the_host_goes_on_while_the_stop_stands_still(world, host, shell):
    stop = stop_of(world, host)
    held = Held(world)
    assert fire(world, host, {**stop, "cwd": str(world.project)}, shell=shell) == []
    assert list(world.store.glob("spool/*.json")) == []
    held.let_go()
    assert len(list(world.store.glob("spool/*.json"))) == 1


def test_cursor_goes_on_while_a_run_is_being_kept(world):
    stop_of(world, "cursor")
    held = Held(world)
    chat = world.chat("cursor")
    assert fire(world, "cursor", chat.payload("PostToolUse", **chat.call("ls"))) == []
    held.let_go()


@pytest.mark.parametrize(
    ("host", "env"),
    [
        ("codex", {"CUECARD_INLINE": "1"}),
        ("cursor", {"SUPERMEMORY_API_KEY": "sm_key"}),
        ("opencode", {}),
    ],
)
def test_a_stop_is_awaited_where_the_machine_may_vanish_or_the_shim_keeps_order(world, host, env):
    stop = stop_of(world, host)
    echo_for_python(world)
    assert list(map(json.loads, fire(world, host, stop, env=env))) == [stop]


@pytest.mark.parametrize(
    ("host", "fields"), [("grok", {"reason": "shutdown"}), ("codex", {"transcript_path": None})]
)
def test_a_stop_is_awaited_if_nothing_could_make_up_for_it(world, host, fields):
    stop = {**stop_of(world, host), **fields}
    echo_for_python(world)
    assert list(map(json.loads, fire(world, host, stop))) == [stop]


def test_only_one_stop_is_left_running(world):
    stop = stop_of(world, "codex")
    held = Held(world)
    fire(world, "codex", stop)
    echo_for_python(world)
    assert list(map(json.loads, fire(world, "codex", stop))) == [stop]
    held.let_go()


@pytest.mark.parametrize("event", ["UserPromptSubmit", "SessionEnd"])
def test_the_next_hook_waits_for_the_stop(world, event):
    chat = codex_chat(world, saved=False)  # So only the stop knows the reply.
    chat.prompt("Mend the cart")
    held = Held(world)
    answer(chat, "Mend the cart", f"Mended with {SECRET}", transcript_path=UNWRITTEN)
    assert b"Mended" not in world.everything_stored()

    # This hook lets the stop go only once it has begun to wait, and then waits as long as it takes.
    code = f"""if True:
        import os, sys, time
        sys.path[:0] = {sys.path!r}
        from cuecard.hooks.main import run_hook
        nap = time.sleep
        def let_go(_):
            with open({str(held.door)!r}, "w") as door:
                door.write("go\\n")
            while os.path.exists({str(world.store / "state/unawaited.running")!r}):
                nap(0.01)
            time.sleep = nap
        time.sleep = let_go
        run_hook([])
    """
    following = chat.payload(event, turn_id="2", prompt="Mend the till")
    world.spawn([sys.executable, "-c", code], text=json.dumps(following))
    ((prompt, (reply,)),) = stored(world)
    assert prompt == "Mend the cart"
    assert reply.startswith("Mended with ")
    assert SECRET.encode() not in world.everything_stored()


@pytest.mark.parametrize("ids", [{}, {"turn_id": ""}], ids=["with-ids", "without"])
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_stop_that_is_overtaken_all_the_same_mixes_up_no_turn(world, ids, is_killed):
    chat = codex_chat(world)
    chat.send("UserPromptSubmit", prompt="Mend the cart", **{"turn_id": "1", **ids})
    held = Held(world)
    answer(chat, "Mend the cart", "Mended.", **{"turn_id": "1", **ids})
    chat.send("UserPromptSubmit", prompt="Mend the till", **{"turn_id": "2", **ids})
    held.let_go("" if is_killed else "go\n")
    assert ("Mend the till", ["Mended."]) not in stored(world)

    # From now on the host waits, or this one would stand still too.
    answer(chat, "Mend the till", "That too.", **{"turn_id": "2", **ids})
    assert stored(world) == [("Mend the cart", ["Mended."]), ("Mend the till", ["That too."])]


def test_a_stop_that_comes_after_the_end_still_brings_its_reply(world):
    chat = codex_chat(world, saved=False)
    chat.prompt("Mend the cart")
    held = Held(world)
    answer(chat, "Mend the cart", "Mended.", transcript_path=UNWRITTEN)
    chat.send("SessionEnd")
    held.let_go()
    assert stored(world) == [("Mend the cart", ["Mended."])]
    assert live_chats.read("codex", chat.session).has_ended


def test_a_day_after_an_overdue_stop_the_host_goes_on_again(world):
    stop = stop_of(world, "codex")
    echo_for_python(world)
    overdue = write(world.store / "state/unawaited.overdue", "")
    assert fire(world, "codex", stop) != []
    os.utime(overdue, (1e9, 1e9))
    world.run("sync")
    assert fire(world, "codex", stop) == []
    wait_for(lambda: not (world.store / "state/unawaited.running").exists())
