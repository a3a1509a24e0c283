"""Hooks go on, nothing is overwritten, what can heal does, and `doctor` names the rest."""

import json
import os
import re
import shutil
import sys
import time

import pytest
from support.world import PYZ, write

RULE, ASK = (
    "We always use pnpm in this repo.",
    "Remind me: why do the checkout tests time out in parallel?",
)
PROBLEM = "The checkout tests time out in parallel."
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


@pytest.fixture(autouse=True)
def memory(world):
    chat = world.chat()
    chat.turn(RULE)
    chat.turn(PROBLEM, "Use freshCart.")
    world.run("sync")


def whole_chat(world):
    chat = world.chat()
    given = chat.start() + chat.turn(ASK) + chat.tool()
    chat.send("SessionEnd")
    return given


def failures(world):
    return str(
        [check for check in world.json("doctor", status=1)["checks"] if check["status"] == "FAIL"]
    )


def run_under(world, prelude):
    """Change the interpreter before the zipapp starts, as the machine would have."""
    code = (
        f"{prelude}\nimport runpy,sys;del "
        "sys.argv[0];runpy.run_path(sys.argv[0],run_name='__main__')"
    )
    usual, world.command = world.command, [*world.command[:3], "-c", code, str(PYZ)]
    return usual


@pytest.mark.parametrize("damage", ["delete", "garbage", "truncate", "middle"])
def test_a_damaged_index_is_rebuilt(world, damage):
    for path in world.store.glob("index/*.db"):
        data = path.read_bytes()
        forms = {
            "garbage": b"junk" * 999,
            "truncate": data[:5000],
            "middle": data[:4096] + b"\xff" * (len(data) - 4096),
        }
        path.unlink() if damage == "delete" else write(path, forms[damage])
    assert RULE in whole_chat(world.with_worker())
    world.settle()
    assert "freshCart" in whole_chat(world)
    world.settle()


def test_a_prompt_renews_a_note_index_that_a_kill_left_behind_its_triggers(world):
    (index,) = world.store.glob("index/notes*.db")
    before = shutil.copy2(index, world.home)
    world.run("remember", "Prettier formats everything."), world.run("sync")
    shutil.copy2(before, index)
    assert "Prettier" in world.chat().prompt("does prettier format the docs too?")


@pytest.mark.parametrize(
    "junk", [b"", b"\0\xff{", b"[]", b'{"sessions": 3, "hits": 3, "tag": [], "counts": {"a": "b"}}']
)
def test_damaged_state_counts_as_none(world, junk):
    chat = world.chat()
    chat.turn("one"), world.run("sync")
    for path in [*world.store.glob("state/**/*.json"), world.store / "cuecard.json"]:
        write(path, junk)
    chat.turn("two"), world.run("sync"), world.run("status")
    assert [turn["user"] for turn in world.turns()].count("one") == 1
    assert len(world.turns()) == 4
    assert RULE in whole_chat(world)


def test_a_torn_chat_line_costs_no_later_turn(world):
    chat = world.chat(session="torn")
    chat.turn("one"), world.run("sync")
    (path,) = world.store.glob("chats/*/claude-torn.jsonl")
    write(path, path.read_bytes() + b'{"id":"t0000')
    chat.turn("two walruses"), world.run("sync")
    assert len(world.json("search", "walruses")) == 1


@posix
def test_a_full_disk_overwrites_nothing_and_the_transcript_makes_up_for_it(world):
    before = (world.store / "MEMORY.md").read_bytes()
    usual = run_under(world, FULL_DISK)
    chat = world.chat()
    assert RULE in chat.start()
    chat.turn("while full")
    assert "MEMORY.md" not in world.run("remember", "more", status=1).stdout
    assert "cannot write" in failures(world)
    assert (world.store / "MEMORY.md").read_bytes() == before
    world.command = usual
    chat.turn("after"), world.run("sync")
    assert len(world.turns()) == 4


@posix
def test_a_read_only_home_can_still_be_read(world):
    # Root ignores permissions, so the refusal comes from an audit hook.
    refuse = (
        "import os,sys\ndef audit(event,args):\n"
        "  writes=event=='os.mkdir' or event=='open' and args[2]&(os.O_WRONLY|os.O_RDWR)\n"
        "  if writes and str(args[0]).startswith(os.environ['HOME']):raise OSError(30,'Read-only "
        "file system')\n"
        "sys.addaudithook(audit)"
    )
    run_under(world, refuse)
    given = whole_chat(world)
    assert (RULE in given, "freshCart" in given) == (True, True)
    assert "Read-only" in failures(world)


@posix
@pytest.mark.parametrize("home", ["", "/dev/null/nobody"])
def test_a_missing_home_stops_no_hook(world, home):
    world.env |= {"HOME": home, "XDG_CACHE_HOME": None}
    assert whole_chat(world) == ""
    assert "store" in failures(world)


def test_without_git_all_but_history_works(world):
    world.env["PATH"] = str(world.home)
    shutil.rmtree(world.store / "state")
    world.run("remember", "--always", "Use tabs")
    given = whole_chat(world)
    assert (RULE in given, "Use tabs" in given) == (True, True)
    assert "install git" in world.run("doctor").stdout


def test_without_fts5_rules_and_capture_go_on(world):
    shutil.rmtree(world.store / "index")
    lacking = (
        "import _sqlite3 as s\nclass C(s.Connection):\n  def execute(c,q,*a):\n"
        "    if 'fts5' in q:raise s.OperationalError('no such module: fts5')\n"
        "    return super().execute(q,*a)\n"
        "real=s.connect;s.connect=lambda*a,**k:real(*a,factory=C,**k)"
    )
    usual = run_under(world, lacking)
    assert RULE in whole_chat(world)
    world.run("sync")
    assert len(world.turns()) == 3
    assert "FTS5" in failures(world)
    world.command = usual
    assert {hit["kind"] for hit in world.json("search", "pnpm")} == {"note", "turn"}


def test_a_clock_that_was_set_back_holds_nothing_up(world, service, model):
    world.log_in(service)
    world.env["MEMORY_CAPTURE_MIN_TURNS"] = "1"
    usual = run_under(
        world,
        "import time;t=time.time;time.time=lambda:t()+1e8;time.time_ns=lambda:int(time.time()*1e9)",
    )
    service.fault = lambda body: (500, {})
    chat = world.chat()
    chat.turn("one"), world.run("sync"), chat.turn("two")
    world.command, service.fault = usual, lambda body: None
    chat.turn("three"), world.run("worker")
    assert service.said()[::2] == ["one", "two", "three"]
    assert "three" in model.prompts()[-1]


def test_a_store_from_a_newer_release_is_left_untouched(world):
    write(world.store / "cuecard.json", {"v": 99})

    def data():
        return {
            p: p.read_bytes() for p in world.store.rglob("*") if p.is_file() and p.suffix != ".log"
        }

    before = data()
    assert whole_chat(world) == ""
    assert "update Cuecard" in world.run("remember", "x", status=1).stderr
    assert "newer Cuecard" in failures(world)
    assert data() == before


def test_working_files_are_bounded(world):
    for number in range(1100):
        write(world.store / f"state/chats/{number}.json", {})
    old = write(world.store / "state/remote/result-1.json", {})
    os.utime(old, (time.time() - 2e5,) * 2)
    world.run("sync")
    assert (len(list(world.store.glob("state/chats/*"))), old.exists()) == (1000, False)


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_oversized_input_is_refused_under_a_memory_and_time_cap(world):
    run_under(
        world,
        "import resource as "
        "r;r.setrlimit(r.RLIMIT_DATA,(250<<20,)*2);r.setrlimit(r.RLIMIT_CPU,(10,10))",
    )
    chat, huge = world.chat(), b"x" * (260 << 20)
    payload = json.dumps(chat.payload("UserPromptSubmit", prompt="HUGE"))
    world.run("hook", text=payload.encode().replace(b"HUGE", huge))
    assert "over 16 MB" in world.log("hook")
    assert "over 8 MB" in world.run("mcp", text=huge).stdout
    chat.record("HUGE")
    write(chat.transcript, chat.transcript.read_bytes().replace(b"HUGE", huge))
    chat.turn("after")
    world.run("sync")
    chat.transcript.unlink()
    assert len(world.turns()) == 3


FULL_DISK = "import resource;resource.setrlimit(resource.RLIMIT_FSIZE,(0,0))"
CLOCK_AHEAD = "import time;t=time.time;time.time=lambda:t()+60*86400"


def later_prompts(world):
    return {turn["user"] for turn in world.turns()} - {RULE, PROBLEM}


@posix
@pytest.mark.parametrize("host", ["claude", "cursor", "codex"])
def test_a_chat_held_on_a_full_disk_is_taken_in_at_the_next_start(world, host):
    chat = world.chat(host)
    if host == "cursor":  # Only the transcript's folder names the project.
        slug = re.sub("[^A-Za-z0-9]+", "-", str(world.project)).strip("-")
        folder = world.home / ".cursor/projects" / slug / "agent-transcripts"
        chat.transcript = folder / chat.transcript.name
    if host == "codex":
        meta = {"type": "session_meta", "payload": {"id": chat.session, "cwd": str(world.project)}}
        write(chat.transcript, json.dumps(meta) + "\n")
    usual = run_under(world, FULL_DISK)
    chat.start()
    chat.turn("one walrus")
    write(world.store / "state/paused", "")
    chat.turn("off the record")
    (world.store / "state/paused").unlink()
    chat.turn("two walruses")
    world.command = usual
    world.chat().start()
    world.run("worker")
    assert later_prompts(world) == {"one walrus", "two walruses"}
    assert world.json("search", "walrus")


@posix
def test_a_job_waits_for_room_however_often_it_is_tried(world):
    world.chat().turn("kept")
    (job,) = world.store.glob("spool/*.json")
    chat = world.store / "chats"
    refuse = (
        "import sys\ndef audit(event,args):\n"
        f"  if event=='open' and args[2]&3 and str(args[0]).startswith({str(chat)!r}):\n"
        "    raise OSError(28,'No space left on device')\n"
        "sys.addaudithook(audit)"
    )
    usual = run_under(world, refuse)
    for _ in range(5):
        world.run("worker")
    assert job.exists()
    world.command = usual
    world.run("worker")
    assert later_prompts(world) == {"kept"}


def test_a_project_forgotten_under_a_wrong_clock_takes_new_chats_only(world):
    old = world.chat()
    old.record("never stored", "Done.", at="2020-01-02T03:04:05.000Z")
    usual = run_under(world, CLOCK_AHEAD)
    world.run("forget", "--project", "--yes")
    world.command = usual
    old.turn("said afterwards")
    world.run("sync")
    world.run("import")
    assert [turn["user"] for turn in world.turns()] == ["said afterwards"]


def test_a_chat_from_a_wrong_clock_is_not_the_latest(world):
    early = world.chat()
    usual = run_under(world, CLOCK_AHEAD)
    early.turn("Rename the wombat module")
    world.run("worker")
    world.command = usual
    world.chat().turn("Fix the heron checkout bug")
    world.run("sync")
    assert "Asked: Fix the heron" in world.chat().start()
    early.turn("Now rename the badger module")
    world.run("sync")
    assert "Then: Now rename the badger module |" in world.chat().start()


def test_a_rule_forgotten_under_a_wrong_clock_can_be_said_again(world):
    usual = run_under(world, CLOCK_AHEAD)
    world.run("forget", world.json("list")[0]["id"])
    world.command = usual
    world.chat().turn(RULE)
    world.run("sync")
    assert world.texts("list") == [RULE]


def test_an_index_that_is_still_being_built_is_not_taken_for_a_damaged_one(world):
    world.run("remember", "Walruses are deployed with make tusk")
    world.chat().turn("Mend settle_invoice_batch")
    world.run("sync")
    for path in world.store.glob("index/*.db"):
        path.write_bytes(b"")  # As it is until its first commit.
    told = world.chat().prompt("Deploy the walruses, and settle_invoice_batch")
    assert "make tusk" in told
    assert world.errors() == []
