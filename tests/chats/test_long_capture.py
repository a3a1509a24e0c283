"""Capture reads only the end of a long chat, and still stores each turn exactly once."""

import pytest
from support.world import write

from cuecard.chats import chat_files
from cuecard.worker import intake

PROMPTS = ["go on", *(f"Rework part {number}" for number in range(130))]


def prompts(world):
    world.run("sync")
    assert world.errors() == []
    return [turn["user"] for turn in world.turns()]


@pytest.fixture
def chat(world):
    long = world.chat()
    for prompt in PROMPTS[:-2]:
        long.record(prompt, "Done.")
    for prompt in PROMPTS[-2:]:
        long.turn(prompt)
        world.run("sync")
    return long


@pytest.mark.parametrize("is_written", [True, False])
def test_one_more_turn_reads_none_of_the_early_ones(world, chat, monkeypatch, is_written):
    read = []
    id_in = chat_files.id_in
    monkeypatch.setattr(chat_files, "id_in", lambda raw: read.append(raw) or id_in(raw))
    chat.prompt("And the footer")
    if is_written:
        chat.record("And the footer", "Done.")
    chat.stop("Done.")
    intake.drain()
    assert [raw for raw in read if b'part 5"' in raw] == []
    assert prompts(world) == [*PROMPTS, "And the footer"]


def test_an_early_prompt_that_comes_again_gets_the_id_that_an_import_gives(world, chat):
    for reply in ("One.", "Two."):
        chat.turn("go on", reply)
        world.run("sync")
    assert prompts(world) == [*PROMPTS, "go on", "go on"]
    ids = [turn["id"] for turn in world.turns()]
    chat.send("SessionEnd")
    world.run("sync")
    for path in [*world.store.glob("chats/*/*.jsonl"), *world.store.glob("state/bookmarks/*")]:
        path.unlink()
    chat.record("Still running")
    world.run("import")
    assert [turn["id"] for turn in world.turns()] == ids


def test_an_early_prompt_that_only_the_hooks_saw_again_is_a_new_turn(world, chat):
    chat.transcript.unlink()
    chat.prompt("go on")
    chat.stop("Gone on.")
    assert prompts(world) == [*PROMPTS, "go on"]


def test_a_rewritten_transcript_adds_nothing_twice(world, chat):
    write(chat.transcript, b"\n" + chat.transcript.read_bytes())
    chat.turn("go on")
    assert prompts(world) == [*PROMPTS, "go on"]


def test_a_chat_file_that_was_shortened_by_hand_is_read_afresh(world, chat):
    [path] = world.store.glob("chats/*/*.jsonl")
    header, *lines = path.read_bytes().splitlines(keepends=True)
    write(path, b"".join([header, *lines[60:]]))
    chat.turn("And the footer")
    assert prompts(world) == [*PROMPTS[60:], "And the footer"]
