"""Serving the page on loopback, to whoever holds this run's token."""

from __future__ import annotations

import hmac
import json
import secrets
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import resources
from urllib.parse import parse_qsl, urlsplit

from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError, explain
from cuecard.base.redact import redact, redact_stored
from cuecard.config.projects import Project
from cuecard.store import log, redaction_mark
from cuecard.viewer.api import Api

_LONGEST_BODY = 1_000_000
# They hold no data, so they need no token.
_SCRIPTS = {path.name for path in (resources.files("cuecard.viewer") / "js").iterdir()}
_STYLES = ("page.css", "notes.css")


class Viewer(ThreadingHTTPServer):
    def __init__(self, here: Project) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api = Api(here)
        self.token = secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{self.server_port}/?token={self.token}"


def _page(name: str, nonce: str) -> str:
    rules = "\n".join(files.packaged("viewer", sheet) for sheet in _STYLES)
    style = f'<style nonce="{nonce}">{rules}</style>'
    return files.packaged("viewer", name).replace("<!-- style -->", style)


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
        script = url.path.removeprefix("/js/")
        if is_local and script in _SCRIPTS:
            self._send(200, "text/javascript", files.packaged("viewer", "js", script))
        elif url.path == "/":
            is_allowed = is_local and has_token
            nonce = secrets.token_urlsafe(12)
            page = _page("page.html" if is_allowed else "locked.html", nonce)
            self._send(200 if is_allowed else 403, "text/html", page, nonce)
        elif not (is_local and has_token):
            self._answer(403, {"error": "open the address that `cuecard view` printed"})
        elif handler := routes.get(url.path.removeprefix("/api/")):
            try:
                self._answer(200, handler(self.server.api.request({**query, **self._body()})))
            except (CuecardError, OSError, ValueError) as error:
                self._answer(400, {"error": redact(explain(error))})
            except Exception as error:
                self._answer(500, {"error": log.fault("viewer", error)})
        else:
            self._answer(404, {"error": "no such page"})

    do_GET = do_POST = _respond

    def _body(self) -> dict[str, str]:
        length = max(0, int(self.headers.get("Content-Length", 0)))
        if length > _LONGEST_BODY:
            raise CuecardError(f"a change holds at most {_LONGEST_BODY:,} bytes")
        fields = jsontext.object_in(self.rfile.read(length))
        return {key: str(value) for key, value in fields.items()}

    def _answer(self, status: int, value: object) -> None:
        if redaction_mark.is_behind():
            value = redact_stored(value)
        self._send(status, "application/json", json.dumps(value))

    def _send(self, status: int, kind: str, text: str, nonce: str = "none") -> None:
        body = text.encode()
        policy = (
            f"default-src 'none'; script-src 'self'; style-src 'nonce-{nonce}'; img-src data:; "
            "connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
        )
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", policy)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("X-DNS-Prefetch-Control", "off")  # Of the links in replies.
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)
