"""The hook's error boundary: whatever happens, the agent goes on."""

from __future__ import annotations

import os
import sys

from cuecard import hosts
from cuecard.core import jsontext, process
from cuecard.core.errors import CuecardError
from cuecard.hooks import chat_state, stdin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Event, Host


def run_hook() -> int:
    reply = None
    try:
        if not os.environ.get(process.CHILD_MARKER):
            payload = stdin.read_payload()
            if not (host := hosts.sender_of(payload)):
                raise CuecardError("the payload names no hook event")
            if (event := host.parse(payload)) and process.SCRATCH_PREFIX not in event.workspace:
                reply = host.render(event, "", "")
                reply = _answer(host, event)
    except (Exception, KeyboardInterrupt) as error:
        from cuecard.core import log

        log.fault("hook", error)
    try:
        if reply is not None:
            sys.stdout.write(jsontext.dumps(reply, ascii_only=True) + "\n")
            sys.stdout.flush()
    except (OSError, AttributeError):
        pass  # The host has stopped listening.
    return 0


def _answer(host: Host, event: Event) -> Json | None:
    if event.moment == "approve":
        from cuecard.hooks import approval

        return host.approval() if approval.is_safe(event.tool, event.tool_input) else None
    # Most tool events end here, before anything else is imported.
    if event.moment == "tool" and chat_state.is_settled(event):
        return host.render(event, "", "")
    from cuecard.hooks import moments

    return host.render(event, *moments.handle(host, event))
