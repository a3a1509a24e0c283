"""The hook's error boundary: whatever happens, the agent goes on."""

from __future__ import annotations

import sys

from cuecard import hosts
from cuecard.base import jsontext, process
from cuecard.hooks import stdin
from cuecard.hosts.host import Host
from cuecard.model.events import Event, Reply


def run_hook(args: list[str]) -> int:
    if process.is_model_run():
        return 0
    printed = ""
    try:
        payload = stdin.read_payload()
        host = hosts.sender_of(payload, _named_host(args))
        event = host.dialect.parse(payload)
        if event and process.SCRATCH_PREFIX not in event.workspace:
            if "--keep-only" in args:
                return _keep(host, event)
            printed = _lines(host, event, Reply())  # What goes out if the next line fails.
            reply = reply_to(host, event, is_unawaited="--unawaited" in args)
            printed = _lines(host, event, reply)
    except (Exception, KeyboardInterrupt) as error:
        from cuecard.store import log

        log.fault("hook", error)
    try:
        if printed:
            sys.stdout.write(printed)
            sys.stdout.flush()
    except (OSError, AttributeError):
        pass  # The host has stopped listening.
    return 0


def _lines(host: Host, event: Event, reply: Reply) -> str:
    shown = host.notice_line(reply.notice) if host.notice_line and reply.notice else None
    lines = [line for line in (shown, host.dialect.render(event, reply)) if line is not None]
    return "".join(jsontext.dumps(line, ascii_only=True) + "\n" for line in lines)


def _keep(host: Host, event: Event) -> int:
    """The launcher has already answered, so whatever the agent is owed must stay owed."""
    from cuecard.hooks import after_tool

    after_tool.note_down(host, event)
    return 0


def _named_host(args: list[str]) -> str:
    """Read `--host NAME`. Anything else is ignored, as a hook may not fail."""
    return " ".join(args).replace("=", " ").partition("--host ")[2].partition(" ")[0]


def reply_to(host: Host, event: Event, *, is_unawaited: bool = False) -> Reply:
    # Most tool events end here, before anything else is imported.
    if event.moment == "approve":
        run = event.run
        if not run or run.kind not in ("shell", "edit"):
            from cuecard.hooks import approval

            return Reply(decision="allow" if approval.is_safe(host, event) else "")
        from cuecard.hooks import guarding

        if not guarding.may_refuse(event, run):
            return Reply()
    if event.moment == "tool":
        from cuecard.hooks import after_tool

        if not after_tool.note_down(host, event):
            return Reply()
    from cuecard.hooks import moments

    return moments.handle(host, event, is_unawaited=is_unawaited)
