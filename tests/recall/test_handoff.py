"""What a chat's opening says of recent work."""

import json
import os

import pytest
from support.past_work import ENDING, MIGRATION, half_done, switch

HOST = "The staging host is quokka"
LIMIT = "Never touch rows from 2026."
WORDED = "Migrate orders to uuid keys, but leave the old rows."
SUMMARY = "The orders table has uuid keys, and invoices are left."


def past(world, *prompts, reply="Done.", **options):
    chat = world.chat(**options)
    for prompt in prompts:
        chat.turn(prompt, reply)
    world.run("sync")
    return chat


def recent(world, **options):
    opening = world.chat(**options).start()
    return [line for line in opening.splitlines() if line.startswith("- [t")]


def read(world, model, **answer):
    """Have the model read what is new, and return what it was shown."""
    shown = []

    def reply(text):
        shown.append(text)
        return {"remarks": [], "items": [], "chats": [{"chat": 1, **answer}]}

    model.reply = reply
    world.run("extract")
    return "\n".join(shown)


def test_a_chat_in_any_host_opens_with_the_state_and_no_tools_output(world):
    half_done(world)
    opening = world.chat("codex").start()
    for part in (MIGRATION, ENDING, "claude on main", "this hour", "db/orders.sql", "make migrate"):
        assert part in opening
    assert "maybe unrelated" in opening
    assert "lock timeout" not in opening


def test_a_prompts_wording_brings_no_state(world):
    half_done(world)
    chat = world.chat()
    chat.start()
    assert chat.prompt("continue where we left off") == ""


def test_a_request_is_given_whole_or_not_at_all(world):
    past(world, f"Delete the stale rows. {LIMIT}", "Take a backup first.", "Go on with the orders")
    (state,) = recent(world)
    assert LIMIT in state
    assert "Take a backup first." in state
    past(world, f"Drop the old tables. {'They are big. ' * 60}{LIMIT}")
    lines = recent(world)
    assert "Drop the old tables" not in "".join(lines)
    assert "left out, maybe with limits" in lines[0]


def test_of_many_messages_the_request_and_the_latest_are_given(world):
    middle = [f"Now rename the column number {number} as well, please" for number in range(12)]
    past(world, "ok", MIGRATION, *middle, "commit")
    (state,) = recent(world)
    assert f"Asked: {MIGRATION} Then: {middle[-3]}" in state
    assert f"{middle[-1]} Then: commit [more left out" in state


@pytest.mark.parametrize(
    "command",
    [
        pytest.param('git add -A && git commit -qam "Key the orders by uuid"', id="quoted"),
        pytest.param(
            "git commit -m \"$(cat <<'EOF'\nKey the orders by uuid\n\nIt's safer.\nEOF\n)\"",
            id="here-document",
        ),
    ],
)
def test_a_commit_says_what_is_done_and_names_the_work(world, command):
    failed = ('git commit -m "Never got past the hook, and so is not done"', "Exit code 1")
    world.chat().work("Go ahead.", [command, failed], "Invoices remain.")
    world.run("sync")
    assert "| Last commit: Key the orders by uuid | Ended: Invoices remain." in recent(world)[0]
    past(world, "Reword the footer")
    assert recent(world)[1].endswith("] Committed: Key the orders by uuid")


def test_a_forgotten_turns_commit_is_not_told(world):
    chat = world.chat()
    chat.work("Save the work so far", ['git commit -m "Hide the quokka"'], "Saved.")
    for number in range(3):
        chat.turn(f"Tidy page {number}", "It is tidy.")
    world.run("sync")
    assert "quokka" in recent(world)[0]
    world.run("forget", world.json("search", "save the work")[0]["id"])
    assert b"quokka" not in world.everything_stored()


def test_the_last_commit_may_repeat_a_subject_and_was_surely_made(world):
    chat = world.chat()
    for subject in ("Fix lint", "Add the refund page", "Fix lint"):
        chat.work("Carry on", [f'git commit -m "{subject}"'])
    chat.work("Would it pass?", ['git commit --dry-run -m "Only a trial"'])
    chat.work("Try again", ['git commit -m "It may have failed" 2>&1 | tail -3'])
    world.run("sync")
    assert "| Last commit: Fix lint |" in recent(world)[0]


@pytest.mark.parametrize(
    ("prompt", "subject"),
    [
        pytest.param(f"Mend the deploy. {HOST}.", "Point staging at host quokka", id="reworded"),
        pytest.param("Commit that", HOST, id="only-in-the-commit"),
    ],
)
def test_a_forgotten_note_is_not_told_as_a_commit(world, prompt, subject):
    world.chat().work(prompt, [f'git commit -m "{subject}"'], "The script is mended and saved.")
    world.run("sync")
    assert "quokka" in recent(world)[0]
    world.run("remember", HOST)
    (note,) = world.json("list")
    world.run("forget", note["id"])
    assert "quokka" not in recent(world)[0]
    world.run("forget", note["id"], "--purge")
    assert b"quokka" not in world.everything_stored()


def test_a_long_request_is_titled_by_its_first_sentence(world):
    past(world, f"{MIGRATION}. {'They are big. ' * 60}")
    past(world, "Reword the footer")
    title = recent(world)[1]
    assert f"] Began: {MIGRATION}. " in title
    assert title.endswith("big. …")


def test_no_wording_takes_a_replys_start_out(world):
    start = "The migration failed on three rows. I'll need the password."
    rest = "\n\n".join(f"Table {number} was only checked, and not changed." for number in range(4))
    past(world, MIGRATION, reply=f"{start}\n\n{rest}")
    assert f"Ended: {start} Table 0" in recent(world)[0]


@pytest.mark.parametrize("sentence", ["Step {} of the work is done. ", "第{}段階が終わりました。"])
def test_long_chats_keep_to_the_budget_and_to_whole_sentences(world, sentence):
    reply = "".join(map(sentence.format, range(60))) + "\n\n## Not done\n- Invoices\n- Refunds"
    for number in range(3):
        past(world, f"{MIGRATION}, part {number}", reply=reply)
    lines = recent(world)
    assert len(lines) == 3
    assert len("\n".join(lines).encode()) <= 680
    assert f"Ended: {sentence.format(0).strip()} … " in lines[0]
    assert lines[0].endswith("Not done: Invoices. Refunds.")


def test_chats_on_a_branch_of_their_own_are_one_piece_which_leads_there(world):
    switch(world, "uuids")
    half_done(world)
    past(world, "weiter", reply="Only the index is left.")
    switch(world, "main")
    past(world, "Speed up the checkout page")
    past(world, "Reword the footer")
    assert "checkout" not in recent(world)[0]
    switch(world, "uuids")
    state = recent(world)[0]
    assert f"2 chats] Asked: {MIGRATION} Then: weiter" in state
    assert "Only the index is left." in state


def test_a_packages_own_work_leads_in_its_folder(world):
    for name in ("web", "api"):
        (world.project / name).mkdir()
        past(world, f"Tidy the {name} package", project=world.project / name)
    assert "web package" in recent(world, project=world.project / "web")[0]


def test_old_work_has_only_a_title_and_older_work_nothing(world):
    for prompt, at in (("Plant the tulips", "2020-01-01"), ("Prune the roses", "2020-06-01")):
        chat = world.chat()
        chat.record(prompt, "The hedge remains.", at=f"{at}T10:00:00Z")
        os.utime(chat.transcript, (1e9, 1e9))
    world.run("import")
    (title,) = recent(world)
    assert title.endswith("days ago] Prune the roses")


def test_chats_side_by_side_are_not_each_others_past(world):
    past(world, "Reword the footer")
    later = world.chat()
    later.start()
    half_done(world)
    opening = later.start(source="compact")
    assert "footer" in opening
    assert MIGRATION not in opening


def test_last_and_the_agents_tool_show_the_states(world):
    first = past(world, "Reword the footer", host="grok")
    second = half_done(world)
    listed = world.json("last")
    assert [state["session"] for state in listed] == [second.session, first.session]
    assert [state["host"] for state in listed] == ["claude", "grok"]
    assert listed[0]["text"] in world.call("recent_chats")
    world.run("forget", "--chat", second.session)
    assert MIGRATION not in world.chat().start()
    assert MIGRATION not in json.dumps(world.json("last"))


def test_a_models_state_stands_until_more_is_said(world, model):
    chat = half_done(world)
    read(world, model, request=WORDED, summary=SUMMARY, finished=False)
    assert f"Asked: {WORDED} | Stands: {SUMMARY}" in recent(world)[0]
    chat.turn(LIMIT, "The invoices are half done.")
    world.run("sync")
    assert f"Asked: {WORDED} Then: {LIMIT} | Ended: The invoices are half" in recent(world)[0]
    assert WORDED in read(world, model, summary=SUMMARY)


def test_a_models_request_that_is_too_long_is_not_cut(world, model):
    half_done(world)
    read(world, model, request=WORDED * 8 + LIMIT, summary=SUMMARY)
    assert f"Asked: {MIGRATION} |" in recent(world)[0]


def test_finished_work_has_only_a_title(world, model):
    half_done(world)
    read(world, model, request=WORDED, summary=SUMMARY, finished=True)
    (title,) = recent(world)
    assert title.endswith(f"finished] {WORDED}")


def test_work_that_takes_long_to_tell_gets_the_models_title(world, model):
    half_done(world)
    long = {"request": WORDED * 3, "summary": SUMMARY * 3}
    read(world, model, **long, title="Orders on uuid keys", finished=True)
    (title,) = recent(world)
    assert title.endswith("finished] Orders on uuid keys")


@pytest.mark.parametrize(("carries_on", "lines"), [(True, 1), (False, 2)])
@pytest.mark.parametrize("branch", ["main", "uuids"])
def test_the_model_says_whether_a_chat_carries_on(world, model, branch, carries_on, lines):
    switch(world, branch)
    half_done(world)
    read(world, model, request=WORDED, summary=SUMMARY)
    past(world, "続きをお願いします", reply="The invoices are converted.")
    shown = read(world, model, summary="The invoices are converted.", carries_on=carries_on)
    assert f"The chat before: {WORDED}" in shown
    assert len(recent(world)) == lines


def test_a_forgotten_chats_request_does_not_live_on_in_the_next(world, model):
    first = half_done(world)
    read(world, model, request=WORDED, summary=SUMMARY)
    past(world, "Go on with the uuid keys", reply="The orders are converted.")
    read(world, model, request=WORDED, summary="The orders are converted.", carries_on=True)
    world.run("forget", "--chat", first.session)
    assert WORDED.encode() not in world.everything_stored()


def test_a_bare_done_comes_with_the_next_sentence(world):
    middle = "".join(f"Step {number} took a while. " for number in range(40))
    past(world, MIGRATION, reply=f"Done. Orders have uuid keys. {middle}Invoices remain.")
    assert "Ended: Done. Orders have uuid keys. … " in recent(world)[0]
