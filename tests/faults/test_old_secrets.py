"""What was stored when redaction knew less is never given out, and is redacted once."""

import shutil

import pytest
from support.world import write

HARMLESS = "mongosh shop -x Qv83" + "hLm2Wz9k"
LEAKED = HARMLESS.replace("-x", "-p")
SECRET = HARMLESS.split()[-1]


@pytest.fixture
def note(world):
    """Leave a store as a release would that did not know this form. Return its note's id."""
    world.chat().turn(f"Reach the heron database with {HARMLESS}", f"Ran {HARMLESS}")
    world.run("remember", "--always", f"Open the heron shell with {HARMLESS}")
    world.run("sync")
    for folder in ("journal/migrated", "index"):
        shutil.rmtree(world.store / folder)
    for path in world.store.rglob("*"):
        if path.is_file() and ".git" not in path.parts:
            path.write_bytes(path.read_bytes().replace(HARMLESS.encode(), LEAKED.encode()))
    return world.json("list")[0]["id"]


def holders(world):
    paths = [path for path in world.store.rglob("*") if path.is_file()]
    return [path.name for path in paths if SECRET.lower().encode() in path.read_bytes().lower()]


def test_nothing_gives_it_out_before_the_pass(world, note):
    given = [
        world.run("search", "heron").stdout,
        world.run("last").stdout,
        world.run("why", note).stdout,
        str(world.call("read_chat", id=world.turns()[0]["id"])),
        str(world.chat().start()),
    ]
    assert "MEMORY.md" in holders(world)
    given.append(world.run("show", world.turns()[0]["id"]).stdout)
    given.append(world.run("export").stdout)
    for text in given:
        assert "heron" in text
        assert SECRET not in text


def test_sync_removes_it_and_keeps_ids(world, note):
    turn = world.turns()[0]["id"]
    world.run("sync")
    assert holders(world) == []
    assert {hit["id"] for hit in world.json("search", "heron")} == {note, turn}


def test_what_was_typed_by_hand_stays(world, note):
    path = world.store / "MEMORY.md"
    write(path, path.read_text().replace("Open the", "Start the") + f"\n- Mine: {LEAKED}\n")
    typed = path.read_text()
    world.run("sync")
    assert path.read_text() == typed
    assert SECRET not in world.run("list").stdout


def test_a_guard_does_not_quote_it_from_an_old_table(world):
    world.run("remember", "--always", f"Open the heron shell with {HARMLESS}", "--guard", "npm *")
    chat = world.chat()
    chat.start()
    for path in (world.store / "index").rglob("*guards*"):
        path.write_bytes(path.read_bytes().replace(HARMLESS.encode(), LEAKED.encode()))
    refusal = str(world.hook(chat.payload("PreToolUse", **chat.call("npm i"))))
    assert "mongosh shop -p [REDACTED_SECRET]" in refusal


def test_the_history_can_be_deleted_as_the_changelog_says(world, note):
    world.run("sync")
    shutil.rmtree(world.store / ".git")
    world.run("remember", "The egret queue is drained at night")
    assert len(world.json("list")) == 2
    assert len(world.turns()) == 1
    assert (world.store / ".git").is_dir()


@pytest.mark.parametrize("is_new", [True, False])
def test_a_store_keeps_none_from_an_old_export(world, tmp_path, is_new):
    world.chat().turn(f"Reach the heron database with {HARMLESS}", f"Ran {HARMLESS}")
    world.run("remember", "--always", f"Open the heron shell with {HARMLESS}")
    world.run("sync")
    exported = world.run("export").stdout.replace(HARMLESS, LEAKED)
    assert LEAKED in exported
    world.store = world.home / "new"
    world.env["CUECARD_HOME"] = str(world.store)
    if not is_new:
        world.run("sync")
    world.run("import", write(tmp_path / "old.jsonl", exported))
    world.run("sync")
    assert len(world.turns()) == 1
    assert holders(world) == []


def test_a_folder_that_another_tool_filled_is_no_new_store(world):
    write(world.store / "raw_memories.md", f"Reach the heron database with {LEAKED}\n")
    world.run("sync")
    assert holders(world) == []
