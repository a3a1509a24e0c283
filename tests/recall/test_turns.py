"""Which past turns a prompt gets."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.world import write

MIGRATION = "Migrate the orders table to uuid keys"
ENDING = (
    "Let me check the rest. The orders column is converted. Backfilling invoices still remains."
)
ERROR = "TypeError: cannot read properties of undefined reading tenantSlug"


def half_done(world, **options):
    chat = world.chat(**options)
    runs = ["edit db/orders.sql", ("make migrate", "Exit code 2\nlock timeout")]
    chat.work(MIGRATION, runs, ENDING)
    world.run("sync")
    return chat


def finished(world, prompt, reply, **options):
    chat = world.chat(**options)
    chat.turn(prompt, reply), world.run("sync")
    return chat


def switch(world, branch):
    world.git(world.project, "symbolic-ref", "HEAD", f"refs/heads/{branch}")


@pytest.mark.parametrize("prompt", ["Now make the footer smaller", "Add a pre-commit hook", "yes"])
def test_new_work_gets_nothing(world, prompt):
    half_done(world)
    assert "<cuecard-recall>" not in world.chat().prompt(prompt)


def test_in_mid_chat_continue_means_this_chat(world):
    half_done(world)
    chat = world.chat()
    chat.turn("Make the footer logo smaller")
    assert chat.prompt("continue") == ""


def test_after_a_compaction_a_chats_own_turns_are_recalled(world):
    chat = finished(world, "Why is the importer slow?", "The importer lacked an index on sku.")
    question = "what made the importer slow?"
    assert chat.turn(question) == ""
    chat.start(source="compact")
    assert "index on sku" in chat.prompt(question)


def test_a_returning_error_brings_the_turn_that_fixed_it(world):
    chat = world.chat()
    chat.turn(ERROR, "I added a null check for tenantSlug, which was undefined.")
    chat.turn("nope same thing", "I cleared the cache, where tenantSlug may be undefined.")
    chat.turn("still broken", "Let me look. The cause was the middleware order: auth is first now.")
    chat.turn("thanks, now the footer", "The footer is smaller.")
    world.run("sync")
    later = world.chat()
    later.turn("Add a wishlist page")
    given = later.prompt(f"I see this: {ERROR}")
    assert ("middleware order" in given, "null check" in given, "Let me" in given) == (1, 0, 0)


def test_an_excerpt_leaves_out_nods_and_plans(world):
    idle = "Good thinking there. I’m opening the router. Now patch the tenantSlug lookup."
    outcome = "Auth now runs before tenantSlug is read."
    world.chat().turn(ERROR, f"{idle} {outcome}"), world.run("sync")
    later = world.chat()
    later.turn("Add a wishlist page")
    assert f"Agent: {outcome}\n" in later.prompt(f"I see this: {ERROR}")


@pytest.mark.parametrize("prompt", ["commit and push this", "fix points 8 and 9"])
def test_a_routine_request_brings_no_old_one(world, prompt):
    finished(world, prompt, f"Done: I did {prompt}, as you asked me to.")
    chat = world.chat()
    chat.turn("Make the footer logo smaller")
    assert chat.prompt(prompt) == ""


def test_an_excerpt_names_another_branch_and_files_that_are_gone(world):
    switch(world, "uuids"), half_done(world), switch(world, "main")
    given = world.chat().prompt("how far is the uuid change of the orders table?")
    assert ("on branch uuids" in given, "no longer exists: db/orders.sql" in given) == (True, True)


def test_other_projects_are_searched_only_by_a_tool_that_asks(world):
    folders = {name: world.repo(name) for name in ("blog", "client", "secret")}
    for name, folder in folders.items():
        world.run("remember", f"The {name} walrus is fed at noon", cwd=folder)
    world.configure(exclude=[str(folders["secret"])])
    write(folders["client"] / ".cursor/.supermemory/config.json", {"localOnly": ["*"]})
    found = world.call("search_other_projects", query="walrus")
    assert [name in found for name in folders] == [True, False, False]
    name = "mcp__supermemory__search_other_projects"
    assert world.hook(world.chat().payload("PreToolUse", tool_name=name)) == {}
    listed = json.loads(world.run("mcp", text='{"id": 1, "method": "tools/list"}\n').stdout)
    assert not listed["result"]["tools"][-1]["annotations"]["readOnlyHint"]


def test_the_index_stays_in_few_parts_as_turns_come_one_by_one(world):
    chat = world.chat()
    for number in range(11):
        chat.turn(f"Mend page {number} of the catalogue"), world.run("sync")
    (index,) = [path for path in world.store.glob("index/*.db") if "notes" not in path.name]
    with closing(sqlite3.connect(index)) as connection:
        (parts,) = connection.execute("SELECT count(DISTINCT segid) FROM words_idx").fetchone()
    assert 0 < parts <= 4
