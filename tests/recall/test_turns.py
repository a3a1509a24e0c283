"""Which past turns a prompt gets."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.past_work import half_done, switch
from support.world import write

ERROR = "TypeError: cannot read properties of undefined reading tenantSlug"


def finished(world, prompt, reply, **options):
    chat = world.chat(**options)
    chat.turn(prompt, reply), world.run("sync")
    return chat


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
    question = "remind me, what made the importer slow?"
    assert chat.turn(question) == ""
    chat.start(source="compact")
    assert "index on sku" in chat.prompt(question)


@pytest.mark.parametrize(
    "name", ["parse_sku_rows", "parseSkuRows", "lib/sku.py", "SHOP-412", "#412"]
)
def test_a_rare_name_alone_brings_the_outcome(world, name):
    outcome = f"It was {name}, which skipped the last line."
    finished(world, "Why is one product missing?", outcome)
    chat = world.chat()
    chat.turn("Make the footer logo smaller")
    assert f"Agent: {outcome}\n" in chat.prompt(f"Tomorrow I demo the wishlist, so look at {name}")


def test_words_in_common_bring_a_turn_only_when_asked_for(world):
    finished(world, "Why is the importer slow?", "The importer lacked an index on sku.")
    chat = world.chat()
    chat.start()
    assert chat.prompt("the importer is slow") == ""
    assert "index on sku" in chat.prompt("why did we find the importer slow?")


def test_in_mid_chat_did_you_asks_about_this_chat(world):
    finished(world, "Water the lobby ferns", "I watered every fern in the lobby.")
    question = "did you water the lobby ferns?"
    assert "every fern" in world.chat().prompt(question)
    chat = world.chat()
    chat.turn("Make the footer logo smaller")
    assert chat.prompt(question) == ""


def test_a_turn_with_only_a_plan_is_found_but_not_given(world):
    finished(world, "Why is the importer slow?", "I'll profile the importer before anything.")
    assert world.chat().prompt("remind me, why was the importer slow?").count("past turn") == 0
    assert "I'll profile" in world.run("search", "importer").stdout


def test_a_version_is_no_rare_name(world):
    finished(world, "Release v7.1.5 today", "The release v7.1.5 is on the registry now.")
    assert "past turn" not in world.chat().prompt("The footer of v7.1.5 is too tall")


def test_a_name_that_several_chats_used_brings_none(world):
    finished(world, "Add a linter", "I added it to package.json, with a script.")
    finished(world, "Bump the version", "The version in package.json is two.")
    assert "past turn" not in world.chat().prompt("Sort the keys of package.json")


def test_a_rare_name_alone_brings_a_note_and_no_turn_that_repeats_it(world):
    fact = "The job sweep_carts must never run twice at once."
    finished(world, "What should I know of the jobs?", fact)
    world.run("remember", fact)
    prompt = "Write a page for new staff on holidays, desks, lunch, parking, badges and sweep_carts"
    given = world.chat().prompt(prompt)
    assert "[note" in given
    assert "past turn" not in given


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
    given = world.chat().prompt("remind me how far the uuid change of the orders table is")
    assert ("on branch uuids" in given, "no longer exists: db/orders.sql" in given) == (True, True)


def test_other_projects_are_searched_only_by_a_tool_that_asks(world):
    folders = {name: world.repo(name) for name in ("blog", "client", "secret")}
    for name, folder in folders.items():
        world.run("remember", f"The {name} walrus is fed at noon", cwd=folder)
    world.configure(exclude=[str(folders["secret"])])
    write(folders["client"] / ".cursor/.supermemory/config.json", {"localOnly": ["*"]})
    found = world.call("search_other_projects", query="walrus")
    assert [name in found for name in folders] == [True, False, False]
    name = "mcp__cuecard__search_other_projects"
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


def test_one_word_in_common_does_not_answer_a_question_about_the_past(world):
    world.chat().turn("Please use double quotes, and fix the checkout bug", "Done.")
    world.chat().turn("Move staging to another port", "Staging is now on port 7000.")
    world.run("sync")
    assert world.run("recall", "Remind me, what font did we use for invoices?").stdout == ""
    assert "port 7000" in world.run("recall", "Remind me, what port did we use for staging?").stdout
