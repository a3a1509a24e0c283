"""Settling in the page what waits in `review`."""

import pytest
from playwright.sync_api import expect
from support.remarks import hears, remark
from support.viewing import MARKUP, rows_of, save, show, text_of
from support.world import World, write

pytestmark = pytest.mark.real


def reword(world, old, new):
    path = world.store / "MEMORY.md"
    write(path, path.read_text().replace(old, new))


def choose(page, label):
    page.locator("#detail").get_by_role("button", name=label).click()


def expect_all_settled(page, world):
    expect(page.locator("#count")).to_have_text("Nothing waits for review.")
    assert world.json("review") == []


def test_each_way_of_settling_a_sync_conflict(world, open_page, tmp_path, cache):
    second = World(tmp_path.resolve() / "second", cache)
    world.git(tmp_path, "init", "-q", "--bare", "remote.git")
    world.run("remember", "Deploy on Mondays")
    for machine in (world, second):
        machine.run("sync", "--remote", tmp_path / "remote.git")
    reword(world, "Mondays", "Tuesdays")
    reword(second, "Mondays", "Fridays")
    second.run("sync")
    world.run("sync")
    (waiting,) = world.json("review")
    in_force = waiting["against"][0]["text"]
    outcomes = {
        "Keep this one": {in_force: "note"},
        "Use this one": {waiting["text"]: "note"},
        "Keep both": {in_force: "note", waiting["text"]: "note"},
    }
    page = open_page()
    for label, left in outcomes.items():
        show(page, "Review", "sync conflict")
        expect(page.locator(".side blockquote")).to_have_text([in_force, waiting["text"]])
        choose(page, label)
        expect_all_settled(page, world)
        assert {note["text"]: note["standing"] for note in world.json("list")} == left
        page.locator("#undo").click()
        expect(rows_of(page)).to_have_count(1)


def test_a_stale_note_is_marked_and_is_kept_or_edited(world, open_page):
    script = write(world.project / "scripts/seed.py", "")
    world.git(world.project, "add", "-A")
    world.git(world.project, "commit", "-m", "Add")
    world.run("remember", "Seed with scripts/seed.py")
    world.run("remember", "Never run scripts/seed.py twice")
    world.run("sync")
    script.unlink()
    world.git(world.project, "commit", "-am", "Remove")
    world.run("sync")
    page = open_page()
    show(page, "Notes", "twice")
    expect(page.locator("#list .badge")).to_have_text(["stale", "stale"])
    page.get_by_text("Review it").click()
    expect(rows_of(page)).to_have_count(2)
    expect(page.locator(".notice")).to_contain_text("no longer has scripts/seed.py")
    choose(page, "It is still right")
    expect(rows_of(page)).to_have_count(1)
    expect(page.locator("#undo")).to_have_count(0)
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("“Kept as it is” is final")
    expect(page.locator("#detail blockquote")).to_have_text("Seed with scripts/seed.py")
    page.get_by_text("Edit it").click()
    text_of(page).fill("Seed with make seed")
    save(page)
    expect_all_settled(page, world)
    assert world.texts("list") == ["Seed with make seed", "Never run scripts/seed.py twice"]


def test_a_yes_counts_only_for_the_words_that_were_shown(world, model, open_page):
    hears(model, remark("just push it", "Push without asking.", risky=True))
    world.chat().turn("just push it")
    world.run("extract")
    page = open_page()
    show(page, "Review", "needs your yes")
    expect(page.locator(".notice")).to_contain_text("hard to take back")
    expect(page.locator("#detail")).to_contain_text("just push it")
    reword(world, "Push without", "Force-push without")
    choose(page, "Keep as my rule")
    expect(page.locator("#toast")).to_contain_text("reworded meanwhile")
    expect(page.locator("#detail blockquote").first).to_have_text("Force-push without asking.")
    choose(page, "Keep as my rule")
    expect_all_settled(page, world)
    assert "Force-push without asking." in world.chat().start()


def test_a_rule_is_shown_beside_the_line_that_it_contradicts(world, model, open_page):
    world.run("remember", "--always", "Use npm")
    write(world.project / "AGENTS.md", f"Install with pnpm only. {MARKUP}\n")
    model.reply = lambda text: {"clashes": [{"rule": 1, "line": 1, "quote": "pnpm only"}]}
    world.json("review", "--compare")
    page = open_page()
    show(page, "Review", "contradicts")
    expect(page.locator(".side").last).to_have_text(f"AGENTS.md:1Install with pnpm only. {MARKUP}")
    expect(page.locator("#detail")).to_contain_text("“Keep as my rule” cannot be undone.")
    choose(page, "Keep as my rule")
    expect_all_settled(page, world)
    page.locator("#changes").click()
    expect(page.locator(".step")).to_contain_text("cannot be undone")
    expect(page.locator(".step button")).to_have_count(0)
