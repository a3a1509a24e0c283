"""Getting a key from the browser, and keeping it."""

from __future__ import annotations

import hmac
import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from urllib.parse import parse_qs, quote, urlsplit

from cuecard.base import clock, config_files, files, paths
from cuecard.base.errors import CuecardError
from cuecard.remote import accounts
from cuecard.store import root

PORT = 19878
_CONNECT_PAGE = "https://console.supermemory.ai/auth/connect"
_DONE_PAGE = b"<!doctype html><title>Cuecard</title><p>Connected. You can close this tab."


def is_key(text: str) -> bool:
    return text.startswith("sm_") and text.isascii() and text.isprintable() and " " not in text


def save(key: str) -> None:
    if not is_key(key):
        raise CuecardError("that is not a Supermemory key, which starts with sm_")
    files.write(
        accounts.credentials_path(), config_files.render({"apiKey": key, "createdAt": clock.iso()})
    )
    os.chmod(os.path.dirname(accounts.credentials_path()), 0o700)
    adopt(key)


def adopt(key: str) -> None:
    """Record that the user has heard what this login uploads."""
    root.prepare()
    files.write(accounts.own_login_path(key), "")


@contextmanager
def listening(keys: Queue[str]) -> Iterator[str]:
    """Serve the callback, putting a good key on the queue. Yield the URL to open."""
    state = secrets.token_urlsafe(24)

    class Callback(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            url = urlsplit(self.path)
            query = {name: values[0] for name, values in parse_qs(url.query).items()}
            key = query.get("apikey") or query.get("api_key", "")
            if url.path != "/callback":
                self.send_error(404)
            elif not hmac.compare_digest(query.get("state", "").encode(), state.encode()):
                self.send_error(400, "This is not the login that Cuecard started")
            elif not is_key(key):
                self.send_error(400, "That is not a Supermemory key")
            else:
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.send_header("Content-Length", str(len(_DONE_PAGE)))
                self.end_headers()
                self.wfile.write(_DONE_PAGE)
                keys.put(key)

        def log_message(self, format: str, *args: object) -> None:
            """Log nothing: the request line holds the key."""

    try:
        server = ThreadingHTTPServer(("127.0.0.1", PORT), Callback)
    except OSError as error:
        raise CuecardError(
            f"port {PORT} is busy: close the other login, or use `login --stdin`"
        ) from error
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    callback = quote(f"http://localhost:{PORT}/callback?state={state}", safe="")
    page = paths.env("SUPERMEMORY_AUTH_URL") or _CONNECT_PAGE
    try:
        yield f"{page}?callback={callback}&client=cursor"
    finally:
        server.shutdown()
        server.server_close()
