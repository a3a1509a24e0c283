"""Whatever arrives, a hook exits 0."""

import json
import subprocess

import pytest
from support.world import PYTHON, PYZ, SAMPLE_FOLDERS, SAMPLES

PAYLOADS = [
    (host, p.name)
    for host, name in SAMPLE_FOLDERS.items()
    for p in sorted((SAMPLES / name).glob("*.json"))
    if not p.name.startswith("camel-")  # Copilot's other dialect, which we never ask for.
]
HEAVY = {
    "json",
    "re",
    "typing",
    "hashlib",
    "pathlib",
    "subprocess",
    "dataclasses",
    "enum",
    "httpx",
    "platformdirs",
    "supermemory",
}


@pytest.mark.parametrize("host", SAMPLE_FOLDERS)
def test_every_sample_is_handled_without_a_fault(world, host):
    world.forks = None  # So that each host's every event is seen to import all that it needs.
    for name in sorted(
        (name for owner, name in PAYLOADS if owner == host), key=lambda n: "stop" in n
    ):
        assert isinstance(world.hook(json.loads(world.sample(host, name))), dict)
    world.run("sync")
    assert world.errors() == []
    assert {path.name.partition("-")[0] for path in world.store.glob("chats/*/*.jsonl")} == {host}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"", "empty", id="empty"),
        pytest.param(b"{nope", "not valid JSON", id="broken"),
        pytest.param(b"[1]", "not a JSON object", id="list"),
        pytest.param(b"{}", "names no hook event", id="no-event"),
        pytest.param(b"\xff\x00\x01", "not valid JSON", id="binary"),
        pytest.param(b"[" * 100_000, "nested deeper", id="deep"),
    ],
)
def test_bad_input_is_logged_with_its_cause(world, data, cause):
    assert world.run("hook", text=data).stdout == ""
    assert cause in world.log("hook")


@pytest.mark.parametrize("junk", [None, 7, [], {}, [None], True])
def test_fields_of_the_wrong_type_count_as_absent(world, junk):
    for host, name in (("cursor", "beforeSubmitPrompt.json"), ("claude", "stop.json")):
        payload = json.loads(world.sample(host, name))
        world.hook(dict.fromkeys(payload, junk) | {"hook_event_name": payload["hook_event_name"]})
    world.run("sync")
    assert world.errors() == []


@pytest.mark.parametrize(("prefix", "encoding"), [("\ufeff\ufeff", "utf-8"), ("", "utf-16")])
def test_byte_order_marks_are_read_past(world, prefix, encoding):
    world.run("remember", "--always", "Use tabs")
    text = prefix + json.dumps(world.chat("cursor").payload("SessionStart"))
    assert "Use tabs" in world.run("hook", text=text.encode(encoding)).stdout


@pytest.mark.parametrize("is_empty", [False, True])
def test_a_pipe_that_is_never_closed_does_not_hold_the_hook(world, is_empty):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*world.command, "hook"], env=world.env, **pipes) as hook:
        payload = world.chat("cursor").payload("UserPromptSubmit", prompt="hi")
        hook.stdin.write(b"" if is_empty else json.dumps(payload).encode())
        hook.stdin.flush()
        assert hook.wait(30) == 0
        assert hook.stdout.read().strip() == (b"" if is_empty else b'{"continue":true}')


@pytest.mark.parametrize("is_closed", [False, True])
def test_input_is_read_whole_by_the_thread_that_windows_needs(world, is_closed):
    code = (
        f"import os, sys; sys.path.append({str(PYZ / 'site-packages')!r}); "
        "from cuecard.hooks import stdin; sys.platform = 'win32'; "
        "print(len(stdin.read_payload()['prompt']), flush=True); os._exit(0)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([PYTHON, "-IS", "-c", code], env=world.env, **pipes) as reader:
        reader.stdin.write(json.dumps({"prompt": "x" * 300_000}).encode())
        reader.stdin.close() if is_closed else reader.stdin.flush()
        assert reader.stdout.read().strip() == b"300000"


def test_the_users_email_is_not_kept_when_logged_out(world):
    world.hook(json.loads(world.sample("cursor", "beforeSubmitPrompt.json")))
    assert b"refund tests" in world.everything_stored()
    assert b"dev@example.com" not in world.everything_stored()


def test_our_own_model_call_fires_nothing(world):
    world.hook(world.chat().payload("UserPromptSubmit", prompt="hi"), env={"CUECARD_CHILD": "1"})
    assert not world.store.exists()


def test_a_log_is_capped(world):
    from cuecard.store import log

    for _ in range(3000):
        log.write("hook", "x" * 500)
    assert sum(path.stat().st_size for path in world.store.glob("state/hook.log*")) < 530_000


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"])
def test_hooks_import_nothing_heavy(world, service, event):
    world.log_in(service)
    world.chat().turn("We always deploy staging with make ship.")
    world.chat().start()
    world.run("sync")
    command = [PYTHON, "-X", "importtime", "-I", "-S", PYZ.with_name("start.py"), "hook"]
    for _ in range(2):  # The first may have to compile a module.
        chat = world.chat()
        if event != "SessionStart":
            chat.start()
        payload = chat.payload(event, prompt="how do we deploy staging with make?")
        lines = world.spawn(command, text=json.dumps(payload)).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "_json" in imported
    assert imported & HEAVY == set()
    assert ("_sqlite3" in imported) == (event == "UserPromptSubmit")
