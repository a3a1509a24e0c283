"""Starting the viewer, and a browser for it."""

import shutil
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright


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


@contextmanager
def page_of(world, **options):
    with viewer(world) as url, sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--no-sandbox"]
        )
        page = browser.new_page(**options)
        expect.set_options(timeout=30_000)
        page.goto(url)
        yield page
        browser.close()
