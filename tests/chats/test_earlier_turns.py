"""Forks and hosts' prompts, across exports, imports and what earlier releases stored."""

import json
import os
import shutil

import pytest
from support.world import write

from cuecard.base.digest import sha

AT = "2026-03-01T10:00:00.123Z"
FOLLOW_UP = "Briefly inform the user about the task result, zebra."
CHAT = "1a2b3c4d-0000-4000-8000-000000000000"


def prompts(world):
    return sorted(turn["user"] for turn in world.turns())


def replies(world):
    lines = map(json.loads, world.run("export").stdout.splitlines())
    return [line["replies"] for line in lines if line["kind"] == "turn"]


def take(world, path):
    os.utime(path, (1.79e9, 1.79e9))
    world.run("import", path)


def parent_and_fork(world):
    parent = world.chat()
    parent.record("draft the merger", "Drafted.", at=AT)
    fork = world.chat()
    write(fork.transcript, parent.transcript.read_text().replace(parent.session, fork.session))
    fork.record("zoom out", "Done.", at="2026-03-02T10:00:00.123Z")
    return parent, fork


def store_as_before(world, session, user, *, repeat=0, at=AT):
    turn_id = "t" + sha(f"{session}\n{sha(''.join(user.split()), 10)}\n{repeat}", 11)
    line = {"id": turn_id, "at": at, "user": user, "replies": ["It passed."]}
    (path,) = world.store.glob("chats/*/*.jsonl")
    write(path, path.read_text() + json.dumps(line, separators=(",", ":")) + "\n")
    return turn_id


def test_an_export_keeps_erased_turns_out_of_a_fork(world):
    parent, fork = parent_and_fork(world)
    take(world, parent.transcript)
    world.run("forget", "--chat", parent.session)
    parent.transcript.unlink()
    export = write(world.home / "all.jsonl", world.run("export").stdout)
    shutil.rmtree(world.store)
    world.run("import", export)
    take(world, fork.transcript)
    assert prompts(world) == ["zoom out"]


def test_erasing_a_parent_reaches_a_fork_that_was_imported_first(world):
    parent, fork = parent_and_fork(world)
    take(world, fork.transcript)
    take(world, parent.transcript)
    world.run("forget", "--chat", parent.session)
    take(world, fork.transcript)
    assert prompts(world) == ["zoom out"]


def test_erasing_a_fork_leaves_what_was_seen_typed_in_its_parent(world):
    parent, fork = parent_and_fork(world)
    parent.send("UserPromptSubmit", prompt="draft the merger")
    parent.stop("Drafted.")
    world.run("sync")
    take(world, fork.transcript)
    world.run("forget", "--chat", fork.session)
    assert prompts(world) == ["draft the merger"]


@pytest.mark.parametrize("whole", [True, False])
def test_a_fork_read_first_revives_nothing_that_was_erased_without_marks(world, whole):
    parent, fork = parent_and_fork(world)
    take(world, parent.transcript)
    world.run("forget", *(["--chat", parent.session] if whole else [world.turns()[0]["id"]]))
    shutil.rmtree(world.store / "journal/turns")
    take(world, fork.transcript)
    assert prompts(world) == ["zoom out"]


def with_a_stored_follow_up(world):
    chat = world.chat("cursor")
    chat.turn("tidy up", "Started.")
    world.run("sync")
    chat.record(FOLLOW_UP, "It passed.")
    return chat, store_as_before(world, chat.session, FOLLOW_UP, at="2026-12-31T23:00:00.000Z")


def test_an_erased_answer_to_a_follow_up_joins_no_other_turn(world):
    chat, turn_id = with_a_stored_follow_up(world)
    world.run("forget", turn_id)
    chat.turn("carry on")
    world.run("sync")
    assert replies(world) == [["Started."], ["Done."]]


def test_a_stored_follow_up_is_not_given_as_the_users(world):
    with_a_stored_follow_up(world)
    world.run("sync")
    assert world.json("search", "zebra") == []
    handoff = world.run("last").stdout
    assert "tidy up" in handoff
    assert "zebra" not in handoff


def test_another_hooks_follow_up_leaves_only_its_answer(world):
    chat = world.chat("cursor")
    chat.turn("tidy up", "Started.")
    chat.turn("Now run the linter", "It passed.", loop_count=1)
    chat.turn("thanks")
    world.run("sync")
    take(world, chat.transcript)
    assert prompts(world) == ["thanks", "tidy up"]
    assert replies(world)[0] == ["Started.", "It passed."]


def take_gemini(world, *said):
    rows = [{"sessionId": CHAT, "projectHash": "0" * 64}]
    for at, shown, sent in said:
        rows.append({"type": "user", "timestamp": at, "content": sent, "displayContent": shown})
        rows.append({"type": "gemini", "content": "It passed."})
    text = "".join(json.dumps(row) + "\n" for row in rows)
    take(world, write(world.home / ".gemini/tmp/shop/chats/session-1-1a2b3c4d.jsonl", text))


FIRST = ("2026-03-01T09:00:00.123Z", "tidy up", "tidy up")


def test_a_stored_steering_hint_is_not_stored_again(world):
    hint = "User steering update:\n<user_input>use tabs</user_input>"
    take_gemini(world, FIRST)
    store_as_before(world, CHAT, hint)
    take_gemini(world, FIRST, (AT, "", hint))
    assert len(world.turns()) == 2


@pytest.mark.parametrize("erased", [False, True])
def test_a_prompt_typed_again_does_not_take_a_continuations_id(world, erased):
    take_gemini(world, FIRST)
    continuation = store_as_before(world, CHAT, "tidy up", repeat=1)
    again = ("2026-03-01T11:00:00.123Z", "tidy up", "tidy up")
    if erased:
        world.run("forget", continuation)
        again = ("2099-03-01T11:00:00.123Z", "tidy up", "tidy up")
    take_gemini(world, FIRST, (AT, "tidy up", "Please continue."), again)
    assert len(world.turns()) == (2 if erased else 3)
