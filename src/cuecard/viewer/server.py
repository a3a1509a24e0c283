"""Serving the page on loopback, to whoever holds this run's token."""

from __future__ import annotations

import hmac
import json
import secrets
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError, explain
from cuecard.viewer.api import Api

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.config.projects import Project


_LONGEST_BODY = 100_000


class Viewer(ThreadingHTTPServer):
    def __init__(self, here: Project) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api = Api(here)
        self.token = secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{self.server_port}/?token={self.token}"


def _page(nonce: str) -> str:
    html, css, script = (
        files.packaged("viewer", name) for name in ("page.html", "page.css", "page.js")
    )
    return html.replace(
        "<!-- assets -->",
        f'<style nonce="{nonce}">{css}</style><script nonce="{nonce}" '
        f'type="module">{script}</script>',
    )


class _Handler(BaseHTTPRequestHandler):
    server: Viewer
    timeout = 30

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing: the request line holds the token."""

    def _respond(self) -> None:
        url = urlsplit(self.path)
        port = self.server.server_port
        query = dict(parse_qsl(url.query))
        # The Host check stops a web page that has pointed its own name at this machine.
        is_local = self.headers.get("Host") in (f"127.0.0.1:{port}", f"localhost:{port}")
        routes = self.server.api.changes if self.command == "POST" else self.server.api.reads
        has_token = hmac.compare_digest(query.get("token", "").encode(), self.server.token.encode())
        if not (is_local and has_token):
            self._send(403, {"error": "open the address that `cuecard view` printed"})
        elif url.path == "/":
            self._send(200, None)
        elif handler := routes.get(url.path.removeprefix("/api/")):
            try:
                length = min(max(0, int(self.headers.get("Content-Length", 0))), _LONGEST_BODY)
                body = jsontext.object_in(self.rfile.read(length))
                self._send(
                    200, handler({**query, **{key: str(value) for key, value in body.items()}})
                )
            except (CuecardError, OSError, ValueError) as error:
                self._send(400, {"error": explain(error)})
        else:
            self._send(404, {"error": "no such page"})

    do_GET = do_POST = _respond

    def _send(self, status: int, value: object) -> None:
        nonce = secrets.token_urlsafe(12)
        body = (_page(nonce) if value is None else json.dumps(value)).encode()
        policy = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src "
            "data:; connect-src 'self'; frame-ancestors 'none'"
        )
        self.send_response(status)
        self.send_header(
            "Content-Type", "text/html; charset=utf-8" if value is None else "application/json"
        )
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", policy)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)
