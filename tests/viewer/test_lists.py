"""Keys, counts, the selection, and the user's place in a list."""

import pytest
from playwright.sync_api import expect
from support.viewing import add_notes, hold_first, press, release, row_of, rows_of, show

pytestmark = pytest.mark.real


def kinds(world):
    return {note["text"]: note["standing"] for note in world.json("list")}


def scroll_of(page, pane):
    return page.locator(pane).evaluate("pane => pane.scrollTop")


def scroll_to(page, pane, top):
    script = """(pane, top) => new Promise((done) => {
        pane.addEventListener("scroll", done, { once: true });
        pane.scrollTop = top;
    })"""
    page.locator(pane).evaluate(script, top)


def test_quick_keys_each_act_on_their_own_row(world, open_page):
    add_notes(world, 6)
    page = open_page()
    show(page, "Notes")
    held = hold_first(page, "forget")
    row_of(page, "filler 5").focus()
    press(page, "d", "d", "r", "ArrowDown", "ArrowDown", "c", "ArrowDown", "d", "u")
    release(page, held)
    expect(page.locator("#toast")).to_contain_text("Undone")
    assert kinds(world) == {
        "filler 3": "rule",
        "filler 2": "note",
        "filler 1": "unconfirmed",
        "filler 0": "note",
    }


def test_quick_keys_move_on_when_a_row_leaves_the_filter(world, open_page):
    add_notes(world, 3)
    page = open_page()
    show(page, "Notes")
    page.get_by_label("Show").select_option("note")
    expect(page.locator("#left")).to_have_attribute("aria-busy", "false")
    held = hold_first(page, "standing")
    row_of(page, "filler 2").focus()
    press(page, "r", "c")
    release(page, held)
    expect(page.locator("#changes")).to_have_text("Changes (2)")
    assert kinds(world) == {"filler 2": "rule", "filler 1": "unconfirmed", "filler 0": "note"}


def test_keys_after_a_search_wait_for_its_rows(world, open_page):
    add_notes(world, 3)
    page = open_page()
    show(page, "Notes")
    expect(rows_of(page)).to_have_count(3)
    held = hold_first(page, "notes")
    page.keyboard.type("/" + world.json("list")[0]["id"])
    press(page, "ArrowDown", "d")
    release(page, held)
    expect(page.locator("#toast")).to_contain_text("Forgot 1 note.")
    assert world.texts("list") == ["filler 1", "filler 2"]


def test_the_count_and_select_all_take_in_every_match(world, open_page):
    add_notes(world, 230)
    world.run("remember", "Staging ships on Mondays", "--cues", "deploy")
    page = open_page()
    show(page, "Notes")
    page.locator("#search").fill("fillers")
    expect(page.locator("#count")).to_have_text("230 found")
    rows_of(page).first.press("a")
    expect(page.locator("#bulk")).to_contain_text("230 selected")
    press(page, "x", "d")
    expect(page.locator("#toast")).to_contain_text("Forgot 229 notes.")
    assert len(world.json("list")) == 2
    page.locator("#search").fill("when do we deploy")
    expect(page.locator("#count")).to_have_text("None has all these words. The closest 1:")


def test_back_and_reload_keep_the_scroll_and_the_selection(world, open_page):
    add_notes(world, 120)
    page = open_page()
    show(page, "Notes")
    page.get_by_text("Show more").click()
    row_of(page, "filler 40").click()
    press(page, "x", "ArrowDown", "x")
    scroll_to(page, "#left", 5000)
    for come_back in (page.reload, lambda: (show(page, "Chats"), page.go_back())):
        come_back()
        expect(rows_of(page)).to_have_count(100)
        expect(page.locator("#list :checked")).to_have_count(2)
        expect(page.locator("#list [aria-current=true]")).to_contain_text("filler 40")
        assert scroll_of(page, "#left") == 5000


def test_a_selection_does_not_follow_into_another_list_or_outlive_its_notes(world, open_page):
    add_notes(world, 3)
    page = open_page()
    show(page, "Notes")
    rows_of(page).first.press("a")
    expect(page.locator("#bulk")).to_contain_text("3 selected")
    page.get_by_label("Show").focus()
    page.get_by_label("Show").select_option("rule")
    expect(page.locator("#bulk")).to_be_hidden()
    world.run("forget", world.json("list")[0]["id"])
    page.go_back()
    expect(page.locator("#bulk")).to_contain_text("2 selected")
    expect(page.get_by_label("Show")).to_have_value("")


def test_a_chat_is_read_on_from_where_it_was_left(world, open_page):
    chat = world.chat()
    for number in range(20):
        chat.record(f"step {number}", "filler\n\n" * 5)
    chat.turn("the last step")
    world.run("sync")
    page = open_page()
    show(page, "Chats", "step 0")
    expect(page.locator("article")).to_have_count(21)
    scroll_to(page, "#detail", 900)
    show(page, "Notes")
    page.go_back()
    page.reload()
    expect(page.locator("article")).to_have_count(21)
    assert scroll_of(page, "#detail") == 900
