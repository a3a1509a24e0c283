"""Editing a note changes what was typed, and nothing else."""

import pytest
from playwright.sync_api import expect
from support.viewing import MARKUP, by_hand, hold_first, release, row_of, save, show, text_of
from support.world import write

pytestmark = pytest.mark.real

STEPS = "- To relase:\n  - tag it\n    - with `v` first\n  - push the tag\n"


def memory(world):
    return (world.store / "MEMORY.md").read_text()


def reword(world, old, new):
    write(world.store / "MEMORY.md", memory(world).replace(old, new))


def test_new_words_keep_the_cues_and_the_guards(world, open_page):
    world.run("remember", "--always", "Use pnmp", "--cues", "walrus,db/", "--guard", "npm *")
    page = open_page()
    show(page, "Notes", "pnmp")
    text_of(page).fill("Use pnpm")
    save(page)
    (note,) = world.json("list")
    assert note["text"] == "Use pnpm"
    assert note["cues"] == ["walrus", "db/"]
    assert note["guards"] == ["npm *"]


def test_a_sub_list_outlives_an_edit_a_move_and_their_undoing(world, open_page):
    by_hand(world, STEPS)
    page = open_page()
    show(page, "Notes", "relase")
    expect(text_of(page)).to_have_value("To relase:\n- tag it\n  - with `v` first\n- push the tag")
    text_of(page).fill(text_of(page).input_value().replace("relase", "release"))
    page.get_by_label("Scope").select_option("project")
    save(page)
    assert "To release: <!--" in memory(world)
    assert STEPS.partition("\n")[2] in memory(world)
    page.locator("#undo").click()
    expect(page.get_by_label("Scope")).to_have_value("global")
    assert STEPS in memory(world)


def test_a_wrapped_line_stays_in_its_note_and_its_guard_can_be_removed(world, open_page):
    by_hand(world, "- **[always]** Install with pnpm,\nnever with npm (guard: `npm *`)\n")
    page = open_page()
    show(page, "Notes", "pnpm")
    expect(page.locator("#list .badge", has_text="guard")).to_be_visible()
    page.get_by_label("Commands that").fill("")
    save(page)
    expect(page.locator("#list .badge", has_text="guard")).to_have_count(0)
    (note,) = world.json("list")
    assert note["text"] == "Install with pnpm, never with npm"
    assert note["guards"] == []


def test_the_guards_badge_is_there_only_while_the_guard_works(world, open_page):
    world.run("remember", "--always", "Use pnpm", "--guard", "npm *")
    page = open_page()
    show(page, "Notes", "pnpm")
    page.get_by_label("Kind").select_option("note")
    save(page)
    expect(page.locator("#list .badge")).to_have_count(0)
    row_of(page, "pnpm").press("r")
    expect(page.locator("#list .badge")).to_have_text(["rule", "guard"])
    world.run("config", "set", "guards", "false")
    page.reload()
    expect(page.locator("#list .badge")).to_have_text(["rule"])


def test_what_cannot_be_stored_whole_is_refused_and_stays_in_the_form(world, open_page):
    world.run("remember", "first")
    page = open_page()
    show(page, "Notes", "first")
    page.get_by_label("Cues").fill("walrus " * 20)
    page.get_by_text("Save", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("at most 40 cues, of 80 characters")
    page.get_by_label("Cues").fill("")
    text_of(page).fill("first\n- **[always]** second")
    page.get_by_text("Save", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("would not read these lines as one note")
    expect(text_of(page)).to_have_value("first\n- **[always]** second")
    assert world.texts("list") == ["first"]


def test_a_draft_outlives_a_reload_and_an_outside_change_to_another_box_stays(world, open_page):
    world.run("remember", "first")
    world.run("remember", "second")
    page = open_page()
    show(page, "Notes", "first")
    text_of(page).fill("first, mine")
    row_of(page, "second").click()
    expect(text_of(page)).to_have_value("second")
    page.go_back()
    page.reload()
    expect(text_of(page)).to_have_value("first, mine")
    row_of(page, "first").press("r")
    expect(page.get_by_label("Kind")).to_have_value("rule")
    world.run("remember", "--always", "first", "--cues", "walrus")
    save(page)
    note = world.json("list")[0]
    assert note["text"] == "first, mine"
    assert note["always"]
    assert note["cues"] == ["walrus"]


@pytest.mark.parametrize(
    ("choice", "left"),
    [
        ("Save mine", [f"Deploy {MARKUP}"]),
        ("Keep theirs", ["Deploy on Tuesdays"]),
        ("Keep both", ["Deploy on Tuesdays", f"Deploy {MARKUP}"]),
    ],
)
def test_a_conflict_shows_both_texts(world, open_page, choice, left):
    world.run("remember", "Deploy on Mondays")
    page = open_page()
    show(page, "Notes", "Mondays")
    text_of(page).fill(f"Deploy {MARKUP}")
    reword(world, "Mondays", "Tuesdays")
    page.get_by_text("Save", exact=True).click()
    expect(page.locator(".side blockquote")).to_have_text(
        ["Deploy on Tuesdays", f"Deploy {MARKUP}"]
    )
    expect(text_of(page)).to_have_value(f"Deploy {MARKUP}")
    page.get_by_role("button", name=choice).click()
    expect(page.locator(".side")).to_have_count(0)
    expect(text_of(page)).to_have_value(left[-1])
    assert world.texts("list") == left


def test_a_hand_written_note_is_found_again_after_its_rewording(world, open_page):
    by_hand(world, "- Deploy on Mondays\n")
    page = open_page()
    show(page, "Notes", "Mondays")
    text_of(page).fill("Deploy on Fridays")
    reword(world, "Mondays", "Tuesdays")
    page.reload()
    page.get_by_text("Save", exact=True).click()
    expect(page.locator(".side").first).to_contain_text("Deploy on Tuesdays")
    page.get_by_text("Save mine").click()
    expect(page.locator("#list")).to_contain_text("Fridays")
    assert world.texts("list") == ["Deploy on Fridays"]


def test_what_was_typed_can_be_saved_when_its_note_has_gone(world, open_page):
    world.run("remember", "Deploy on Mondays")
    page = open_page()
    show(page, "Notes", "Mondays")
    text_of(page).fill("Deploy on Fridays")
    world.run("forget", world.json("list")[0]["id"])
    page.get_by_text("Save", exact=True).click()
    page.get_by_text("Save mine as a new note").click()
    expect(page.locator("#list")).to_contain_text("Fridays")
    assert world.texts("list") == ["Deploy on Fridays"]


def test_what_is_typed_during_a_save_is_kept(world, open_page):
    world.run("remember", "first")
    page = open_page()
    held = hold_first(page, "edit")
    show(page, "Notes", "first")
    text_of(page).fill("first, mine")
    page.keyboard.press("Control+Enter")
    page.keyboard.type(" and")
    release(page, held)
    expect(page.locator("#list")).to_contain_text("first, mine")
    page.keyboard.type(" yours")
    save(page)
    expect(page.locator("#list")).to_contain_text("first, mine and yours")


def test_the_mask_says_when_it_has_changed_what_was_typed(world, open_page):
    page = open_page()
    show(page, "Notes")
    page.get_by_text("Add a note").click()
    text_of(page).fill("Log in with password=hunter2Xy9")
    page.get_by_text("Save", exact=True).click()
    expect(page.locator("#toast")).to_contain_text("with a secret masked")
    expect(text_of(page)).to_have_value("Log in with password=[REDACTED_SECRET]")
    assert b"hunter2" not in world.everything_stored()


def test_a_secret_typed_into_the_file_stays_there_alone(world, open_page):
    by_hand(world, "- Log in with password=hunter2Xy9\n")
    page = open_page()
    show(page, "Notes", "Log in")
    expect(page.locator("form")).to_contain_text("MEMORY.md has a secret here")
    page.get_by_label("Kind").select_option("rule")
    assert "hunter2" not in page.content() + text_of(page).input_value()
    save(page)
    page.locator("#undo").click()
    expect(page.locator("#toast")).to_contain_text("Undone")
    assert "hunter2" in memory(world)
    (journal,) = world.store.rglob("history.jsonl")
    assert "hunter2" not in journal.read_text()
