"""Starting the viewer, and finding one's way round its page."""

import json
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect
from support.world import wait_for, write

MARKUP = '<img src=x onerror="document.title=1"> stays text'


@contextmanager
def viewer(world):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        [*world.command, "view", "--no-open"], env=world.env, cwd=world.project, text=True, **pipes
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def add_notes(world, count):
    """The page lists them from the highest number down."""
    lines = (json.dumps({"text": f"filler {number}"}) for number in range(count))
    world.run("remember", "--stdin", text="\n".join(lines))


def by_hand(world, bullets):
    world.run("sync")
    write(world.store / "MEMORY.md", f"## preferences\n{bullets}")


def rows_of(page):
    return page.locator("#list > li > button")


def row_of(page, text):
    return rows_of(page).filter(has_text=text).first


def show(page, view, row=None):
    """Go to a tab, and open the first row that holds the text `row`."""
    page.locator("nav").get_by_role("button", name=view).click()
    if row:
        row_of(page, row).click()


def text_of(page):
    return page.get_by_label("The note's text")


def save(page):
    page.get_by_text("Save", exact=True).click()
    expect(page.locator("#toast")).to_contain_text("Saved.")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def hold_first(page, route):
    """Keep the first such request from the server until `release`, as a slow machine would."""
    held = []
    page.route(f"**/api/{route}?*", lambda request: held.append(request), times=1)
    return held


def release(page, held):
    # Playwright tells of requests only during a call.
    wait_for(lambda: page.title() and held)
    held[0].continue_()
