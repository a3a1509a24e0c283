"""`view`: its guards, and the page in headless Chromium."""

import httpx
import pytest
from playwright.sync_api import expect
from support.viewing import MARKUP, show, viewer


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


def test_an_address_with_no_token_gets_a_page_that_says_what_to_do(world):
    with viewer(world) as url, httpx.Client(trust_env=False) as client:
        answer = client.get(url.partition("?")[0])
    assert (answer.status_code, "<code>cuecard view</code>" in answer.text) == (403, True)


@pytest.mark.real
def test_chats_are_searched_opened_at_the_turn_and_erased_with_a_warning(world, open_page):
    chat = world.chat()
    for number in range(12):
        chat.record(f"step {number}", "filler\n" * 10, at="2026-12-01T20:00:00Z")
    chat.turn(
        "From now on always test the checkout.", f"Run `make`:\n```sh\nmake all\n```\n{MARKUP}"
    )
    world.run("sync")
    warnings = []
    page = open_page(timezone_id="Asia/Tokyo", locale="en-GB")
    page.on("dialog", lambda dialog: (warnings.append(dialog.message), dialog.dismiss()))
    show(page, "Notes", "checkout"), page.get_by_text("Open the chat").press("Enter")
    expect(page.locator(".wanted")).to_be_in_viewport()
    expect(page.locator(".wanted pre")).to_have_text("make all")
    expect(page.locator("#detail")).to_contain_text("2 Dec 2026, 05:00")
    assert page.locator("img").count() == 0
    page.keyboard.press("Escape")
    expect(page.locator("li button")).to_be_focused()
    page.keyboard.type("/checko")
    expect(page.locator("li mark")).to_have_text("checko")
    with page.expect_event("dialog"):
        page.get_by_text("Erase this chat").click()
    assert "Rule: From now on always test" in warnings[0]
