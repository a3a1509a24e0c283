"""The MCP server. It answers the handshake itself, and each request in a thread of its own."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable

from cuecard.base import process
from cuecard.base.errors import CuecardError, explain
from cuecard.base.jsontext import as_dict, as_str, dicts, first_str
from cuecard.base.redact import redact, redact_json
from cuecard.base.version import VERSION
from cuecard.config import policy
from cuecard.hosts.file_changes import SERVER
from cuecard.mcp import greeting, stateless, tools, wire, workspace
from cuecard.mcp.proxy import LoggedOut, Proxy
from cuecard.store import log, root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.config.policy import Policy
    from cuecard.remote.hosted import Session

_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
_LIST_SECONDS = 1.5  # A host waits for the tool list before its first prompt.
_ROOTS_ID = "cuecard-roots"
_EMPTY_LISTS = {
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
    "prompts/list": "prompts",
}
_LISTS = ("tools", "resources", "prompts")
_CAPABILITIES = {kind: {"listChanged": True} for kind in _LISTS}
_IDENTITY = {"name": SERVER, "title": "Cuecard", "version": VERSION}
_RELAYED = ("resources/", "prompts/", "completion/")


class Server:
    def __init__(self) -> None:
        self._proxy = Proxy(wire.send)
        self._roots: list[str] = []
        self._client: Json = {}
        self._roots_known = threading.Event()
        self._roots_known.set()
        self._is_watching = False
        self._is_stateless = False
        self._listeners: dict[object, list[str]] = {}  # The lists that each wants to hear of.
        # Each request still to be answered, and the session that it was passed on to.
        self._open: dict[object, Session | None] = {}

    def serve(self) -> None:
        threads: list[threading.Thread] = []
        for message, respond in wire.received():
            if message.get("method") == "initialize" and "id" in message:
                self._open[message["id"]] = None
                self._answer(message, respond)
            elif message.get("method") == "subscriptions/listen" and "id" in message:
                asked = as_dict(message.get("params"))
                self._listeners[message["id"]] = stateless.subscribe(message["id"], asked)
                respond(None)
            elif "method" in message and "id" in message:
                self._open[message["id"]] = None
                threads = [
                    *filter(threading.Thread.is_alive, threads),
                    _spawn(self._answer, message, respond),
                ]
            else:
                self._note(message)
                respond(None)
        self._roots_known.set()
        while self._open and any(thread.is_alive() for thread in threads):
            time.sleep(0.01)

    def _note(self, message: Json) -> None:
        """Take in a notification, or the client's reply to a request."""
        method = message.get("method")
        cancelled = as_dict(message.get("params")).get("requestId")
        if message.get("id") == _ROOTS_ID:
            found = dicts(as_dict(message.get("result")).get("roots"))
            uris = [first_str(entry, "uri") for entry in found]
            self._roots = [uri for uri in uris if uri.startswith("file://")]
            self._roots_known.set()
        elif method in ("notifications/initialized", "notifications/roots/list_changed"):
            if "roots" in as_dict(self._client.get("capabilities")):
                self._roots_known.clear()
                wire.send({"id": _ROOTS_ID, "method": "roots/list"})
        elif method == "notifications/cancelled" and isinstance(cancelled, (str, int)):
            self._listeners.pop(cancelled, None)
            if session := self._open.pop(cancelled, None):
                _spawn(session.send, message)
        elif not method:
            _spawn(lambda: self._proxy.session(self._policy({})).send(message))

    def _answer(self, request: Json, respond: wire.Respond) -> None:
        try:
            reply = self._in_its_revision(request)
        except Exception as error:
            code = wire.LOGGED_OUT if isinstance(error, LoggedOut) else wire.FAILED
            reply = wire.error(code, log.fault("remote", error))
        if "error" in reply and stateless.is_spoken_by(request):
            reply["error"] = stateless.with_current_code(as_dict(reply["error"]))
        is_cancelled = request["id"] not in self._open
        respond(None if is_cancelled else {**reply, "id": request["id"]})
        self._open.pop(request["id"], None)

    def _in_its_revision(self, request: Json) -> Json:
        method = request["method"]
        params = as_dict(request.get("params"))
        version = stateless.version_of(params)
        if version in ("", *_VERSIONS) and method != "server/discover":
            return self._reply(method, params, request)
        if version not in ("", stateless.VERSION):
            return stateless.refusal(version, _VERSIONS)
        self._is_stateless = True
        if method == "server/discover":
            reply = {"result": self._greeting(stateless.client_of(params))}
            reply["result"]["supportedVersions"] = [stateless.VERSION, *_VERSIONS]
        else:
            reply = self._reply(method, stateless.for_hosted(params), request)
        if "result" in reply:
            reply["result"] = stateless.completed(method, as_dict(reply["result"]), _IDENTITY)
        return reply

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
            return self._pass_on(request, as_dict(redact_json(params)), self._policy({}))
        self._settle()
        if self._proxy.tools:
            reply = self._pass_on(request, params, self._policy({}))
            if "result" in reply:
                return reply
        return {"result": {_EMPTY_LISTS[method]: []}}

    def _policy(self, params: Json) -> Policy:
        """Return the policy of the project that a request is about, as it is at this moment."""
        if not self._roots_known.wait(0.5):
            self._roots_known.set()
        return policy.for_workspace(workspace.of_call(params, self._roots))

    def _initialize(self, params: Json) -> Json:
        self._client = params
        asked = params.get("protocolVersion")
        client = first_str(as_dict(params.get("clientInfo")), "name")
        version = asked if asked in _VERSIONS else _VERSIONS[0]
        offered = {k: v for k, v in as_dict(params.get("capabilities")).items() if k != "roots"}
        self._proxy.hello = {"protocolVersion": version, "capabilities": offered}
        self._is_stateless = False
        return {"protocolVersion": version, "serverInfo": _IDENTITY, **self._greeting(client)}

    def _greeting(self, client: str) -> Json:
        instructions = greeting.instructions(client, lambda: self._policy({}))
        return {"capabilities": _CAPABILITIES, "instructions": instructions}

    def _announce_change(self) -> None:
        for kind in _LISTS:
            method = f"notifications/{kind}/list_changed"
            if not self._is_stateless:
                wire.send({"method": method})
            for listener, kinds in list(self._listeners.items()):
                if kind in kinds:
                    stateless.notify(listener, method)

    def _settle(self, *, again: bool = False) -> None:
        """Wait briefly for the hosted tools. If they come later, the client is told."""
        is_late = threading.Event()
        with contextlib.suppress(CuecardError):
            self._proxy.session(self._policy({}))  # Its slow imports are no part of the wait.

        def refresh() -> None:
            if self._proxy.refresh(self._policy({}), again=again) and is_late.is_set():
                self._announce_change()

        _spawn(refresh).join(_LIST_SECONDS)
        is_late.set()

    def _list_tools(self) -> list[Json]:
        if process.is_model_run():
            return []
        self._settle(again=True)
        if not self._is_watching:
            self._is_watching = True
            _spawn(self._watch_login)
        hosted_tools = [tool for tool in self._proxy.tools if tool.get("name") not in tools.BY_NAME]
        return [tool.listing for tool in tools.BY_NAME.values()] + hosted_tools

    def _watch_login(self) -> None:
        while True:
            time.sleep(1)
            if self._proxy.refresh(self._policy({})):
                self._announce_change()

    def _call(self, params: Json, request: Json) -> Json:
        if not (name := as_str(params.get("name"))):
            return wire.error(wire.INVALID_PARAMS, "tools/call needs the tool's `name`")
        if name in tools.BY_NAME:
            return {"result": self._call_own(name, params)}
        # A hosted tool's arguments are its own, even one called `workspace`.
        permits = self._policy({**params, "arguments": {}})
        self._proxy.refresh(permits)
        if not self._proxy.may_have(name):
            return wire.error(wire.INVALID_PARAMS, f"there is no tool {name[:80]!r}")
        self._proxy.session(permits)  # Being logged out is the first thing to say.
        permits.may_send_for_agent.require()
        return self._pass_on(request, self._proxy.prepared(params, permits), permits)

    def _call_own(self, name: str, params: Json) -> Json:
        is_error = False
        try:
            root.prepare()
            text = tools.BY_NAME[name].run(as_dict(params.get("arguments")), self._policy(params))
        except (CuecardError, OSError) as error:
            text = redact(explain(error))
            is_error = True
        return {"content": [{"type": "text", "text": text}], "isError": is_error}

    def _pass_on(self, request: Json, params: Json, permits: Policy) -> Json:
        session = self._proxy.session(permits)
        if request["id"] not in self._open:
            return {}
        self._open[request["id"]] = session
        return session.send({**request, "params": params})


def _spawn(work: Callable[..., object], *args: object) -> threading.Thread:
    def guarded() -> None:
        with log.Spared("remote"):
            work(*args)

    thread = threading.Thread(target=guarded, daemon=True)
    thread.start()
    return thread
