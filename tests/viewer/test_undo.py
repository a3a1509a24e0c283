"""The history of each project's changes, and bringing notes back."""

import pytest
from playwright.sync_api import expect
from support.fakes import diligent
from support.remarks import hears, ledger, remark
from support.viewing import add_notes, press, row_of, rows_of, save, show, text_of

pytestmark = pytest.mark.real


def test_undo_walks_back_through_every_change_also_after_a_reload(world, open_page):
    add_notes(world, 3)
    before = world.json("list")
    page = open_page()
    show(page, "Notes")
    rows_of(page).first.focus()
    press(page, "r", "ArrowDown", "d", "a", "c")
    expect(page.locator("#changes")).to_have_text("Changes (3)")
    page.reload()
    expect(rows_of(page)).to_have_count(2)
    press(page, "u", "u", "u", "u")
    expect(page.locator("#toast")).to_contain_text("nothing to undo in this project")
    assert sorted(world.json("list"), key=lambda note: note["text"]) == before


def test_undo_never_reaches_into_another_project(world, open_page):
    other = world.repo("other")
    world.run("remember", "here")
    world.run("remember", "there", cwd=other)
    page = open_page()
    show(page, "Notes")
    row_of(page, "here").press("d")
    expect(page.locator("#undo")).to_be_visible()
    page.locator("#project").select_option(label="other (1)")
    expect(page.locator("#undo")).to_have_count(0)
    row_of(page, "there").press("u")
    expect(page.locator("#toast")).to_contain_text("nothing to undo in this project")
    assert world.texts("list") == []
    page.locator("#project").select_option(label="shop (0)")
    page.locator("#changes").click()
    page.locator(".step", has_text="here").get_by_text("Undo").click()
    expect(page.locator("#count")).to_have_text("1 found")


def test_several_notes_come_back_at_once_and_undo_forgets_them_again(world, open_page):
    world.chat().turn("From now on always test the checkout.")
    world.run("sync")
    add_notes(world, 2)
    world.run("forget", *(note["id"] for note in world.json("list")))
    page = open_page()
    show(page, "Forgotten")
    page.get_by_text("Select all", exact=True).click()
    page.locator("#bulk").get_by_text("Bring back").click()
    expect(page.locator("#toast")).to_contain_text("Brought back 3 notes.")
    assert len(world.json("list")) == 3
    page.locator("#undo").click()
    expect(page.locator("#count")).to_have_text("3 found")
    assert world.json("search", "checkout") == []


def test_undoing_a_change_of_scope_keeps_the_note_open(world, open_page):
    world.run("remember", "Use tabs", "--cues", "walrus")
    before = world.json("list")
    page = open_page()
    show(page, "Notes", "Use tabs")
    page.get_by_label("Scope").select_option("global")
    save(page)
    expect(page.locator("#list .badge")).to_have_text("global")
    page.locator("#undo").click()
    expect(page.get_by_label("Scope")).to_have_value("project")
    assert world.json("list") == before
    show(page, "Forgotten")
    expect(page.locator("#count")).to_have_text("Nothing has been forgotten.")


def test_undo_leaves_a_later_outside_change_and_goes_on_past_it(world, open_page):
    world.run("remember", "first")
    world.run("remember", "second")
    page = open_page()
    show(page, "Notes")
    row_of(page, "first").press("d")
    row_of(page, "second").press("r")
    expect(page.locator("#changes")).to_have_text("Changes (2)")
    world.run("remember", "--always", "second", "--guard", "npm *")
    press(page, "u")
    expect(page.locator("#toast")).to_contain_text("“second” has been changed since")
    press(page, "u")
    expect(page.locator("#count")).to_have_text("2 found")
    guards = {note["text"]: note["guards"] for note in world.json("list")}
    assert guards == {"first": [], "second": ["npm *"]}


def test_undo_leaves_a_note_that_was_added_again(world, open_page):
    world.run("remember", "first")
    page = open_page()
    show(page, "Notes")
    row_of(page, "first").press("d")
    expect(page.locator("#undo")).to_be_visible()
    world.run("remember", "--always", "first")
    page.locator("#undo").click()
    expect(page.locator("#toast")).to_contain_text("has been added again since")
    assert world.json("list")[0]["always"]


def test_undo_takes_back_its_own_cues_and_keeps_later_ones(world, open_page):
    world.run("remember", "first", "--cues", "walrus")
    page = open_page()
    show(page, "Notes", "first")
    page.get_by_label("Cues").fill("okapi")
    save(page)
    world.run("remember", "first", "--cues", "zebra")
    page.locator("#undo").click()
    expect(page.get_by_label("Cues")).to_have_value("walrus, zebra")


def learn(world, said):
    world.chat().turn(f"Note: {said}")
    world.run("extract")
    world.run("consolidate")


def test_a_note_that_learning_dropped_comes_back_whole_and_is_not_dropped_again(
    world, model, open_page
):
    learn(world, "the session cache lives in redis")
    before = world.json("list")
    dropping = {"operations": [{"op": "drop", "note": 1, "items": [1]}]}
    model.reply = lambda text: dropping if "ITEMS:" in text else diligent(text)
    learn(world, "the session cache is gone")
    page = open_page()
    show(page, "Forgotten", "dropped by learning")
    page.get_by_text("Bring it back").click()
    expect(page.locator("#toast")).to_contain_text("Brought back 1 note.")
    learn(world, "the session cache is really gone")
    assert world.json("list") == before
    show(page, "Notes", "redis")
    expect(text_of(page)).to_have_value("the session cache lives in redis")
    expect(page.get_by_text("Open the chat")).to_be_visible()


def test_a_rule_that_the_ledger_withdrew_stays_once_it_is_back(world, model, open_page):
    rule = "Write the test first."
    hears(
        model,
        remark("no, test first", rule),
        remark("skip the test today", relation="exception", of=rule),
        remark("keep diffs small", "Keep diffs small."),
    )
    for said in ("no, test first", "skip the test today"):
        world.chat().turn(said)
        world.run("extract")
    page = open_page()
    show(page, "Forgotten", "dropped by learning")
    page.get_by_text("Bring it back").click()
    expect(page.locator("#toast")).to_contain_text("Brought back 1 note.")
    world.chat().turn("keep diffs small")
    world.run("extract")
    assert ledger(world)[rule] == ("rule", 1)
    assert rule in world.chat().start()
