"""`view`: its guards, and the page in headless Chromium."""

import json

import httpx
import pytest
from playwright.sync_api import expect
from support.viewing import page_of, viewer

MARKUP = '<img src=x onerror="document.title=1"> stays text'


def test_only_the_token_and_our_own_host_name_get_in(world):
    world.run("remember", "kept")
    with viewer(world) as url, httpx.Client(trust_env=False) as client:
        assert client.get(url).status_code == 200
        assert client.get(url[:-1]).status_code == 403
        assert client.get(url, headers={"Host": "rebound.example"}).status_code == 403
        forget = url.replace("/?", "/api/forget?") + "&id=" + world.json("list")[0]["id"]
        assert client.get(forget).status_code == 404
    assert url.startswith("http://127.0.0.1:")
    assert world.texts("list") == ["kept"]


@pytest.mark.real
def test_notes_are_found_edited_and_forgotten_by_keyboard(world):
    world.run(
        "remember",
        "--stdin",
        text="\n".join(json.dumps({"text": f"filler {n}"}) for n in range(10_000)),
    )
    world.run("remember", MARKUP)
    world.chat().turn("We always use pnpm in this repo.")
    world.run("sync")
    with page_of(world) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        expect(page.locator("#count")).to_have_text("10,002 found")
        expect(page.locator("#list")).to_contain_text(MARKUP)
        assert (page.locator("li").count(), page.locator("img").count()) == (50, 0)
        page.keyboard.type("/pnpm")
        expect(page.locator("#count")).to_have_text("1 found")
        page.keyboard.press("ArrowDown"), page.keyboard.press("Enter")
        expect(page.locator("blockquote")).to_contain_text("We always use pnpm")
        for key in ("ArrowRight", "Tab", "Control+A"):
            page.keyboard.press(key)
        page.keyboard.type("Use pnpm 9")
        page.keyboard.press("Tab"), page.keyboard.press("Enter")
        expect(page.locator("li button")).to_be_focused()
        assert "Use pnpm 9" in world.texts("list")
        page.keyboard.press("Enter")
        page.get_by_text("Forget this note").press("Enter")
        expect(page.locator("#count")).to_have_text("Nothing matches.")
    assert "Use pnpm 9" not in world.texts("list")


@pytest.mark.real
def test_chats_and_what_prompts_were_given_are_shown(world):
    world.run("remember", "Staging deploys go through make ship")
    world.chat().turn("how do staging deploys work?", MARKUP)
    world.run("sync")
    with page_of(world, color_scheme="dark") as page:
        expect(page.locator("#count")).to_have_text("1 found")
        for tab, row, shown in (("Chats", "turns: 1", MARKUP), ("Prompts", "tokens", "make ship")):
            page.get_by_role("button", name=tab).click()
            page.locator("li button", has_text=row).click()
            expect(page.locator("#detail")).to_contain_text(shown)
        assert page.title() == "Cuecard"
