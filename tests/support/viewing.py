"""Starting the viewer, and finding one's way round its page."""

import subprocess
from contextlib import contextmanager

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


def row_of(page, text):
    return page.locator("#list > li > button", has_text=text).first


def show(page, view, row=None):
    """Go to a tab, and open the first row that holds the text `row`."""
    page.locator("nav").get_by_role("button", name=view).click()
    if row:
        row_of(page, row).click()


def text_of(page):
    return page.get_by_label("The note's text")
