"""`view`."""

from __future__ import annotations

import contextlib
from argparse import Namespace

from cuecard.cli import browser, output
from cuecard.store import root
from cuecard.viewer.server import Viewer


def run(args: Namespace) -> None:
    root.prepare()
    with Viewer(output.here()) as server, contextlib.suppress(KeyboardInterrupt):
        output.say(server.url)
        output.tell("Only this machine can open it, and only with that address. Ctrl-C stops it.")
        if not args.no_open:
            browser.show(server.url)
        server.serve_forever()
