"""The command line's error boundary."""

from __future__ import annotations

import importlib
import io
import os
import sys

from cuecard.base.errors import CuecardError, explain
from cuecard.base.redact import redact
from cuecard.cli import commands, output, parsing
from cuecard.store import log, root
from cuecard.userdata import migrations
from cuecard.worker import lanes

# These must work whatever state the store is in.
_WITHOUT_STORE = (
    "completion",
    "doctor",
    "feedback",
    "mcp",
    "demo",
    "install",
    "uninstall",
    "mcp-install",
    "tag",
    "logout",
)
# These pass stored text on wholesale, so they wait until it is all redacted.
_AFTER_REDACTION = (
    "export",
    "pitfalls",
    "show",
    "learn",
    "ledger",
    "review",
    "extract",
    "consolidate",
    "undo",
    "redo",
)


def run_command(argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser = parsing.parser(argv[0] if argv else "")
    try:
        if argv and argv[0] not in commands.COMMANDS and not argv[0].startswith("-"):
            parser.error(parsing.unknown(argv[0]))
        args = parser.parse_args(argv)
    except SystemExit as stop:
        return 1 if stop.code else 0
    if not args.command:
        parser.print_help()
        return 0
    module, _, function = commands.COMMANDS[args.command].handler.partition(".")
    try:
        if args.command not in _WITHOUT_STORE:
            root.check()
            migrations.run_due()
        if args.command in _AFTER_REDACTION:
            lanes.remove_old_secrets()
        return int(getattr(importlib.import_module(f"cuecard.cli.{module}"), function)(args) or 0)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except TimeoutError:
        output.tell("cuecard: another Cuecard process is still at work: try again shortly")
    except (CuecardError, OSError) as error:
        hint = "" if isinstance(error, CuecardError) else " (`cuecard doctor` may say more)"
        output.tell(f"cuecard: {redact(explain(error))}{hint}")
    except Exception as error:
        output.tell(f"cuecard: {log.fault('cli', error)}")
    return 1
