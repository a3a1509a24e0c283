"""Each finished turn is stored exactly once."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.world import write

from cuecard.chats import chat_files


def stored(world):
    world.run("sync")
    assert world.errors() == []
    return [(turn.user, turn.replies) for chat in chat_files.every() for turn in chat.turns()]


@pytest.mark.parametrize("host", ["cursor", "claude", "grok"])
@pytest.mark.parametrize("saved", [True, False])
@pytest.mark.parametrize("sync_between", [True, False])
def test_repeated_prompts_are_separate_turns(world, host, saved, sync_between):
    chat = world.chat(host, saved=saved)
    for reply in ("One.", "Two.", "Two."):
        chat.turn("go on", reply)
        if sync_between:
            world.run("sync")
    chat.send("SessionEnd")
    assert stored(world) == [("go on", ["One."]), ("go on", ["Two."]), ("go on", ["Two."])]


@pytest.mark.parametrize("host", ["cursor", "claude", "grok"])
def test_a_transcript_that_lags_adds_nothing_twice(world, host):
    chat = world.chat(host)
    chat.prompt("fix it")
    chat.stop("Fixed.")
    assert stored(world) == [("fix it", ["Fixed."])]
    chat.record("fix it", "Fixed.", command="make test")
    chat.turn("thanks", "Welcome.")
    assert stored(world) == [("fix it", ["Fixed."]), ("thanks", ["Welcome."])]
    assert chat_files.every()[0].turns()[0].trace == ["ran: make test"]


def test_a_rewritten_transcript_is_followed(world):
    chat = world.chat("cursor")
    chat.turn("first", "A.")
    checkpoint = chat.transcript.read_bytes()
    chat.turn("second, which is later rolled back", "B.")
    world.run("sync")
    write(chat.transcript, checkpoint)
    chat.turn("third", "C.")
    assert [reply for _, (reply,) in stored(world)] == ["A.", "B.", "C."]


def test_a_chat_with_no_stop_or_end_is_swept_at_the_next_start(world):
    chat = world.with_worker().chat("cursor")
    chat.start()
    world.settle()
    chat.record("headless task", "Did it.")
    world.chat().start()
    world.settle()
    assert [turn["user"] for turn in world.turns()] == ["headless task"]


def test_a_transcript_is_found_by_its_id_when_the_payload_has_no_path(world):
    chat = world.chat("cursor")
    chat.record("only on disk", "Yes.")
    chat.stop(transcript_path=None)
    assert stored(world) == [("only on disk", ["Yes."])]


def test_the_transcripts_text_beats_a_mangled_payload(world):
    chat = world.chat("cursor")
    chat.prompt("the cafÃ© menu is wrong")
    chat.record("the café menu is wrong", "Mended.")
    chat.stop("Mended.")
    assert stored(world) == [("the café menu is wrong", ["Mended."])]


def test_injected_memory_is_left_out_and_date_and_branch_are_kept(world):
    world.chat().turn(
        "<cuecard-recall>\nold\n</cuecard-recall>hi<system-reminder>x</system-reminder>"
    )
    assert stored(world) == [("hi", ["Done."])]
    assert world.turns()[0]["branch"] == "main"
    assert world.turns()[0]["at"].endswith("Z")


def test_an_oversized_line_does_not_block_the_turns_after_it(world):
    chat = world.chat()
    chat.record("x" * (17 << 20))
    chat.turn("after", "Fine.")
    assert stored(world) == [("after", ["Fine."])]
    assert "over 16 MB" in world.log("capture")


def test_a_chat_id_cannot_leave_the_store(world):
    world.chat(session="../../../../x", saved=False).turn("hello")
    assert stored(world) == [("hello", ["Done."])]
    assert {path.name for path in world.home.iterdir()} == {".cursor", ".hostlab", "shop"}


def test_turns_during_a_pause_are_never_recorded(world):
    chat = world.chat()
    chat.turn("before")
    world.run("pause")
    chat.turn("confidential matter")
    world.run("resume")
    chat.turn("after")
    world.run("import")
    assert sorted(user for user, _ in stored(world)) == ["after", "before"]
    assert b"confidential" not in world.everything_stored()


def test_a_pause_spares_earlier_turns_that_no_stop_event_reported(world):
    chat = world.chat()
    for text in ("before", "not ended before the pause"):
        chat.prompt(text), chat.record(text, "Done.")
    world.run("pause")
    chat.record("confidential matter", "Done."), chat.record("confidential too", "Done.")
    world.run("resume")
    chat.turn("after")
    assert [user for user, _ in stored(world)] == ["before", "after"]
    assert b"confidential" not in world.everything_stored()


def test_an_excluded_folder_is_neither_recorded_nor_imported(world):
    world.configure(exclude=["~/shop"])
    world.chat().turn("confidential matter")
    world.run("import")
    assert stored(world) == []
    assert b"confidential" not in world.everything_stored()


def test_retention_erases_old_turns_and_keeps_notes(world):
    chat = world.chat()
    chat.record("an ancient question", "Old.", at="2020-01-01T00:00:00Z")
    chat.turn("We always use tabs in this repo.")
    assert len(stored(world)) == 2
    world.configure(retentionDays=30)
    assert len(stored(world)) == 1
    world.run("import")
    assert b"ancient" not in world.everything_stored()
    assert len(world.json("list")) == 1


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("cursor", "transcript.jsonl"),
        ("cursor", "transcript.txt"),
        ("claude", "transcript.jsonl"),
        ("grok", "transcript.jsonl"),
        ("codex", "transcript.jsonl"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_hosts_sample_gives_its_turns_and_no_boilerplate(world, host, name, encoding):
    text = world.sample(host, name).replace("\n", "\n" if encoding == "utf-8" else "\r\n")
    world.run("import", write(world.home / name, text.encode(encoding)))
    turns = stored(world)
    assert len(turns) == 2
    assert all(replies for _, replies in turns)
    assert not any(mark in json.dumps(turns) for mark in ("<", "[REDACTED]", "Thinking"))


def test_what_a_new_store_imports_is_not_redacted_and_indexed_again(world):
    chat = world.chat()
    chat.record("Mend the cart", "Mended.")
    chat.record("And the till")
    world.run("import")
    [path] = world.store.glob("chats/*/*.jsonl")
    [index] = world.store.glob(f"index/{path.parent.name}.*.db")
    with closing(sqlite3.connect(index, isolation_level=None)) as db:
        db.execute("CREATE TABLE witness(one)")
    world.run("sync")
    assert b"witness" in index.read_bytes()


def test_turns_that_an_older_copy_of_the_chat_lacks_are_read_again(world):
    chat = world.chat()
    chat.turn("Mend the cart", "It is mended.")
    chat.turn("Mend the till", "That too.")
    world.run("sync")
    (path,) = world.store.glob("chats/*/*.jsonl")
    backup = path.read_bytes()
    for number in range(3):
        chat.turn(f"Paint wall {number}", "It is painted.")
    world.run("sync")
    path.write_bytes(backup)
    chat.turn("Lock the door", "It is locked.")
    world.run("sync")
    assert len(world.turns()) == 6
