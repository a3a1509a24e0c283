"""Supermemory's hosted tools beside ours. The key is read afresh, so a login needs no restart."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from cuecard.base import clock
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import as_dict, dicts, first_str
from cuecard.base.redact import redact_json
from cuecard.remote import accounts
from cuecard.store import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.config.policy import Policy
    from cuecard.remote.hosted import Session

# They may be called before, or without, being listed.
KNOWN_TOOLS = (
    "search_memory", "add_memory", "get_profile", "listMemories", "list_memories", "listDocuments",
    "list_documents", "getDocument", "get_document", "listSpaces", "list_spaces", "whoAmI",
    "who_am_i", "set-active-tag", "select-space",
)  # fmt: skip
_TAG_ARGUMENTS = ("containerTag", "namespace")
# Here the tag is the thing being chosen, for the whole account.
_TAG_IS_NOT_OURS = ("set-active-tag", "select-space")


class LoggedOut(CuecardError):
    pass


class Proxy:
    def __init__(self, relay: Callable[[Json], None]) -> None:
        self.hello: Json = {"protocolVersion": "2025-06-18", "capabilities": {}}
        self.tools: list[Json] = []
        self._relay = relay
        self._sessions: dict[tuple[str, str], Session] = {}
        self._lock = threading.Lock()
        self._listing = threading.Lock()
        self._listed: Session | None = None  # Whose tools those are.
        self._tried: Session | None = None
        self._failures = 0
        self._next_try = 0.0

    def session(self, permits: Policy) -> Session:
        """Every request to the hosted server starts here."""
        settings = permits.settings
        account = accounts.current(settings)
        if not account:
            raise LoggedOut(
                "not logged in to Supermemory: run `cuecard login`, or set SUPERMEMORY_API_KEY"
            )
        permits.may_send.require()
        from cuecard.remote import hosted, rest

        if not (settings.mcp_url or rest.is_hosted(account.url)):
            raise CuecardError(
                "a self-hosted key is not sent to the hosted MCP server: set SUPERMEMORY_MCP_URL"
            )
        target = (settings.mcp_url or hosted.DEFAULT_URL, account.key)
        with self._lock:
            if target not in self._sessions:
                self._sessions[target] = hosted.Session(*target, self.hello, self._relay)
            return self._sessions[target]

    def refresh(self, permits: Policy, *, again: bool = False) -> bool:
        """List the hosted tools if the login has changed, or `again`. Say whether they differ."""
        with self._listing:
            before = self.tools
            try:
                session = self.session(permits)
            except CuecardError:
                self.tools = []
                self._listed = None
                self._tried = None
                return bool(before)
            # A rejected key does not get better by itself.
            is_resting = session.is_rejected or time.monotonic() < self._next_try
            just_failed = self._tried is session and is_resting
            if again or not (session is self._listed or just_failed):
                self._list(session)
            return self.tools != before

    def _list(self, session: Session) -> None:
        self._tried = session
        try:
            self.tools = _all_tools(session)
            self._listed = session
            self._failures = 0
        except CuecardError as error:
            self._failures += 1
            self._next_try = time.monotonic() + clock.backoff(self._failures) / 2
            log.fault("remote", error)

    def prepared(self, params: Json, permits: Policy) -> Json:
        """Redact a call's arguments, and fill in the project's tag where the tool takes one."""
        arguments = as_dict(redact_json(as_dict(params.get("arguments"))))
        slot = self._tag_argument(first_str(params, "name"))
        tag = accounts.canonical_tag(permits.settings, permits.project)
        if not first_str(arguments, *_TAG_ARGUMENTS):
            if params.get("name") == "add_memory" and not (slot and tag):
                raise CuecardError(
                    "nothing was sent, as it would go to no project: pass the tag from "
                    "<supermemory-context> as `containerTag`"
                )
            if slot and tag:
                arguments[slot] = tag
        return {**params, "arguments": arguments}

    def may_have(self, name: str) -> bool:
        return name in KNOWN_TOOLS or any(tool.get("name") == name for tool in self.tools)

    def _tag_argument(self, name: str) -> str:
        for tool in self.tools:
            if tool.get("name") == name and name not in _TAG_IS_NOT_OURS:
                takes = as_dict(as_dict(tool.get("inputSchema")).get("properties"))
                return next((argument for argument in _TAG_ARGUMENTS if argument in takes), "")
        return ""


def _all_tools(session: Session) -> list[Json]:
    pages = [session.ask("tools/list", {})]
    while pages[-1].get("nextCursor") and len(pages) < 50:
        pages.append(session.ask("tools/list", {"cursor": pages[-1]["nextCursor"]}))
    return [tool for page in pages for tool in dicts(page.get("tools"))]
