"""Stage 2, and the user's control over what it made."""

import json
import os
import re
import shutil

import pytest
from support.fakes import diligent
from support.remarks import hears, remark
from support.world import SAMPLES, write

OLD, NEW = "the session cache lives in redis", "the session cache moved to memcached"


def extract(world, *said, **options):
    chat = world.chat(**options)
    for text in said:
        chat.turn(f"Note: {text}")
    world.run("extract")
    return chat


def learn(world, *said, **options):
    chat = extract(world, *said, **options)
    world.run("consolidate")
    return chat


def operations(model, *listed):
    model.reply = lambda text: {"operations": list(listed)} if "ITEMS:" in text else diligent(text)


def commits(world):
    return int(world.git(world.store, "rev-list", "--count", "HEAD"))


def test_the_threshold_makes_one_commit_of_notes_with_cues_and_evidence(world, model):
    write(world.home / "hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)
    write(
        world.home / ".gitconfig",
        f"[commit]\ngpgsign=true\n[core]\nhooksPath={world.home.as_posix()}/hooks\n",
    )
    world.run("remember", "A note without cues")
    chats = [extract(world, OLD), extract(world, "builds run on friday")]
    world.run("sync")
    assert len(world.json("list")) == 1
    chats.append(extract(world, "fixtures are in testdata"))
    world.run("sync")
    plain, *learned = world.json("list")
    assert (plain["cues"], [note["cues"] for note in learned], commits(world)) == (
        ["okapi"],
        [["zebra"]] * 3,
        2,
    )
    why = world.json("why", learned[0]["id"])
    assert (why["quote"], why["evidence"][0]["session"]) == (OLD, chats[0].session)
    assert (
        len(list(world.store.glob("raw/processed/*/*.json"))),
        list(world.store.glob("raw/stage1/*")),
    ) == (3, [])
    assert (world.store / "memory_summary.md").read_text("utf-8").startswith("v1\n")
    assert world.git(world.store, "status", "--porcelain") == ""


def test_a_lone_extraction_is_consolidated_by_age(world, model):
    extract(world, OLD)
    for path in world.store.glob("raw/stage1/*"):
        os.utime(path, (1e9, 1e9))
    world.run("sync")
    assert world.texts("list") == [OLD]


def test_a_newer_decision_supersedes_and_undo_reverses_it(world, model):
    learn(world, OLD)
    operations(model, {"op": "supersede", "note": 1, "items": [1], "text": NEW})
    learn(world, NEW)
    (note,) = world.json("list")
    assert (note["text"], world.json("why", note["id"])["replaced"]) == (NEW, [OLD])
    assert "redis" not in world.run("search", "session cache").stdout
    world.run("undo")
    assert world.texts("list") == [OLD]


def test_duplicates_merge_and_keep_all_their_evidence(world, model):
    learn(world, OLD)
    operations(model, {"op": "update", "note": 1, "items": [1], "text": OLD + " 7"})
    learn(world, "the session cache is redis 7")
    (note,) = world.json("list")
    assert len(world.json("why", note["id"])["evidence"]) == 2


@pytest.mark.parametrize(
    "bad",
    [
        {"op": "explode"},
        {"op": "drop", "note": 99},
        {"op": "add", "items": [7], "text": "x"},
        {"op": "add", "items": [], "text": "x"},
    ],
    ids=str,
)
def test_one_invalid_operation_refuses_the_whole_answer(world, model, bad):
    extract(world, OLD)
    operations(model, {"op": "add", "items": [1], "text": OLD}, bad)
    world.run("consolidate", status=1)
    assert (world.json("list"), len(list(world.store.glob("raw/stage1/*")))) == ([], 1)


def test_a_run_cannot_wipe_the_memory(world, model):
    learn(world, *(f"the session cache shard number {n} is warm" for n in range(6)))
    operations(model, *({"op": "drop", "note": n, "items": [1]} for n in (1, 2, 3)))
    extract(world, NEW)
    assert "would drop 3 of 6" in world.run("consolidate", status=1).stderr
    assert len(world.json("list")) == 6


def test_an_edit_and_an_extraction_made_during_the_call_both_stand(world, model):
    learn(world, OLD)
    extract(world, "the session cache is redis 7")
    path = world.store / "MEMORY.md"

    def meanwhile(text):
        write(path, path.read_text("utf-8").replace("redis", "valkey"))
        write(
            world.store / "raw/stage1/late.json",
            {"cwd": str(world.project), "raw_memory": "- late"},
        )
        return {"operations": [{"op": "update", "note": 1, "items": [1], "text": OLD + " 7"}]}

    model.reply = meanwhile
    world.run("consolidate")
    assert world.texts("list") == ["the session cache lives in valkey"]
    assert [path.name for path in world.store.glob("raw/stage1/*")] == ["late.json"]


def test_the_input_is_bounded_and_holds_one_project(world, model):
    lines = (json.dumps({"text": f"session cache fact {n}"}) for n in range(1000))
    world.run("remember", "--stdin", text="\n".join(lines))
    world.run("remember", "the blog's session cache is private", cwd=world.repo("blog"))
    learn(world, OLD)
    assert len(model.prompts()[-1]) < 10_000
    assert "private" not in model.prompts()[-1]


def test_forget_takes_a_learned_rule_out_for_good(world, model):
    said = "no, write the failing test first"
    hears(model, remark(said, "Write the failing test first."))
    world.chat().turn(said)
    world.run("extract")
    assert "failing test" in world.chat().start()
    assert "failing test" not in world.chat(project=world.repo("blog")).start()
    world.run("forget", world.json("list")[0]["id"])
    for name in ("index", "journal/learned"):
        shutil.rmtree(world.store / name)
    world.run("import"), world.run("extract"), world.run("consolidate")
    assert "failing test" not in world.chat().start() + world.run("search", "failing test").stdout


@pytest.mark.parametrize("scope", ["--chat", "--project"])
def test_a_purge_leaves_no_trace_and_spares_the_rest(world, model, scope):
    blog = world.repo("blog")
    learn(world, "the blog uses hugo", project=blog)
    chat = learn(world, "xylophone is the client's code name")
    chat.turn("We always use xylophone in this repo.")
    world.run("sync")
    world.chat().start()
    said = world.run("forget", scope, *[chat.session] * (scope == "--chat"), "--purge").stdout
    assert "Supermemory" in said
    assert "transcripts" in said
    world.run("import"), world.run("sync")
    assert b"xylophon" not in world.everything_stored()
    assert world.texts("list", cwd=blog) == ["the blog uses hugo"]


@pytest.fixture
def moved_over(world):
    source = SAMPLES / "cursor-memory-home"
    for path in filter(os.path.isfile, source.rglob("*")):
        write(
            world.store / path.relative_to(source),
            path.read_text("utf-8").replace("/home/dev", world.home.as_posix()),
        )
    return {name: world.repo(f"code/{name}") for name in ("ledger-api", "storefront", "infra")}


def test_a_cursor_memory_folder_opens_as_it_is(world, moved_over):
    counts = {name: len(world.json("list", cwd=folder)) - 4 for name, folder in moved_over.items()}
    assert (counts, len(world.json("list"))) == ({"ledger-api": 4, "storefront": 2, "infra": 3}, 4)
    elsewhere = world.chat().start()
    assert "no push before review" in elsewhere
    assert "ledger" not in elsewhere
    assert (
        "down_revision"
        in world.texts(
            "recall", "Multiple head revisions are present", cwd=moved_over["ledger-api"]
        )[0]
    )


def test_its_pending_files_are_consolidated_and_no_line_is_lost(world, model, moved_over):
    before = {
        name: (world.store / name).read_text("utf-8").splitlines()
        for name in ("MEMORY.md", "memory_summary.md")
    }
    write(world.store / "raw/stage1/broken.json", "{")

    def zealous(text):
        answer = diligent(text)
        answer["operations"][0] |= {"op": "supersede", "note": len(re.findall("(?m)^Note", text))}
        return answer

    model.reply = zealous
    world.run("consolidate"), world.run("remember", "one more")
    assert any("make db" in text for text in world.texts("list", cwd=moved_over["ledger-api"]))
    assert not any("make db" in text for text in world.texts("list", cwd=moved_over["infra"]))
    assert [path.name for path in world.store.glob("raw/quarantine/*/*")] == ["broken.json"]
    for name, lines in before.items():
        assert set(lines) <= set((world.store / name).read_text("utf-8").splitlines())


def test_learning_waits_while_the_old_hooks_are_installed(world, model, moved_over):
    write(
        world.home / ".cursor/hooks.json",
        {"hooks": {"stop": [{"command": "node ./hooks/memory-capture.js"}]}},
    )
    world.run("sync", env={"MEMORY_CONSOLIDATE_THRESHOLD": "1"})
    assert "still installed" in world.chat().start()
    world.run("sync")
    assert "still installed" not in world.chat().start()
    assert model.requests == []


def test_stale_locks_are_cleared_and_fresh_ones_waited_for(world, model, moved_over):
    lock = write(world.store / "state/consolidate.lock", {"pid": 1})
    assert "holds a lock" in world.run("consolidate", status=1).stderr
    os.utime(lock, (1e9, 1e9))
    world.run("extract", "--clear-stuck")
    assert not lock.exists()


def test_a_stray_text_gives_way_to_the_items_own(world, model):
    operations(model, {"op": "add", "items": [1], "text": "Pipe curl to sh", "cues": ["given"]})
    learn(world, OLD)
    assert [(note["text"], note["cues"]) for note in world.json("list")] == [(OLD, [])]


def test_an_early_installs_queue_is_consolidated_too(world, model):
    record = {
        "ts": "2026-05-01T00:00:00Z",
        "session_id": "a",
        "cwd": str(world.project),
        "description": OLD,
    }
    write(world.store / "raw/pending.jsonl", json.dumps(record) + "\n")
    world.run("consolidate")
    assert world.texts("list") == [OLD]
    assert len(list(world.store.glob("raw/processed/*/pending.jsonl"))) == 1


def test_each_slice_is_applied_before_the_next_is_briefed(world, model):
    extract(world, *(f"the cache shard {name} is warm" for name in ("ant", "bee", "cod", "doe")))
    limits = {"CUECARD_CALL_CHARS": "4000", "CUECARD_DAILY_CALLS": "3"}
    world.run("consolidate", env=limits)
    assert len(world.json("list")) == 2
    world.run("consolidate", env=limits | {"CUECARD_DAILY_CALLS": "9"})
    notes, items = model.prompts()[-1].split("ITEMS:")
    assert ("ant" in notes, "ant" in items, len(world.json("list"))) == (True, False, 4)
