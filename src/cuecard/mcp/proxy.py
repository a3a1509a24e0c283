"""Supermemory's hosted tools beside ours. The key is read afresh, so a login needs no restart."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from cuecard.core import log
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_dict, as_str, dicts
from cuecard.core.project import Project
from cuecard.core.redact import redact_json
from cuecard.core.settings import Settings
from cuecard.remote import account

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.remote.hosted import Session

_RETRY_SECONDS = 15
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
        self._lock, self._listing = threading.Lock(), threading.Lock()
        self._listed: Session | None = None
        self._tried: tuple[Session | None, float] = (None, 0.0)

    def session(self, place: Project) -> Session:
        settings = Settings(place.workspace)
        if not (user := account.current(settings)):
            raise LoggedOut(
                "not logged in to Supermemory: run `cuecard login`, or set SUPERMEMORY_API_KEY"
            )
        if place.matches(settings["localOnly"] + settings["exclude"]):
            raise CuecardError(
                "this project is localOnly, so it stays off Supermemory: use the local tools"
            )
        from cuecard.remote import hosted, rest

        if not (settings["mcpUrl"] or rest.is_hosted(user.url)):
            raise CuecardError(
                "a self-hosted key is not sent to the hosted MCP server: set SUPERMEMORY_MCP_URL"
            )
        target = (settings["mcpUrl"] or hosted.DEFAULT_URL, user.key)
        with self._lock:
            if target not in self._sessions:
                self._sessions[target] = hosted.Session(*target, self.hello, self._relay)
            return self._sessions[target]

    def refresh(self, place: Project, *, again: bool = False) -> bool:
        """List the hosted tools if the login has changed, or `again`. Say whether they differ."""
        with self._listing:
            before = self.tools
            try:
                session = self.session(place)
            except CuecardError:
                self.tools, self._listed, self._tried = [], None, (None, 0.0)
                return bool(before)
            just_failed = (
                self._tried[0] is session and time.monotonic() < self._tried[1] + _RETRY_SECONDS
            )
            if again or not (session is self._listed or just_failed):
                self._tried = (session, time.monotonic())
                try:
                    self.tools, self._listed = _all_tools(session), session
                except CuecardError as error:
                    log.fault("remote", error)
            return self.tools != before

    def prepared(self, params: Json, place: Project) -> Json:
        """Redact a call's arguments, and fill in the project's tag where the tool takes one."""
        arguments = as_dict(params.get("arguments"))
        cleaned = as_dict(redact_json(arguments))
        tool = next((tool for tool in self.tools if tool.get("name") == params.get("name")), {})
        takes = as_dict(as_dict(tool.get("inputSchema")).get("properties"))
        slot = next((name for name in _TAG_ARGUMENTS if name in takes), "")
        is_given = (
            as_str(*map(arguments.get, _TAG_ARGUMENTS)) or tool.get("name") in _TAG_IS_NOT_OURS
        )
        if (
            slot
            and not is_given
            and (tag := account.canonical_tag(Settings(place.workspace), place))
        ):
            cleaned[slot] = tag
        return {**params, "arguments": cleaned}


def _all_tools(session: Session) -> list[Json]:
    pages = [session.ask("tools/list", {})]
    while pages[-1].get("nextCursor") and len(pages) < 50:
        pages.append(session.ask("tools/list", {"cursor": pages[-1]["nextCursor"]}))
    return [tool for page in pages for tool in dicts(page.get("tools"))]
