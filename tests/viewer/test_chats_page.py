"""The order and count of chats, and replies as Markdown."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support.remarks import past_chat
from support.viewing import MARKUP, show

pytestmark = pytest.mark.real

REPLY = """\
## The plan

1. Run **both** suites
   - with `make all`

| File | Lines |
|---|--:|
| cart.py | 12 |

See [the guide](https://docs.example.com/guide).
"""
# Nothing listens on the discard port, so even a fault would reach no server.
UNTRUSTED = f"""\
{MARKUP}

<script>document.title = 1</script>

![a chart](http://127.0.0.1:9/chart.png) ![inline](data:image/png;base64,AAAA)

[one](javascript:alert(1)) [two](JaVaScRiPt&#58;alert(1))
[three](/api/forget) [four](//127.0.0.1:9/x)
"""


def test_chats_are_in_the_order_of_their_last_turns_however_they_were_stored(world, open_page):
    for days_ago in (5, 1, 9):
        past_chat(world, f"From {days_ago} days ago", days_ago=days_ago)
        world.run("import")
    page = open_page()
    show(page, "Chats")
    expect(page.locator("#list > li")).to_contain_text(["From 1", "From 5", "From 9"])


def test_a_search_counts_every_turn_that_holds_its_words(world, open_page):
    past_chat(world, *(f"Refund order {n}" for n in range(130)), "Ship order 7")
    world.run("import")
    page = open_page()
    show(page, "Chats")
    page.locator("#search").fill("refunds order")
    expect(page.locator("#count")).to_have_text("130 found")
    expect(page.locator("#list > li").first).to_contain_text("Refund order 129")


def test_a_reply_is_markdown_and_the_prompt_stays_as_typed(world, open_page):
    world.chat().turn("Make it **so**", REPLY)
    world.run("sync")
    page = open_page()
    page.locator("#search").fill("suites")
    # Until the search has run, the overview has a link of that name too.
    page.get_by_role("link", name="Make it").filter(has=page.locator("mark")).click()
    reply = page.locator(".markdown")
    expect(reply.get_by_role("heading")).to_have_text("The plan")
    expect(reply.locator("ol ul code")).to_have_text("make all")
    expect(reply.locator("mark")).to_have_text("suites")
    expect(reply.get_by_role("cell", name="12")).to_have_css("text-align", "right")
    expect(reply.get_by_role("link")).to_have_attribute("rel", "noopener noreferrer")
    expect(page.locator(".asked")).to_have_text("Make it **so**")


def test_a_reply_can_run_nothing_and_load_nothing(world, open_page):
    world.chat().turn("Quote the page", UNTRUSTED)
    world.run("sync")
    page = open_page()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    show(page, "Chats", "Quote the page")
    reply = page.locator(".markdown")
    expect(reply).to_contain_text(MARKUP)
    expect(reply.locator("img, script")).to_have_count(0)
    expect(reply.locator("a")).to_have_text(["[image: a chart]"])
    assert {urlsplit(url).netloc for url in asked} == {urlsplit(page.url).netloc}
