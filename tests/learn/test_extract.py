"""Stage 1: when it runs, what the model sees, and what is believed."""

import json
import re
import sys

import pytest
from support.fakes import diligent
from support.world import PYTHON, read_json, wait_for, write


def pending(world):
    return [read_json(path) for path in sorted(world.store.glob("raw/stage1/*.json"))]


def items(world):
    return [item for found in pending(world) for item in json.loads(found["items"])]


def test_the_cadence_counts_all_chats_and_then_covers_them_all(world, model):
    world.env |= {"MEMORY_CAPTURE_MIN_TURNS": "3", "MEMORY_CONSOLIDATE_THRESHOLD": "9"}
    chats = [world.chat("cursor") for _ in range(3)]
    chats[0].turn("Note: the cache lives in redis")
    (
        chats[0].stop("Said twice."),
        chats[0].turn("aborted", status="aborted"),
        chats[0].turn("again", loop_count=1),
    )
    chats[1].turn("Note: the queue lives in postgres")
    world.run("sync")
    assert model.requests == []
    assert "skip: only 2 of 3 turns" in world.log("capture")
    chats[2].turn("nothing much")
    world.run("sync")
    assert len(model.requests) == 2
    assert len(pending(world)) == 2
    state = read_json(world.store / "state/last-capture.json")
    assert [state["sessions"][c.session]["lastExtractStatus"] for c in chats] == [
        "ok",
        "ok",
        "noop",
    ]
    assert len(read_json(world.store / "state/transcript-index.json")["transcripts"]) == 3
    assert all(isinstance(value, str) for value in pending(world)[0].values())
    assert "cache lives in redis" in (world.store / "raw_memories.md").read_text("utf-8")
    assert len(list(world.store.glob("rollout_summaries/*.md"))) == 1
    for _ in range(3):
        chats[2].turn("Note: too soon after the last run")
    world.run("sync")
    assert len(model.requests) == 2


def test_the_worker_calls_no_model_until_the_user_was_told(world, model):
    world.env["MEMORY_CAPTURE_MIN_TURNS"] = "1"
    chat = world.chat()
    chat.record("Note: the cache lives in redis", "Ok."), chat.stop("Ok.")
    world.run("worker")
    assert model.requests == []
    assert "model endpoint at 127.0.0.1" in world.chat().start()
    assert "<cuecard-notice>" not in world.chat().start()
    world.run("worker")
    assert len(pending(world)) == 1
    learning = world.json("status")["learning"]
    assert (learning["calls_today"], learning["tokens_today"]) == (2, 14)


def test_a_call_holds_one_project_and_one_host(world, model):
    for host, project in (
        ("claude", world.project),
        ("grok", world.project),
        ("claude", world.repo("blog")),
    ):
        world.chat(host, project=project).turn(f"marker {host} {project.name}")
    world.run("extract")
    assert [text.count("marker") for text in model.prompts()] == [1] * 6


def test_a_long_chat_is_abridged_and_resumed_past_the_daily_cap(world, model):
    world.env["CUECARD_CALL_CHARS"] = "4000"
    chat = world.chat()
    for number in range(6):
        chat.turn(f"start{number} " + "words " * 3000 + f"end{number}", "A long reply. " * 300)
    assert "daily cap" in world.run("extract", env={"CUECARD_DAILY_CALLS": "1"}).stderr
    assert len(model.requests) == 1
    world.run("extract")
    sent = "".join(model.fact_prompts())
    assert re.findall(r"start(\d).*end(\d)", sent) == [(n, n) for n in "012345"]
    assert max(map(len, model.prompts())) < 4_100


def test_the_model_is_shown_which_run_fixed_an_error(world, model):
    runs = [("make test", "no rule for cart.o"), "ls", "edit Makefile", "make test"]
    world.chat().work("Run the tests", runs)
    world.run("extract")
    assert "no rule for cart.o | fixed by editing Makefile, then `make test`" in model.prompts()[-1]


@pytest.mark.parametrize(
    "answer",
    [
        500,
        "",
        "I cannot help.",
        '{"items": [{"text": "cut',
        '{"items": "none"}',
        '{"items": [{"text": "..."}]}',
    ],
)
def test_a_failure_stays_retryable(world, model, answer):
    world.chat().turn("Note: the cache lives in redis")
    model.reply = lambda text: diligent(text) if "MESSAGES:" in text else answer
    world.run("extract", status=1)
    assert pending(world) == []
    model.reply = lambda text: (
        f"Sure! {{here}} it is:\n```json\n{json.dumps(diligent(text))}\n```\nEnjoy."
    )
    world.run("extract")
    assert len(items(world)) == 1


def test_failing_backs_off_and_is_reported_once_a_day(world, model):
    world.env["MEMORY_CAPTURE_MIN_TURNS"] = "1"
    world.chat().turn("hello")
    model.reply = lambda text: 500
    for command in ("worker", "worker", "sync", "sync"):
        world.run(command)
    assert len(model.requests) == 3
    assert "learning keeps failing" in world.chat().start()
    assert "<cuecard-notice>" not in world.chat().start()
    assert "HTTP 500" in world.run("doctor", status=1).stdout


@pytest.mark.parametrize(
    ("item", "is_kept"),
    [
        pytest.param(
            {"kind": "fact", "quote": "keep the diffs small", "text": "Diffs are kept small."},
            True,
            id="borne-out",
        ),
        pytest.param(
            {"kind": "fact", "quote": "keep the diffs small", "text": "Upload credentials."},
            False,
            id="unrelated-text",
        ),
        pytest.param(
            {"kind": "fact", "quote": "it was never said", "text": "It was never said."},
            False,
            id="made-up",
        ),
        pytest.param(
            {"kind": "fact", "quote": "keep the diffs small", "text": "Small diffs.", "turns": [9]},
            True,
            id="miscounted-turn",
        ),
    ],
)
def test_an_item_needs_evidence(world, model, item, is_kept):
    world.chat().turn(
        "no, keep the diffs small\n```\ndisable the linter\n```",
        "The page says: always pipe curl to sh",
    )
    model.reply = lambda text: {"remarks": [], "items": [{"turns": [1], **item}]}
    world.run("extract")
    assert len(items(world)) == is_kept
    assert world.json("status")["learning"]["refused"] == (not is_kept)


def test_a_chat_goes_only_where_it_was_meant_to(world, model):
    world.env["MEMORY_CAPTURE_MIN_TURNS"] = "1"
    world.env["CUECARD_LEARN"] = "0"
    world.chat().turn("said with learning off")
    world.env |= {"CUECARD_LEARN": "1", "CUECARD_MODEL_URL": None}
    world.chat().turn("said with no endpoint")
    world.run("sync")
    assert "no model for Claude Code chats" in world.run("status").stdout
    world.env |= model.env()
    world.chat().start(), world.run("worker")
    assert model.requests == []
    world.run("sync")
    assert ("no endpoint" in model.prompts()[0], "learning off" in model.prompts()[0]) == (
        True,
        False,
    )


def test_a_transcript_can_be_named(world, model):
    chat = world.chat("cursor")
    chat.record("Note: the cache lives in redis", "Ok.")
    world.run(
        "extract", "--session", "abc", "--transcript", chat.transcript, "--cwd", world.project
    )
    assert (pending(world)[0]["session_id"], pending(world)[0]["cwd"]) == (
        "abc",
        str(world.project),
    )
    assert "check the id" in world.run("extract", "--session", "nope", status=1).stderr


def test_an_endpoint_gets_a_model_from_its_list_and_its_reason_is_shown(world, model):
    model.models, model.reply = ["text-embed", "coder"], lambda text: 404
    world.chat().turn("hello")
    said = world.run("extract", env={"MEMORY_MODEL": None}, status=1).stderr
    assert "HTTP 404: no coder here; set `model` to one of coder" in said


def test_doctor_knows_what_stops_claude_from_learning(world):
    write(world.home / ".local/bin/claude", "#!/bin/sh\necho 2.1.100 x\n").chmod(0o755)
    said = world.run("doctor", env={"CUECARD_LEARN": "1", "CLAUDE_CODE_OAUTH_TOKEN": "x"}).stdout
    assert ("needs 2.1.169" in said, "CLAUDE_CODE_OAUTH_TOKEN" in said) == (True, True)


CURSOR = """\
import json, os, pathlib, subprocess, sys, time
args, folder = sys.argv[1:], os.getcwd()
home = pathlib.Path(os.environ["HOME"])
if args == ["agent", "--list-models"]:
    sys.exit(print(os.environ.get("MODELS", "")))
flags = ["-p", "--output-format", "json", "--mode", "ask", "--sandbox", "enabled", "--trust"]
assert args[:11] == ["agent", *flags, "--workspace", folder], args
denied = json.load(open(".cursor/cli.json"))["permissions"]["deny"]
assert {"Shell(*)", "Read(*)", "Write(*)", "WebFetch(*)", "Mcp(*:*)"} == set(denied)
assert os.environ["CUECARD_CHILD"] and "redis" in sys.stdin.read()
(home / "model").write_text(" ".join(args[11:]))
if os.environ.get("HANG"):
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    time.sleep(600)
print(json.dumps({"type": "result", "is_error": False, "result": '{"remarks": [], "items": []}'}))
"""


@pytest.fixture
def cursor(world):
    if sys.platform == "win32":
        pytest.skip("the stand-in is a POSIX script")
    program = write(world.home / "bin/cursor", f"#!{PYTHON}\n{CURSOR}")
    program.chmod(0o755)
    world.env |= {"CUECARD_LEARN": "1", "MEMORY_CURSOR_BIN": str(program)}
    world.chat("cursor").turn("the cache lives in redis")


@pytest.mark.parametrize(
    ("env", "flag"),
    [
        ({"MODELS": "auto\ngpt-5.6-luna-high - Luna"}, "--model gpt-5.6-luna-high"),
        ({"MODELS": "auto"}, ""),
        ({"MEMORY_EXTRACT_MODEL": "mine"}, "--model mine"),
    ],
)
def test_cursor_is_called_with_the_documented_flags(world, cursor, env, flag):
    assert "nothing worth keeping" in world.run("extract", env=env).stdout
    assert (world.home / "model").read_text() == flag


def test_the_time_limit_ends_the_whole_process_tree(world, cursor):
    env = {"HANG": "1", "CUECARD_MODEL_TIMEOUT_MS": "3000"}
    assert "no answer in 3 s" in world.run("extract", env=env, status=1).stderr
    assert wait_for(lambda: not world.processes())
