"""What release 40d9652 stored and exported opens whole."""

import hashlib
import json

import pytest
from support.world import ROOT, read_json, write

RELEASED = ROOT / "tests/data/released-40d9652"
PRINTED = read_json(RELEASED / "printed.json")
# It made these rules of a list of bans, without the line that the list hung on.
BARE_ITEMS = ("edit the seed data", "commit the .env file")
QUEUED = "Why is the invoice export so slow?"


def lay_out_store(world, route="ROUTE"):
    for name, text in read_json(RELEASED / "store.json").items():
        moved = text.replace("/home/dev", world.home.as_posix())
        write(world.home / name, moved.replace("ROUTE", route))


@pytest.fixture(params=["store", "export"])
def upgraded(request, world):
    if request.param == "store":
        lay_out_store(world)
    else:
        world.run("import", RELEASED / "export.jsonl")
    world.run("sync")
    yield world
    assert world.errors() == []


def test_every_note_keeps_its_fields_and_the_forgotten_one_stays_gone(upgraded):
    found = {note["id"]: note for note in upgraded.json("list")}
    assert found.keys() == {note["id"] for note in PRINTED["list"]}
    for note in PRINTED["list"]:
        if note["text"] not in BARE_ITEMS:
            assert {name: found[note["id"]][name] for name in note} == note


def test_its_rules_open_a_chat(upgraded):
    opening = upgraded.chat().start()
    for note in PRINTED["list"]:
        if note["always"] and note["text"] not in BARE_ITEMS:
            assert note["text"] in opening


def test_items_that_lost_their_line_wait_for_review(upgraded):
    waiting = [one["text"] for one in upgraded.json("review") if one["standing"] == "unconfirmed"]
    assert sorted(waiting) == sorted(BARE_ITEMS)
    assert "seed data" not in upgraded.chat().start().partition("Recent work")[0]


@pytest.mark.parametrize("call", ["npm install", "edit migrations/0001.sql"])
def test_its_guards_refuse(upgraded, call):
    chat = upgraded.chat()
    chat.start()
    reply = upgraded.hook(chat.payload("PreToolUse", **chat.call(call)))
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_its_pitfall_is_known(upgraded):
    (pitfall,) = upgraded.json("pitfalls")
    assert pitfall.items() >= PRINTED["pitfalls"][0].items()


def test_its_turns_are_kept(upgraded):
    lines = map(json.loads, (RELEASED / "export.jsonl").read_text("utf-8").splitlines())
    exported = {line["id"]: line["user"] for line in lines if line["kind"] == "turn"}
    stored = {turn["id"]: turn["user"] for turn in upgraded.turns()}
    assert exported
    assert stored.items() >= exported.items()


def test_its_export_keeps_the_pending_extraction(world):
    world.run("import", RELEASED / "export.jsonl")
    assert world.json("status")["learning"]["pending_extractions"] == 1


def test_its_queued_turn_and_pending_extraction_are_finished(world, model):
    lay_out_store(world, "endpoint:" + hashlib.sha256(f"{model.url}/v1".encode()).hexdigest()[:8])
    world.run("sync")
    world.run("consolidate")
    assert QUEUED in [turn["user"] for turn in world.turns()]
    assert "the session cache lives in redis" in world.texts("list")
    assert world.errors() == []
