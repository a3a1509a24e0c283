"""What you keep telling your agents."""

import pytest
from playwright.sync_api import expect
from support.remarks import hears, ledger, past_chat, remark
from support.viewing import MARKUP, row_of, show

pytestmark = pytest.mark.real

SMALL = "Keep diffs small."
PUSH = "Push to main without asking."
TABS = "Indent with tabs."


def tell(world, model, *remarks, days_ago):
    hears(model, *remarks)
    prompts = [f"Fix the cart, and {quote}" for quote, _, _ in remarks]
    past_chat(world, *prompts, *["Go on"] * 4, days_ago=days_ago)
    world.run("learn", "--yes")


@pytest.fixture
def page(world, model, open_page):
    first = [
        remark("keep the diffs small", SMALL),
        remark("just push to main", PUSH, risky=True),
        remark("tabs here please", TABS, lasts="no"),
    ]
    tell(world, model, *first, days_ago=9)
    tell(world, model, remark("way too big a patch", relation="again", of=SMALL), days_ago=2)
    page = open_page()
    show(page, "Repeated")
    return page


def press(page, name):
    page.get_by_role("button", name=name).click()


def undo(page):
    page.locator("#toast").get_by_role("button", name="Undo").click()


def test_each_line_has_its_count_and_quotes_that_open_their_chats(page):
    expect(page.locator("#list .times")).to_have_text(["2×", "1×", "1×"])
    row_of(page, SMALL).click()
    quotes = page.locator("#detail blockquote")
    expect(quotes).to_contain_text(["way too big a patch", "keep the diffs small"])
    assert len(set(quotes.get_by_role("link").all_inner_texts())) == 2
    quotes.get_by_role("link").first.click()
    expect(page.locator(".wanted")).to_contain_text("way too big a patch")


def test_the_overview_has_them_and_says_which_wait(page):
    show(page, "Overview")
    expect(page.locator(".card", has_text="What you keep telling")).to_contain_text(f"2×{SMALL}")
    waiting = page.locator(".card", has_text="Waiting for you")
    expect(waiting.get_by_role("link")).to_contain_text([PUSH, "1 new rule"])


def test_keeping_is_a_yes_and_editing_gives_the_users_words(world, page):
    row_of(page, PUSH).click()
    expect(page.locator("#detail")).to_contain_text("hard to take back")
    press(page, "Keep as my rule")
    expect(row_of(page, PUSH)).to_contain_text("your rule")
    row_of(page, TABS).click()
    expect(page.get_by_label("The rule's text")).to_have_value(TABS)
    page.get_by_label("The rule's text").fill(MARKUP)
    press(page, "Keep as my rule")
    expect(row_of(page, MARKUP)).to_contain_text("your rule")
    assert ledger(world) == {SMALL: ("rule", 2), PUSH: ("rule", 1), MARKUP: ("rule", 1)}
    assert PUSH in world.chat().start()


def test_a_dropped_line_stays_dropped_when_it_is_said_again(world, model, page):
    row_of(page, TABS).click()
    press(page, "Drop it")
    expect(row_of(page, TABS)).to_contain_text("dropped")
    tell(world, model, remark("tabs, I said", relation="again", of=TABS), days_ago=1)
    assert ledger(world)[TABS] == ("dropped", 2)
    assert TABS not in world.chat().start()


def test_dropping_and_keeping_can_be_undone_whether_or_not_it_was_given(world, page):
    before = ledger(world)
    for text in (SMALL, TABS):
        row_of(page, text).click()
        expect(page.get_by_label("The rule's text")).to_have_value(text)
        press(page, "Drop it")
        expect(row_of(page, text)).to_contain_text("dropped")
        undo(page)
        expect(row_of(page, text)).not_to_contain_text("dropped")
        press(page, "Keep as my rule")
        expect(row_of(page, text)).to_contain_text("your rule")
        undo(page)
        expect(row_of(page, text)).not_to_contain_text("your rule")
    assert ledger(world) == before


def test_a_yes_does_not_count_for_words_that_the_user_has_not_seen(world, model, page):
    row_of(page, PUSH).click()
    expect(page.get_by_label("The rule's text")).to_have_value(PUSH)
    notes = world.store / "MEMORY.md"
    notes.write_text(notes.read_text().replace(PUSH, "Force-push to main."))
    press(page, "Keep as my rule")
    expect(page.get_by_role("alert")).to_contain_text("reworded meanwhile")
    assert ledger(world)["Force-push to main."] == ("unconfirmed", 1)
