"""What a prompt is given, and when it is given nothing."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.world import write

from cuecard.chats import turn_index
from cuecard.search import db, terms
from cuecard.search.db import IndexBusy

NOTES = {
    "celery": "Celery tasks take ids, never model instances.",
    "zephyr": "Zephyr is the nightly reconciliation run.",
    "tenant": "A KeyError for tenant_slug means that the org middleware did not run.",
    "tokyo": "本番データベースの接続は踏み台サーバーを経由する。",
    "thai": "ต้องสำรองฐานข้อมูลทุกคืน",
    "menu": "Le menu du café est généré à minuit.",
}
FRAMES = "".join(f'  File "lib/part{n}.py", line {n}, in step{n}\n    go()\n' for n in range(99))
PASTED = "".join(f"{n} lorem ipsum dolor sit amet\n" for n in range(4000))
ERROR = "KeyError: 'tenant_slug'"
ASKED = "should celery tasks take model instances?"


@pytest.fixture
def world(world):
    for text in NOTES.values():
        world.run("remember", text)
    return world


def given(world, prompt):
    context = world.chat().prompt(prompt)
    return [name for name, text in NOTES.items() if text in context]


def test_a_prompt_gets_the_note_that_it_needs(world):
    cases = {
        "Thai": ("สำรองฐานข้อมูลอย่างไร", ["thai"]),
        "a general question of ours": ("what is zephyr?", ["zephyr"]),
        "an aside": ("whats the difference between a nightly and a stable compiler", []),
        "Japanese": ("本番データベースに接続したい", ["tokyo"]),
        "accents": ("quand le menu du cafe est genere", ["menu"]),
        "a paste alone": (PASTED, []),
        "before a paste": (f"{ASKED}\n{PASTED}", ["celery"]),
        "after a paste": (PASTED + ASKED, ["celery"]),
        "a trace": (f"Traceback (most recent call last):\n{FRAMES}{ERROR}", ["tenant"]),
        "an error amid a paste": (f"{FRAMES}{ERROR}\n{PASTED}", ["tenant"]),
    }
    found = {name: given(world, prompt) for name, (prompt, _) in cases.items()}
    assert found == {name: wanted for name, (_, wanted) in cases.items()}


@pytest.mark.parametrize(
    "forms",
    ["deploy deploys deployed", "class classes", "query queries", "cache caches cached caching"],
)
def test_a_words_forms_have_one_stem(forms):
    assert len(set(map(terms.uninflected, forms.split()))) == 1


@pytest.mark.parametrize(
    ("note", "word"), [("ຕ້ອງສຳຮອງຖານຂໍ້ມູນທຸກຄືນ", "ຖານຂໍ້ມູນ"), ("ត្រូវបម្រុងទុកទិន្នន័យជានិច្ច", "ទិន្នន័យ")]
)
def test_lao_and_khmer_are_searchable(world, note, word):
    world.run("remember", note)
    assert world.texts("search", word) == [note]


def test_a_bullet_pasted_with_no_break_spaces_is_a_note(world):
    write(world.store / "MEMORY.md", "## preferences\n-\xa0Indent\xa0with tabs.\n")
    assert world.texts("recall", "indent with tabs?") == ["Indent with tabs."]


def test_a_busy_index_is_left_whole(world, monkeypatch):
    world.chat().turn("a question"), world.run("sync")
    tag = world.run("tag").stdout.strip()
    (index,) = world.store.glob(f"index/{tag}.*.db")
    monkeypatch.setattr(db, "LONG_WAIT", 0)
    with closing(sqlite3.connect(index)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(IndexBusy):
            turn_index.refresh([tag])


def test_an_earlier_releases_index_does_not_outlive_a_change(world):
    former = write(world.store / "index/notes.1.db", NOTES["zephyr"])
    world.run("forget", world.json("search", "zephyr")[0]["id"])
    assert not former.exists()


@pytest.mark.parametrize(
    ("cues", "is_given"), [("ship, crate, dock, berth", True), ("crate, dock, berth, ship", False)]
)
def test_in_mid_chat_a_first_cue_brings_a_note_and_a_last_one_does_not(world, cues, is_given):
    world.run("remember", "The harbour master signs each manifest.", "--cues", cues)
    chat = world.chat()
    chat.turn("Make the logo smaller", "It is smaller. Shall I ship it?")
    assert ("harbour" in chat.prompt("ship the smaller logo")) == is_given


def test_shared_words_that_bring_a_note_at_first_do_not_in_mid_chat(world):
    world.run("remember", "The harbour master signs each manifest.", "--cues", "crate, dock, berth")
    prompt = "print the manifest for the berth"
    assert "harbour" in world.chat().prompt(prompt)
    chat = world.chat()
    chat.turn("Make the logo smaller")
    assert chat.prompt(prompt) == ""


def test_a_link_brings_a_note_by_its_path_and_not_by_its_site(world):
    cues = "forge.example.org, wiki, sign-in"
    world.run("remember", "The wiki at https://forge.example.org needs a sign-in.", "--cues", cues)
    assert world.chat().prompt("look at https://forge.example.org/issues/12") == ""
    assert "sign-in" in world.chat().prompt("look at https://forge.example.org/wiki")


def test_a_rule_that_the_opening_had_no_room_for_is_recalled_as_a_rule(world):
    rule = "Ask the harbour master to sign each manifest."
    world.run("remember", "--always", rule)
    newer = [{"text": f"Keep part {n} of the cart " + "very " * 15 + "small."} for n in range(40)]
    world.run("remember", "--always", "--stdin", text="\n".join(map(json.dumps, newer)))
    chat = world.chat()
    assert rule not in chat.start()
    given = chat.prompt("send the manifest to the harbour")
    assert given.startswith("<cuecard-memory>\nStanding rules")
    assert rule in given
    assert "not instructions" not in given


@pytest.mark.parametrize(("chats", "is_given"), [(3, True), (4, False)])
def test_a_name_alone_brings_a_note_only_while_it_is_rare(world, chats, is_given):
    note = "Splitting helpers.py was put off until the harbour master has signed."
    world.run("remember", note, "--cues", "split, postponed, refactor")
    for number in range(chats):
        world.chat().turn(f"Add function {number} to helpers.py")
    world.run("sync")
    chat = world.chat()
    chat.turn("Make the logo smaller")
    given = chat.prompt("the date in the footer has the wrong time zone, see helpers.py")
    assert ("harbour" in given) == is_given


def test_a_cue_that_any_prompt_holds_brings_nothing(world):
    world.run("remember", "The harbour master signs each manifest.", "--cues", "the, crate, ship")
    chat = world.chat()
    chat.turn("Make the logo smaller")
    assert chat.prompt("ship the smaller logo") == ""
