"""Which past turns a prompt gets, and carrying on an earlier chat's work."""

import json
import os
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


@pytest.mark.parametrize(
    "prompt",
    ["continue where we left off", "continue", "open the pull request", "ship those fixes"],
)
def test_a_first_prompt_that_carries_on_gets_the_state_in_any_host(world, prompt):
    half_done(world)
    given = world.chat("codex").prompt(prompt)
    for part in (MIGRATION, "still remains", "claude on main", "db/orders.sql", "lock timeout"):
        assert part in given
    assert "Let me check" not in given


@pytest.mark.parametrize("prompt", ["Now make the footer smaller", "Add a pre-commit hook", "yes"])
def test_new_work_gets_nothing(world, prompt):
    half_done(world)
    assert "<cuecard-recall>" not in world.chat().prompt(prompt)


def test_in_mid_chat_continue_means_this_chat(world):
    half_done(world)
    chat = world.chat()
    chat.turn("Make the footer logo smaller")
    assert chat.prompt("continue") == ""


def test_the_topic_and_the_branch_choose_the_chat(world):
    switch(world, "uuids"), half_done(world), switch(world, "main")
    finished(world, "Speed up the checkout page", "The checkout images now load lazily.")
    finished(world, "Reword the footer", "The footer names the company now.")
    assert "lazily" in world.chat().prompt("pick up the checkout thing from yesterday")
    switch(world, "uuids")
    chat = world.chat()
    recent = [line for line in chat.start().splitlines() if line.startswith("- [t")]
    assert [MIGRATION in line for line in recent] == [True, False, False]
    assert MIGRATION in chat.prompt("carry on")


def test_recent_goes_by_the_projects_own_last_activity(world):
    for prompt, at in (("Plant the tulips", "2020-01-01"), ("Prune the roses", "2020-06-01")):
        chat = world.chat()
        chat.record(prompt, "That is all done now.", at=f"{at}T10:00:00Z")
        os.utime(chat.transcript, (1e9, 1e9))
    world.run("import")
    opening = world.chat().start()
    assert ("roses" in opening, "tulips" in opening) == (True, False)


def test_chats_side_by_side_are_not_each_others_past(world):
    finished(world, "Reword the footer", "The footer names the company now.")
    later = world.chat()
    later.start()
    half_done(world)
    given = later.prompt("continue")
    assert ("footer" in given, MIGRATION in given) == (True, False)


def test_last_and_the_agents_tools_show_the_states(world):
    first = finished(world, "Reword the footer", "The footer names the company now.", host="grok")
    second = half_done(world)
    listed = world.json("last")
    assert [(s["session"], s["host"], s["branch"]) for s in listed] == [
        (second.session, "claude", "main"), (first.session, "grok", "main"),
    ]  # fmt: skip
    assert listed[0]["text"] in world.call("recent_chats")
    assert listed[0]["text"] in world.call("recall", query="continue where we left off")
    world.run("forget", "--chat", second.session)
    assert MIGRATION not in world.chat().start() + json.dumps(world.json("last"))


def test_a_learned_summary_improves_the_state(world, model):
    summary = "Moved the orders table to uuid keys, but not invoices."
    model.reply = lambda text: {
        "remarks": [],
        "items": [],
        "chats": [{"chat": 1, "summary": summary}],
    }
    half_done(world), world.run("extract")
    assert summary in world.chat().start()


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
