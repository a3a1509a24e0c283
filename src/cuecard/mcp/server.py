"""The MCP server. It answers the handshake itself, and each request in a thread of its own."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from cuecard.core import log, process, store
from cuecard.core.errors import CuecardError, explain
from cuecard.core.jsontext import as_dict, as_str, dicts
from cuecard.core.project import NOWHERE, Project
from cuecard.core.redact import redact, redact_json
from cuecard.core.settings import Settings
from cuecard.core.version import VERSION
from cuecard.mcp import tools, wire, workspace
from cuecard.mcp.proxy import LoggedOut, Proxy
from cuecard.memory import context, note_index

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
# Codex passes on about 250 characters of this, and Grok about 2,000.
_INSTRUCTIONS = (
    "Memory of past chats. Call `recall` before work that history could help, and `remember` for "
    "decisions and hard-won fixes. Pass the project's folder as `workspace`."
)
_RULES_BYTES, _LIST_SECONDS, _ROOTS_ID = 1700, 1.5, "cuecard-roots"
_EMPTY_LISTS = {
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
    "prompts/list": "prompts",
}
_RELAYED = ("resources/", "prompts/", "completion/")


class Server:
    def __init__(self) -> None:
        self._proxy = Proxy(wire.send)
        self._roots: list[str] = []
        self._client: Json = {}
        self._roots_known = threading.Event()
        self._roots_known.set()
        self._is_watching = False
        # Each request still to be answered, and the project that it was passed on for.
        self._open: dict[object, Project | None] = {}

    def serve(self) -> None:
        threads: list[threading.Thread] = []
        for message in wire.received():
            if message.get("method") == "initialize":
                self._open[message.get("id")] = None
                self._answer(message)
            elif "method" in message and "id" in message:
                self._open[message["id"]] = None
                threads = [
                    *filter(threading.Thread.is_alive, threads),
                    _spawn(self._answer, message),
                ]
            else:
                self._note(message)
        self._roots_known.set()
        while self._open and any(thread.is_alive() for thread in threads):
            time.sleep(0.01)

    def _note(self, message: Json) -> None:
        """Take in a notification, or the client's reply to a request."""
        method, params = message.get("method"), as_dict(message.get("params"))
        if message.get("id") == _ROOTS_ID:
            found = dicts(as_dict(message.get("result")).get("roots"))
            self._roots = [
                uri for root in found if (uri := as_str(root.get("uri"))).startswith("file://")
            ]
            self._roots_known.set()
        elif method in ("notifications/initialized", "notifications/roots/list_changed"):
            if "roots" in as_dict(self._client.get("capabilities")):
                self._roots_known.clear()
                wire.send({"id": _ROOTS_ID, "method": "roots/list"})
        elif method == "notifications/cancelled" and isinstance(
            params.get("requestId"), (str, int)
        ):
            if place := self._open.pop(params["requestId"], None):
                _spawn(lambda: self._proxy.session(place).send(message))
        elif not method:
            _spawn(lambda: self._proxy.session(self._place({})).send(message))

    def _answer(self, request: Json) -> None:
        try:
            reply = self._reply(request["method"], as_dict(request.get("params")), request)
        except Exception as error:
            log.fault("remote", error)
            reply = wire.error(
                wire.LOGGED_OUT if isinstance(error, LoggedOut) else wire.FAILED,
                redact(explain(error)),
            )
        if request.get("id") in self._open:  # A cancelled request gets no reply.
            wire.send({**reply, "id": request.get("id")})
            self._open.pop(request.get("id"), None)

    def _reply(self, method: str, params: Json, request: Json) -> Json:
        if method == "initialize":
            return {"result": self._initialize(params)}
        if method in ("ping", "logging/setLevel"):
            return {"result": {}}
        if method == "tools/list":
            return {"result": {"tools": self._list_tools()}}
        if method == "tools/call":
            return self._call(params, request)
        if not method.startswith(_RELAYED):
            return wire.error(wire.NO_SUCH_METHOD, f"no method {method[:80]}")
        if method not in _EMPTY_LISTS:
            return self._pass_on(request, as_dict(redact_json(params)), self._place({}))
        self._settle()
        reply = self._pass_on(request, params, self._place({})) if self._proxy.tools else {}
        return reply if "result" in reply else {"result": {_EMPTY_LISTS[method]: []}}

    def _place(self, params: Json) -> Project:
        if not self._roots_known.wait(0.5):
            self._roots_known.set()
        return workspace.of_call(params, self._roots)

    def _initialize(self, params: Json) -> Json:
        self._client, asked = params, params.get("protocolVersion")
        version = asked if asked in _VERSIONS else _VERSIONS[0]
        offered = {k: v for k, v in as_dict(params.get("capabilities")).items() if k != "roots"}
        self._proxy.hello = {"protocolVersion": version, "capabilities": offered}
        return {
            "protocolVersion": version,
            "capabilities": {
                kind: {"listChanged": True} for kind in ("tools", "resources", "prompts")
            },
            "serverInfo": {"name": "supermemory", "title": "Cuecard", "version": VERSION},
            "instructions": "\n".join([_INSTRUCTIONS, *self._rules()]),
        }

    def _rules(self) -> list[str]:
        """Return the standing rules, unless hooks give them: Grok's cannot, before a tool call."""
        client = as_str(as_dict(self._client.get("clientInfo")).get("name")).lower()
        if client.startswith(("claude", "codex", "cursor")):
            return []
        try:
            store.check()
            place = self._place({})
            note_index.refresh_briefly()
            is_off = (
                store.is_paused()
                or os.environ.get(process.CHILD_MARKER)
                or place.matches(Settings(place.workspace)["exclude"])
            )
            rules = [] if is_off else list(context.rule_lines(place, _RULES_BYTES).values())
        except (CuecardError, OSError) as error:
            log.fault("hook", error)
            return []
        return ["The user's standing rules, newest first:", *rules] if rules else []

    def _settle(self, *, again: bool = False) -> None:
        """Wait briefly for the hosted tools. If they come later, the client is told."""
        is_late = threading.Event()
        with contextlib.suppress(CuecardError):
            self._proxy.session(self._place({}))  # Its slow imports are no part of the wait.

        def refresh() -> None:
            if self._proxy.refresh(self._place({}), again=again) and is_late.is_set():
                _announce_change()

        _spawn(refresh).join(_LIST_SECONDS)
        is_late.set()

    def _list_tools(self) -> list[Json]:
        if os.environ.get(process.CHILD_MARKER):
            return []
        self._settle(again=True)
        if not self._is_watching:
            self._is_watching = True
            _spawn(self._watch_login)
        return tools.LISTED + [
            tool for tool in self._proxy.tools if tool.get("name") not in tools.NAMES
        ]

    def _watch_login(self) -> None:
        while True:
            time.sleep(1)
            if self._proxy.refresh(self._place({})):
                _announce_change()

    def _call(self, params: Json, request: Json) -> Json:
        if not (name := as_str(params.get("name"))):
            return wire.error(wire.INVALID_PARAMS, "tools/call needs the tool's `name`")
        if name in tools.NAMES:
            try:
                text, failed = (
                    tools.call(name, as_dict(params.get("arguments")), self._place(params)),
                    False,
                )
            except (CuecardError, OSError) as error:
                text, failed = redact(explain(error)), True
            return {"result": {"content": [{"type": "text", "text": text}], "isError": failed}}
        place = self._place({**params, "arguments": {}})
        if place.tag == NOWHERE and Settings()["localOnly"]:
            raise CuecardError(
                "localOnly is set and this host did not say which project is open, so nothing is "
                "sent"
            )
        self._proxy.refresh(place)
        return self._pass_on(request, self._proxy.prepared(params, place), place)

    def _pass_on(self, request: Json, params: Json, place: Project) -> Json:
        session = self._proxy.session(place)
        if request["id"] not in self._open:
            return {}
        self._open[request["id"]] = place
        return session.send({**request, "params": params})


def _announce_change() -> None:
    for kind in ("tools", "resources", "prompts"):
        wire.send({"method": f"notifications/{kind}/list_changed"})


def _spawn(work: Callable[..., object], *args: object) -> threading.Thread:
    def guarded() -> None:
        try:
            work(*args)
        except Exception as error:
            log.fault("remote", error)

    thread = threading.Thread(target=guarded, daemon=True)
    thread.start()
    return thread
