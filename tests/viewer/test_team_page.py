"""The team's file, and its state."""

import pytest
from playwright.sync_api import expect
from support.viewing import MARKUP, show
from support.world import write

pytestmark = pytest.mark.real

LINE = "Install with pnpm only"


def write_team_file(world, text):
    write(world.project / ".cuecard/notes.md", text)


def test_each_state_of_the_file_is_named(world, open_page):
    page = open_page()
    show(page, "Team")
    expect(page.locator(".notice")).to_contain_text("no team file")
    states = {
        "# Team notes\n": "no bullets",
        "<<<<<<< ours\n- Use npm\n=======\n- Use bun\n>>>>>>> theirs\n": "merge conflict",
        "- long\n" * 100_000: "Cannot be read",
        f"- {LINE}\n": "1 line in force",
    }
    for text, state in states.items():
        write_team_file(world, text)
        page.reload()
        expect(page.locator(".notice")).to_contain_text(state)
    world.run("pause")
    page.reload()
    expect(page.locator(".notice")).to_contain_text("Not in force")


def test_a_line_is_muted_for_this_user_and_listed_as_not_useful(world, open_page):
    write_team_file(world, f"- {LINE}\n\n## Notes\n\n- {MARKUP}\n")
    page = open_page()
    show(page, "Team")
    expect(page.locator(".item p")).to_have_text([LINE, MARKUP])
    page.get_by_role("button", name="Mute for me").first.click()
    expect(page.locator(".notice")).to_have_text("1 line in force, and 1 muted for you.")
    assert LINE not in world.chat().start()
    show(page, "Not useful")
    expect(page.locator(".item p")).to_have_text(LINE)


def test_a_rule_that_contradicts_the_file_is_shown_and_leads_to_review(world, model, open_page):
    world.run("remember", "--always", "Use npm")
    write_team_file(world, f"- {LINE}\n")
    model.reply = lambda text: {"clashes": [{"rule": 1, "line": 1, "quote": "pnpm only"}]}
    world.json("review", "--compare")
    page = open_page()
    expect(page.locator(".card", has_text="Waiting for you")).to_contain_text("contradicts")
    show(page, "Team")
    expect(page.locator("blockquote")).to_contain_text(["Use npm", LINE])
    page.get_by_role("link", name="Settle it").click()
    expect(page.get_by_role("button", name="Keep as my rule")).to_be_visible()
