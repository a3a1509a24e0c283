"""The hosts in a terminal. See `test_hosts.py` for how they are run."""

import contextlib
import json
import tempfile
import time

import pytest
from hosts import IN_TERMINAL
from model_server import ModelServer
from run_turn import base_env
from terminal import Terminal
from turn import Turn

from cuecard.chats import chat_files

pytestmark = [pytest.mark.real, pytest.mark.hosts]

OLD_RULE = "Indent with quokkas"
NEW_RULE = "From now on, never edit the lock file by hand."
QUESTION = "Tell me why the importer is slow."
INTERRUPTED = "Rewrite the billing module."
AFTERWARDS = "Leave that, and tidy the readme."
LAST = "Rename the cart helpers."
LOOK = {"shell": "git status --short"}
# What each host shows.
READY = {
    "claude": "don't ask on",
    "codex": "Ask Codex",
    "gemini": "Type your message",
    "grok": "Logged in with",
    "copilot": "? help",
    "opencode": "Ask anything",
}
BUSY = ("esc to interrupt", "esc to cancel")
STOPPED = {"claude": "Interrupted", "codex": "interrupted", "gemini": "Request cancelled"}
QUEUE_KEYS = {"grok": "Enter", "codex": "Tab", "gemini": "Enter", "copilot": "C-q"}


@pytest.fixture
def model():
    server = ModelServer([])
    with server.serving():
        yield server


@pytest.fixture
def start(world, lab, model):
    """Install Cuecard for a host, and start that host in a terminal."""
    world.with_worker()
    with contextlib.ExitStack() as stack:

        def start(host):
            world.run("install", "--host", host)
            # A socket's path must be short.
            temp = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            turn = Turn(
                binary=str(lab / host),
                home=world.home,
                cwd=world.project,
                plugin=None,
                resume=False,
                timeout=40,
                url=model.url,
                env=world.env | base_env(lab / host, world.home, temp),
            )
            args = IN_TERMINAL[host](turn)
            terminal = Terminal(turn)
            terminal.open(args)
            stack.callback(terminal.close)
            if host == "codex":
                approve_hooks(terminal)
            terminal.wait_for(READY[host])
            return terminal

        yield start


def stored(world):
    """Return each chat as its prompts and their replies, the oldest first."""
    chats = [chat_files.at(str(path)).turns() for path in world.store.glob("chats/*/*.jsonl")]
    chats = sorted(filter(None, chats), key=lambda turns: turns[0].at)
    return [[(turn.user, turn.replies) for turn in turns] for turns in chats]


def last_sent(model):
    return json.dumps([request for request in model.requests if not request["side"]][-1])


def approve_hooks(terminal):
    def is_chosen():
        # A key that comes just as the question is drawn may be lost.
        if "› 1. Review hooks" in terminal.screen():
            terminal.press("2")
            time.sleep(1)
        return "› 2. Trust all" in terminal.screen()

    terminal.wait_until(is_chosen)
    terminal.press("Enter")


def wait_until_idle(terminal):
    terminal.wait_until(lambda: not any(sign in terminal.screen() for sign in BUSY))


def ask(world, terminal, model, prompt, reply):
    """Play a whole turn. It must be stored with no later event to help it."""
    model.steps += [LOOK, {"text": reply}]
    terminal.submit(prompt, until=lambda: LOOK not in model.steps)
    terminal.wait_for(reply)
    terminal.wait_until(lambda: any((prompt, [reply]) in chat for chat in stored(world)))
    wait_until_idle(terminal)


def interrupt(terminal, model, prompt, notice):
    """Press Escape while the model is at work, after one tool call."""
    model.steps += [LOOK, {"hold": True}]
    terminal.submit(prompt, until=lambda: LOOK not in model.steps)
    terminal.wait_until(lambda: not model.steps)
    terminal.press("Escape")
    terminal.wait_until(lambda: notice in terminal.screen().partition(prompt)[2])
    wait_until_idle(terminal)


@pytest.mark.parametrize("host", STOPPED)
def test_rules_outlast_a_clear_and_every_turn_is_stored_once(world, start, model, host):
    world.run("remember", "--always", OLD_RULE)
    terminal = start(host)

    ask(world, terminal, model, NEW_RULE, "Understood.")
    assert last_sent(model).count(OLD_RULE) == 1
    assert "launch.sh" not in terminal.screen()

    terminal.submit("/clear", until=lambda: "Understood." not in terminal.screen())
    terminal.wait_for(READY[host])
    ask(world, terminal, model, QUESTION, "It lacks an index.")
    assert last_sent(model).count(OLD_RULE) == 1
    assert last_sent(model).count(f"- {NEW_RULE}") == 1

    interrupt(terminal, model, INTERRUPTED, STOPPED[host])
    ask(world, terminal, model, AFTERWARDS, "It is tidy.")
    assert last_sent(model).count(OLD_RULE) == 1
    if host == "claude":  # It runs some of ours in the background, and must not say so.
        assert "hook" not in terminal.screen().lower()

    interrupt(terminal, model, LAST, STOPPED[host])
    terminal.submit("/quit", until=terminal.has_ended)
    terminal.close()
    world.settle()
    first, second = stored(world)
    assert first == [(NEW_RULE, ["Understood."])]
    assert second == [
        (QUESTION, ["It lacks an index."]),
        (INTERRUPTED, []),
        (AFTERWARDS, ["It is tidy."]),
        (LAST, []),
    ]
    assert world.texts("list") == [OLD_RULE, NEW_RULE]
    assert world.errors() == []


@pytest.mark.parametrize("host", QUEUE_KEYS)
def test_a_queued_prompt_and_quitting_wait_for_a_stop_that_the_host_did_not(
    world, start, model, hold_stops, host
):
    terminal = start(host)
    stops = hold_stops()
    slow = {"shell": "until test -e go; do sleep 0.1; done"}
    model.steps += [slow, {"text": "It lacks an index."}, LOOK, {"text": "It is tidy."}]
    terminal.submit(QUESTION, until=lambda: slow not in model.steps)
    terminal.press(AFTERWARDS)
    terminal.wait_for(AFTERWARDS)
    time.sleep(1)  # Or the key would pass for a part of a paste.
    terminal.press(QUEUE_KEYS[host])
    (world.project / "go").touch()
    terminal.wait_for("It is tidy.")
    terminal.wait_until((world.store / "state/unawaited.running").exists)
    wait_until_idle(terminal)
    terminal.submit("/quit", until=terminal.has_ended)
    terminal.close()
    world.settle()
    assert stops.read_text() == "alive\n" * 2
    assert list(world.store.glob("state/unawaited.*")) == []
    assert stored(world) == [[(QUESTION, ["It lacks an index."]), (AFTERWARDS, ["It is tidy."])]]


@pytest.mark.parametrize("host", IN_TERMINAL)
def test_the_user_sees_what_was_given_and_the_model_does_not(world, start, model, host):
    world.run("remember", "--always", OLD_RULE)
    world.run("remember", "Walruses are deployed with make tusk")
    world.run("install", "--host", "claude")  # Grok runs its hooks too.
    terminal = start(host)

    model.steps += [LOOK, {"text": "With make."}]

    def shows_both():
        screen = terminal.screen()  # Once: a toast comes and goes.
        return "Cuecard: 1 rule" in screen and "recalled 1 note" in screen

    terminal.submit("Deploy the walruses", until=shows_both)
    terminal.wait_for("With make.")
    wait_until_idle(terminal)

    ask(world, terminal, model, QUESTION, "It lacks an index.")
    assert "make tusk" in last_sent(model)
    assert "Cuecard: " not in json.dumps(model.requests)
