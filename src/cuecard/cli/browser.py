"""Opening a page for the user, where that can work."""

from __future__ import annotations

import contextlib
import sys
import threading
import webbrowser

from cuecard.base import paths


def show(url: str) -> None:
    def try_to_open() -> None:
        with contextlib.suppress(OSError, webbrowser.Error):
            webbrowser.open(url)

    # With no display, `webbrowser` would take the terminal over with a text browser.
    if sys.platform != "linux" or any(map(paths.env, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=try_to_open, daemon=True).start()
