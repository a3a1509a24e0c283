"""`view`: its guards, and the page in headless Chromium."""

import json

import httpx
import pytest
from playwright.sync_api import expect
from support.viewing import page_of, viewer
from support.world import write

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


def test_an_address_with_no_token_gets_a_page_that_says_what_to_do(world):
    with viewer(world) as url, httpx.Client(trust_env=False) as client:
        answer = client.get(url.partition("?")[0])
    assert (answer.status_code, "<code>cuecard view</code>" in answer.text) == (403, True)


def show(page, view, row=None):
    page.locator("nav").get_by_role("button", name=view).click()
    if row:
        page.locator("li button", has_text=row).first.click()


def text_of(page):
    return page.get_by_label("The note's text")


@pytest.mark.real
def test_among_many_notes_a_review_by_keys_keeps_its_place_and_can_be_undone(world):
    lines = (json.dumps({"text": f"filler {n}"}) for n in range(10_000))
    world.run("remember", "--stdin", text="\n".join(lines))
    world.run("remember", MARKUP)
    with page_of(world) as page:
        show(page, "Notes")
        expect(page.locator("#count")).to_have_text("10,001 found")
        expect(page.locator("#list")).to_contain_text(MARKUP)
        assert (page.locator("li").count(), page.locator("img").count()) == (50, 0)
        page.locator("li button").nth(30).focus()
        scroll = page.locator("#left").evaluate("pane => pane.scrollTop")
        page.keyboard.press("d")
        expect(page.locator("#project")).to_contain_text("10,000")
        expect(page.locator("#count")).to_have_text("10,000 found")
        expect(page.locator("li button").nth(30)).to_be_focused()
        assert page.locator("#left").evaluate("pane => pane.scrollTop") == scroll > 0
        page.keyboard.press("u")
        expect(page.locator("#count")).to_have_text("10,001 found")
        for key in ("x", "ArrowDown", "x", "r"):
            page.keyboard.press(key)
        expect(page.locator("#toast")).to_contain_text("2 notes set")
        page.get_by_label("Show").select_option("rule")
        expect(page.locator("#count")).to_have_text("2 found")


@pytest.mark.real
def test_a_note_is_added_moved_forgotten_and_brought_back(world):
    with page_of(world) as page:
        show(page, "Notes"), page.get_by_text("Add a note").click()
        page.get_by_text("Save", exact=True).click()
        expect(page.get_by_role("alert")).to_have_text("Not saved: the note is empty")
        text_of(page).fill("Use pnpm"), page.get_by_label("Kind").select_option("rule")
        page.get_by_label("Commands that").fill("npm *"), page.get_by_label("Cues").fill("walrus")
        page.get_by_text("Save", exact=True).dblclick()
        expect(page.locator("#detail h2").first).to_have_text("rule")
        (note,) = world.json("list")
        assert (note["guards"], note["cues"]) == (["npm *"], ["walrus"])
        text_of(page).fill("Use bun"), page.get_by_label("Scope").select_option("global")
        page.get_by_text("Save", exact=True).click()
        expect(page.locator("li")).to_contain_text("globalguardUse bun")
        assert world.json("search", "walrus") == []
        page.get_by_text("Forget this note").click()
        expect(page.locator("#toast")).to_contain_text("Forgot 1 note.")
        show(page, "Forgotten", "Use bun"), page.get_by_text("Bring it back").click()
        expect(page.locator("#count")).to_have_text("Nothing has been forgotten.")
    assert world.texts("list", cwd=world.repo("other")) == ["Use bun"]


@pytest.mark.real
def test_a_draft_is_kept_and_a_change_elsewhere_is_a_conflict(world):
    world.run("remember", "first"), world.run("remember", "second")
    with page_of(world) as page:
        show(page, "Notes", "first"), text_of(page).fill("first, mine")
        page.locator("li button", has_text="second").click()
        expect(text_of(page)).to_have_value("second")
        page.go_back(), page.reload()
        expect(text_of(page)).to_have_value("first, mine")
        world.run("remember", "--always", "first")
        page.get_by_text("Save", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
        page.get_by_text("Discard my changes").click()
        expect(text_of(page)).to_have_value("first")


@pytest.mark.real
def test_a_slow_reply_or_none_never_leaves_the_wrong_thing_on_show(world):
    world.run("remember", "first"), world.run("remember", "second")
    world.run("remember", "elsewhere", cwd=world.repo("other"))
    held = []
    with page_of(world) as page:
        page.route("**/api/why*", lambda route: held.append(route), times=1)
        show(page, "Notes", "first"), page.locator("li button", has_text="second").click()
        expect(text_of(page)).to_have_value("second")
        with page.expect_response("**/api/why*"):
            held[0].continue_()
        page.route("**/api/*", lambda route: route.abort())
        page.get_by_text("Save", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("has stopped")
        expect(text_of(page)).to_have_value("second")
        page.locator("#project").select_option(label="other (1)")
        expect(page.locator("#count")).to_contain_text("has stopped")
        assert page.locator("li").count() == 0


@pytest.mark.real
def test_a_password_stays_masked_and_a_narrow_window_does_not_scroll_sideways(world):
    world.project = world.repo("long-" * 20)
    world.run("sync")
    path = write(world.store / "MEMORY.md", "## preferences\n- Log in with password=hunter2Xy9\n")
    with page_of(world, viewport={"width": 360, "height": 700}) as page:
        show(page, "Notes", "Log in")
        page.get_by_label("Kind").select_option("rule")
        assert "hunter2" not in page.content() + text_of(page).input_value()
        page.get_by_text("Save", exact=True).click()
        expect(page.locator("#toast")).to_contain_text("Saved.")
        assert page.locator("html").evaluate("root => root.scrollWidth") == 360
    assert "hunter2" in path.read_text()


@pytest.mark.real
def test_chats_are_searched_opened_at_the_turn_and_erased_with_a_warning(world):
    chat = world.chat()
    for number in range(12):
        chat.record(f"step {number}", "filler\n" * 10, at="2026-12-01T20:00:00Z")
    chat.turn(
        "From now on always test the checkout.", f"Run `make`:\n```sh\nmake all\n```\n{MARKUP}"
    )
    world.run("sync")
    warnings = []
    with page_of(world, timezone_id="Asia/Tokyo", locale="en-GB") as page:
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


@pytest.mark.real
def test_the_overview_is_a_chats_opening_and_an_item_can_be_muted(world):
    world.run("remember", "--always", "Use tabs")
    world.run("remember", "Staging deploys go through make ship")
    opening = world.chat().start()
    asked = "how do staging deploys work?"
    assert "make ship" in world.chat().prompt(asked)
    with page_of(world, color_scheme="dark") as page:
        assert page.locator("#detail pre").text_content() == opening
        expect(page.locator(".legend").first).to_contain_text("3 given")
        show(page, "Prompts"), page.locator("#search").fill("ship staging")
        expect(page.locator("#count")).to_have_text("1 found")
        page.locator("li button").click(), page.get_by_text("Not useful here").click()
        expect(page.locator(".muted")).to_contain_text("make ship")
        assert "make ship" not in world.chat().prompt(asked)
        page.get_by_text("Undo").click()
        expect(page.locator(".muted")).to_have_count(0)
        assert "make ship" in world.chat().prompt(asked)
        page.get_by_text("Open the note").last.click()
        expect(text_of(page)).to_have_value("Staging deploys go through make ship")
