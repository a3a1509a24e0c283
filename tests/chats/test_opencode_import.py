"""OpenCode's chats from before Cuecard was installed."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.world import write

from cuecard import hosts

TABLES = """
    CREATE TABLE session(id, parent_id, directory);
    CREATE TABLE message(id, session_id, time_created, data);
    CREATE TABLE part(id, message_id, session_id, time_created, time_updated, data);
"""
SKILL = "From now on, deploy only on Fridays."


def record(world, name, prompt):
    path = write(world.home / ".local/share/opencode" / name, "")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(TABLES)
        db.execute("INSERT INTO session VALUES ('s', NULL, ?)", [str(world.project)])
        for role, text, at in (("user", prompt, 1.7e12), ("assistant", "Done.", 1.7e12 + 1)):
            about = {"role": role, "model": {"providerID": "local", "modelID": "m"}}
            part = json.dumps({"type": "text", "text": text})
            db.execute("INSERT INTO message VALUES (?, 's', ?, ?)", [role, at, json.dumps(about)])
            db.execute("INSERT INTO part VALUES (?, ?, 's', ?, ?, ?)", [role, role, at, at, part])


def test_another_channels_chat_is_imported_with_its_provider(world):
    record(world, "opencode-stable.db", "hello")
    world.run("import")
    assert [turn["model"] for turn in world.turns()] == ["local/m"]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("Act as the auditor of the taxes on main. Be brief.", "/audit the taxes"),
        (f"{SKILL}\n\nBase directory for this skill: /x\n\nnow", "/ship now"),
        ("Act as the auditor of my code", "Act as the auditor of my code"),
    ],
)
def test_a_template_is_stored_as_the_command_that_was_typed(world, stored, typed):
    template = (
        "---\nagent: build\n---\nAct as the auditor of $ARGUMENTS on !`git branch`. Be brief."
    )
    write(world.project / ".opencode/commands/audit.md", template)
    write(world.project / ".claude/skills/ship/SKILL.md", f"---\nname: ship\n---\n\n{SKILL}\n")
    record(world, "opencode.db", stored)
    world.run("import")
    assert [turn["user"] for turn in world.turns()] == [typed]


def test_reading_on_starts_at_the_prompt_that_an_answer_followed(world):
    record(world, "opencode.db", "hello")
    path = world.home / ".local/share/opencode/opencode.db"
    answer = {"status": "completed", "output": 'User has answered your questions: "Which?"="red"'}
    later = [
        ("user", {"type": "text", "text": "Paint it"}),
        ("user", {"type": "text", "text": "Continue", "synthetic": True}),
        ("assistant", {"type": "tool", "tool": "question", "callID": "1", "state": answer}),
    ]
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        for at, (role, part) in enumerate(later, 1_800_000_000_000):
            about = json.dumps({"role": role, "model": {"providerID": "local", "modelID": "m"}})
            db.execute("INSERT INTO message VALUES (?1, 's', ?1, ?2)", [at, about])
            db.execute("INSERT INTO part VALUES (?1, ?1, 's', ?1, ?1, ?2)", [at, json.dumps(part)])
    reader = hosts.load("opencode").transcripts
    whole = list(reader.turns(f"{path}#s"))
    assert [turn.user for turn in whole] == ["hello", "Paint it", "red"]
    for place, turn in enumerate(whole):
        assert list(reader.turns(f"{path}#s", turn.offset)) == whole[place:]
