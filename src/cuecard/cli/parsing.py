"""The command line's parser and its help, made from the table of commands."""

from __future__ import annotations

import argparse
import shutil
import textwrap

from cuecard.base.version import VERSION
from cuecard.cli.commands import COMMANDS, GROUPS

_NARROWEST = 50


def _overview() -> str:
    width = max(_NARROWEST, shutil.get_terminal_size().columns - 2)
    longest = max(map(len, COMMANDS))
    lines = ["Memory for coding agents."]
    for title, names in GROUPS.items():
        lines += ["", f"{title}:"]
        for name in names:
            start = f"    {name:<{longest}}  "
            lines += textwrap.wrap(
                COMMANDS[name].summary,
                width,
                initial_indent=start,
                subsequent_indent=" " * len(start),
            )
    return "\n".join(lines)


def unknown(typed: str) -> str:
    """Word the error for a name that is no command's."""
    import difflib

    guesses = difflib.get_close_matches(typed, COMMANDS, n=1)
    hint = f"did you mean `{guesses[0]}`?" if guesses else "`cuecard --help` lists them"
    return f"there is no command {typed[:40]!r}: {hint}"


def parser(chosen: str = "") -> argparse.ArgumentParser:
    """If `chosen` names a command, leave out the others, which take time to build."""
    top = argparse.ArgumentParser(
        prog="cuecard",
        usage="cuecard COMMAND ...",
        description=None if chosen in COMMANDS else _overview(),
        epilog="`cuecard COMMAND --help` has a command's flags, and an example.\n"
        "New here? Try `cuecard demo`, then `cuecard install`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"cuecard {VERSION}")
    group = top.add_subparsers(
        prog="cuecard", dest="command", metavar="COMMAND", help=argparse.SUPPRESS
    )
    for name in [chosen] if chosen in COMMANDS else COMMANDS:
        command = COMMANDS[name]
        about = command.summary[0].upper() + command.summary[1:] + "."
        own = group.add_parser(
            name, description=about, epilog=f"example: cuecard {command.example}"
        )
        for argument, details in command.arguments:
            own.add_argument(argument, **details)
    return top
