"""`login` and `logout`."""

from __future__ import annotations

import contextlib
import getpass
import queue
import sys
import threading
from argparse import Namespace

from cuecard import hosts
from cuecard.base import config_files, files
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import as_str
from cuecard.cli import browser, output, setup
from cuecard.config.settings import Settings
from cuecard.remote import accounts
from cuecard.remote import login as logging_in

_PATIENCE_SECONDS = 120


def login(args: Namespace) -> None:
    saved = as_str(config_files.read_or_empty(accounts.credentials_path()).get("apiKey")).strip()
    if saved:
        logging_in.adopt(saved)
        output.say("Already logged in. To change the key, run `cuecard logout` first.")
    else:
        logging_in.save(_typed_key() if args.stdin else _browser_key())
        output.say("Logged in.")
    allowed = accounts.upload_hosts(Settings())
    labels = ", ".join(hosts.load(name).label for name in hosts.NAMES if name in allowed)
    output.say(
        f"From now on, the prompts and replies of your chats in {labels or 'no host'} are "
        "uploaded to Supermemory, with secrets removed. Earlier chats are not. `uploadHosts` and "
        "`localOnly` in `cuecard config` narrow this."
    )
    setup.follow_key()


def _typed_key() -> str:
    if sys.stdin.isatty():
        return getpass.getpass("Key: ").strip()
    return files.decode(sys.stdin.buffer.read(4096)).strip()


def _browser_key() -> str:
    """Wait for the browser's callback, or for a key on standard input, whichever comes first."""
    keys: queue.Queue[str] = queue.Queue()
    with logging_in.listening(keys) as url:
        output.tell(f"Open this to connect Supermemory, or paste a key here:\n{url}")
        threading.Thread(target=_read_keys, args=(keys,), daemon=True).start()
        try:
            key = keys.get(timeout=0.2)
        except queue.Empty:
            browser.show(url)
            try:
                key = keys.get(timeout=_PATIENCE_SECONDS)
            except queue.Empty:
                raise CuecardError(
                    f"no login within {_PATIENCE_SECONDS} s: try again, or use `login --stdin`"
                ) from None
    return key


def _read_keys(keys: queue.Queue[str]) -> None:
    # Unbuffered: a buffered read holds a lock that would stall the exit.
    with contextlib.suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stream:
        if typed := files.decode(stream.readline(4096)).replace("\0", "").strip():
            keys.put(typed)


def logout(args: Namespace) -> None:
    output.say(
        "Logged out." if files.remove(accounts.credentials_path()) else "There was no saved key."
    )
    output.say("What is stored in Supermemory remains, and local memory goes on.")
    settings = Settings(output.here().workspace)
    if settings.api_key:
        output.say(f"A key is still set by {settings.sources['apiKey']}.")
    setup.follow_key()
