"""The overview, its search, and the list of projects."""

import pytest
from playwright.sync_api import expect
from support.viewing import show, text_of
from support.world import write

pytestmark = pytest.mark.real


def test_it_shows_a_chats_exact_opening_and_none_while_paused(world, open_page):
    world.run("remember", "--always", "Use tabs")
    write(world.project / ".cuecard/notes.md", "- Squash before merging\n")
    opening = world.chat().start()
    page = open_page()
    expect(page.locator(".item p")).to_have_text(["Use tabs", "Squash before merging"])
    assert page.locator("#detail pre").text_content().split() == opening.split()
    expect(page.locator(".legend").first).to_contain_text("1 given")
    world.run("pause")
    page.reload()
    expect(page.locator("#detail")).to_contain_text("Cuecard is paused")
    expect(page.locator(".item")).to_have_count(0)


def test_its_search_looks_everywhere_and_leads_to_what_it_finds(world, open_page):
    world.run("remember", "Refunds go through the ledger service")
    world.chat().turn("Why is the refund late?")
    world.run("sync")
    page = open_page()
    page.locator("#search").fill("refund")
    expect(page.locator(".card h2")).to_have_text(["Notes", "Chats", "Prompts"])
    page.locator("#search").fill("walrus")
    expect(page.locator("#detail")).to_contain_text("Nothing matches.")
    page.locator("#search").fill("ledger service")
    page.get_by_role("link", name="Refunds go through").click()
    expect(text_of(page)).to_have_value("Refunds go through the ledger service")


def test_two_projects_with_one_name_are_shown_with_their_folders(world, open_page):
    namesake = world.repo("forks/shop", "git@example.com:other/shop.git")
    world.run("remember", "ours")
    world.run("remember", "theirs", cwd=namesake)
    page = open_page()
    labels = ["shop · ~/shop (1)", "shop · ~/forks/shop (1)"]
    expect(page.locator("#project option")).to_have_text(labels)


def test_no_page_scrolls_sideways_in_a_narrow_window(world, open_page):
    long = "x" * 200
    world.run("remember", "--always", long)
    write(world.project / ".cuecard/notes.md", f"- {long}y\n")
    world.chat().turn(long, f"| a |\n|---|\n| {long} |\n\n```\n{long}\n```")
    world.run("sync")
    page = open_page(viewport={"width": 360, "height": 700})
    for view, row in {"Overview": None, "Team": None, "Chats": long, "Prompts": long}.items():
        show(page, view, row)
        expect(page.locator("#detail")).to_contain_text(long)
        assert page.locator("#detail").evaluate("pane => pane.scrollWidth") <= 360
        assert page.locator("html").evaluate("root => root.scrollWidth") == 360
