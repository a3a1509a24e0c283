import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from support.viewing import viewer


# Not for the whole run: while Playwright is up, no other test could start an event loop.
@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    expect.set_options(timeout=30_000)
    with sync_playwright() as driver:
        chromium = driver.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--no-sandbox"],
            env={"HOME": str(tmp_path_factory.mktemp("browser")), "PATH": "/usr/bin:/bin"},
        )
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, world):
    """Return a function that starts the viewer and opens it, with Playwright's page options."""
    with ExitStack() as stack:

        def start(**options):
            url = stack.enter_context(viewer(world))
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.goto(url)
            return page

        yield start
