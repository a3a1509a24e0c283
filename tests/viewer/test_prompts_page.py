"""What prompts were given, by this machine and by Supermemory, and what was of no use."""

import pytest
from playwright.sync_api import expect
from support.viewing import MARKUP, row_of, show, text_of

pytestmark = pytest.mark.real

NOTE = "Staging deploys go through make ship"
ASKED = "how do staging deploys work?"


def test_a_repeated_prompt_is_one_row_with_all_that_it_was_given(world, open_page):
    world.chat().prompt(ASKED)
    world.run("remember", NOTE)
    for typed in (ASKED, ASKED.capitalize(), "thanks"):
        world.chat().prompt(typed)
    page = open_page()
    show(page, "Prompts", ASKED)
    expect(page.locator("#count")).to_have_text("2 found")
    expect(row_of(page, ASKED)).to_contain_text("3 times")
    expect(page.locator("#detail h2")).to_contain_text(["Prompt", "Given about", "Given nothing"])
    page.get_by_label("Show").select_option("given")
    expect(page.locator("#count")).to_have_text("1 found")
    page.get_by_role("link", name=NOTE).click()
    expect(text_of(page)).to_have_value(NOTE)


def test_what_is_not_useful_is_listed_in_its_project_with_a_way_back(world, open_page):
    world.run("remember", "--global", NOTE)
    world.run("remember", "elsewhere", cwd=world.repo("other"))
    world.chat().prompt(ASKED)
    page = open_page()
    show(page, "Prompts", ASKED)
    page.get_by_role("button", name="Not useful here").click()
    expect(page.locator(".muted")).to_contain_text(NOTE)
    assert NOTE not in world.chat().prompt(ASKED)
    show(page, "Notes")
    row_of(page, NOTE).press("r")
    show(page, "Not useful")
    expect(page.locator(".item")).to_contain_text("A rule, so it still opens chats")
    page.keyboard.press("u")
    expect(page.locator(".item small")).to_have_text("Note")
    expect(page.locator(".item p")).to_have_text(NOTE)
    page.locator("#project").select_option(label="other (2)")
    expect(page.locator(".card h2")).to_have_text("0 items")
    page.go_back()
    page.get_by_role("button", name="Give it again").click()
    expect(page.locator(".card h2")).to_have_text("0 items")
    assert NOTE in world.chat().prompt(ASKED)


def test_a_past_turn_that_is_not_useful_is_listed_too(world, open_page):
    reply = "settle_invoice_batch waited on a lock, which it now takes once."
    world.chat().turn("Why does settle_invoice_batch hang?", reply)
    world.run("sync")
    assert reply in world.chat().prompt("Speed up settle_invoice_batch")
    page = open_page()
    show(page, "Prompts", "Speed up")
    page.get_by_role("button", name="Not useful here").click()
    expect(page.locator(".muted")).to_be_visible()
    show(page, "Not useful")
    expect(page.locator(".item")).to_contain_text(reply)
    assert reply not in world.chat().start()


def test_supermemorys_results_are_shown_whole_with_their_prompt(world, service, open_page):
    world.log_in(service)
    tag = world.run("tag").stdout.strip()
    like_a_note = "[note n0123456789] Staging is rebuilt nightly (n0123456789)"
    service.results[tag] = [
        {"memory": like_a_note, "similarity": 0.9},
        {"memory": MARKUP, "similarity": 0.8},
    ]
    chat = world.chat()
    chat.prompt(ASKED)
    world.run("sync")
    chat.tool()
    page = open_page()
    show(page, "Prompts", ASKED)
    results = page.locator(".group", has_text="From Supermemory")
    expect(results.locator(".item")).to_have_text([like_a_note, MARKUP])
    expect(results.locator("a, button, img")).to_have_count(0)
    expect(row_of(page, ASKED)).not_to_contain_text("times")
    page.locator("#search").fill("nightly")
    expect(page.locator("#count")).to_have_text("1 found")


def test_the_overview_has_supermemorys_profile_and_does_not_ask_for_it(world, service, open_page):
    world.log_in(service)
    tag = world.run("tag").stdout.strip()
    service.profiles[tag] = {"static": ["Uses uv"], "dynamic": ["Is moving to Postgres"]}
    world.with_worker().chat().start()
    world.settle()
    service.requests.clear()
    page = open_page()
    facts = page.locator(".group", has_text="From Supermemory").locator(".item")
    expect(facts).to_have_text(["Uses uv", "Is moving to Postgres"])
    assert service.requests == []


def test_a_start_at_which_supermemory_was_unreachable_says_so(world, service, open_page):
    world.log_in(service)
    service.fault = lambda body: (500, {})
    world.with_worker().chat().start()
    world.settle()
    page = open_page()
    show(page, "Prompts", "(chat start)")
    expect(page.locator(".item").first).to_contain_text("Supermemory was unreachable")
