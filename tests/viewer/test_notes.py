"""Adding, moving and forgetting notes in the page."""

import pytest
from playwright.sync_api import expect
from support.viewing import (
    MARKUP,
    add_notes,
    hold_first,
    press,
    release,
    row_of,
    rows_of,
    save,
    show,
    text_of,
)

pytestmark = pytest.mark.real


def test_among_many_notes_a_review_by_keys_keeps_its_place_and_can_be_undone(world, open_page):
    add_notes(world, 10_000)
    world.run("remember", MARKUP)
    page = open_page()
    show(page, "Notes")
    expect(page.locator("#count")).to_have_text("10,001 found")
    expect(page.locator("#list")).to_contain_text(MARKUP)
    expect(rows_of(page)).to_have_count(50)
    expect(page.locator("img")).to_have_count(0)
    rows_of(page).nth(30).focus()
    scroll = page.locator("#left").evaluate("pane => pane.scrollTop")
    press(page, "d")
    expect(page.locator("#project")).to_contain_text("10,000")
    expect(page.locator("#count")).to_have_text("10,000 found")
    expect(rows_of(page).nth(30)).to_be_focused()
    assert page.locator("#left").evaluate("pane => pane.scrollTop") == scroll > 0
    press(page, "u")
    expect(page.locator("#count")).to_have_text("10,001 found")
    press(page, "x", "ArrowDown", "x", "r")
    expect(page.locator("#toast")).to_contain_text("2 notes set")
    page.get_by_label("Show").select_option("rule")
    expect(page.locator("#count")).to_have_text("2 found")


def test_a_note_is_added_moved_forgotten_and_brought_back(world, open_page):
    page = open_page()
    show(page, "Notes")
    page.get_by_text("Add a note").click()
    page.get_by_text("Save", exact=True).click()
    expect(page.get_by_role("alert")).to_have_text("Not saved: the note is empty")
    text_of(page).fill("Use pnpm")
    page.get_by_label("Kind").select_option("rule")
    page.get_by_label("Commands that").fill("npm *")
    page.get_by_label("Cues").fill("walrus")
    page.get_by_text("Save", exact=True).dblclick()
    expect(page.locator("#detail h2").first).to_have_text("rule")
    (note,) = world.json("list")
    assert note["guards"] == ["npm *"]
    assert note["cues"] == ["walrus"]
    text_of(page).fill("Use bun")
    page.get_by_label("Scope").select_option("global")
    save(page)
    expect(rows_of(page)).to_contain_text("globalguardUse bun")
    page.get_by_text("Forget this note").click()
    expect(page.locator("#toast")).to_contain_text("Forgot 1 note.")
    show(page, "Forgotten", "Use bun")
    page.get_by_text("Bring it back").click()
    expect(page.locator("#count")).to_have_text("Nothing has been forgotten.")
    assert world.texts("list", cwd=world.repo("other")) == ["Use bun"]


def test_a_slow_reply_or_none_never_leaves_the_wrong_thing_on_show(world, open_page):
    world.run("remember", "first")
    world.run("remember", "second")
    world.run("remember", "elsewhere", cwd=world.repo("other"))
    page = open_page()
    held = hold_first(page, "why")
    show(page, "Notes", "first")
    row_of(page, "second").click()
    expect(text_of(page)).to_have_value("second")
    with page.expect_response("**/api/why*"):
        release(page, held)
    page.route("**/api/*", lambda route: route.abort())
    page.get_by_text("Save", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("has stopped")
    expect(text_of(page)).to_have_value("second")
    page.locator("#project").select_option(label="other (1)")
    expect(page.locator("#count")).to_contain_text("has stopped")
    expect(rows_of(page)).to_have_count(0)


def test_a_narrow_window_does_not_scroll_sideways(world, open_page):
    world.project = world.repo("long-" * 20)
    world.run("remember", "x" * 300)
    page = open_page(viewport={"width": 360, "height": 700})
    show(page, "Notes", "xxx")
    page.get_by_label("Kind").select_option("rule")
    save(page)
    assert page.locator("html").evaluate("root => root.scrollWidth") == 360
