"""Every command: its handler, help, example and arguments."""

from __future__ import annotations

import argparse
from typing import Any, NamedTuple

from cuecard import hosts
from cuecard.cli import times
from cuecard.config import options
from cuecard.notes import form

Argument = tuple[str, dict[str, Any]]


class Command(NamedTuple):
    handler: str
    summary: str
    example: str
    arguments: tuple[Argument, ...] = ()


def _flag(name: str, text: str, **more: object) -> Argument:
    return name, {"action": "store_true", "help": text, **more}


def _value(name: str, text: str, **more: object) -> Argument:
    return name, {"help": text, **more}


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError("expected a whole number above zero")
    return int(text)


def _note_field(field: form.Field) -> Argument:
    if field.kind != "patterns":
        return _value(field.flag, field.for_users, dest=field.name)
    text = f"{field.for_users} (repeatable)"
    return _value(field.flag, text, dest=field.name, action="append", metavar="PATTERN")


def _limit(default: int) -> Argument:
    text = f"at most this many (default: {default})"
    return _value("--limit", text, type=_positive, default=default, metavar="N")


_JSON = _flag("--json", "print JSON")
_DRY_RUN = _flag("--dry-run", "say what would change, and change nothing")
_HOST = _value(
    "--host", "only this host (repeatable)", action="append", choices=hosts.WIRED_NAMES,
    type=options.host_name,
)  # fmt: skip

COMMANDS = {
    "demo": Command(
        "demo.run", "play two chats through the real hooks, in a scratch folder", "demo"
    ),
    "install": Command(
        "setup.install",
        "wire the hosts on this machine; run it again to upgrade",
        "install --host claude",
        (
            _HOST,
            _DRY_RUN,
            _flag("--link", "run this checkout's zipapp rather than a copy"),
            _flag(
                "--project", "wire this repository, for each --host or else Cursor's Cloud Agents"
            ),
            _flag("--downgrade", "replace a newer version that is installed"),
        ),
    ),
    "uninstall": Command(
        "uninstall.run",
        "unwire the hosts, keeping the memory",
        "uninstall",
        (
            _HOST,
            _DRY_RUN,
            _flag("--project", "remove what `install --project` wrote in this repository"),
            _flag("--purge-data", "delete the memory too, after asking"),
            _flag("--yes", "do not ask"),
        ),
    ),
    "completion": Command(
        "completion.run",
        "print a script that completes commands and flags in your shell",
        "completion fish | source",
        (_value("shell", "bash, zsh or fish", choices=("bash", "zsh", "fish")),),
    ),
    "mcp-install": Command(
        "setup.mcp_install", "register the MCP server in ~/.cursor/mcp.json", "mcp-install"
    ),
    "status": Command(
        "status.run", "see if it works, what it gave and cost, and what waits", "status", (_JSON,)
    ),
    "doctor": Command(
        "doctor.run", "check the whole install, and say how to fix what fails", "doctor", (_JSON,)
    ),
    "view": Command(
        "view.run",
        "browse and edit the memory in a local page",
        "view",
        (_flag("--no-open", "print the address without opening a browser"),),
    ),
    "remember": Command(
        "notes.remember",
        "save a note",
        'remember --always "Use uv, never pip"',
        (
            _value("text", "the note", nargs="*"),
            _flag("--global", "for every project", dest="everywhere"),
            _flag("--always", "as a standing rule, given at every chat start"),
            *map(_note_field, form.FIELDS),
            _flag("--stdin", 'read JSON Lines of {"text", "cues": [...]}'),
        ),
    ),
    "list": Command(
        "notes.list_", "list this project's notes, and the global ones", "list", (_JSON,)
    ),
    "learn": Command(
        "learn.run",
        "have a model find what you keep saying in past chats",
        "learn",
        (
            _flag("--all-projects", "read the chats of every project"),
            _flag("--yes", "do not ask before sending"),
            _flag("--dry-run", "say how many chats, prompts and calls it would be"),
            _flag("--json", "with --dry-run: print JSON"),
            _value(
                "--reader",
                "let this host's CLI read the chats of hosts that have none",
                choices=hosts.WIRED_NAMES,
                type=options.host_name,
            ),
            _flag("--ask-agent", "with no CLI at all: print the next request for the agent"),
            _value("--answer", "check and take the agent's answer (- for stdin)", metavar="FILE"),
        ),
    ),
    "ledger": Command(
        "ledger.run",
        "list your remarks on how to work, with counts and quotes",
        "ledger",
        (_JSON,),
    ),
    "review": Command(
        "rules.review",
        "keep, edit or drop new rules, conflicts and stale notes",
        "review",
        (
            _flag("--json", "only list them, as JSON"),
            _flag("--compare", "have a model check the rules against AGENTS.md and the team's now"),
        ),
    ),
    "edit": Command(
        "notes.edit",
        "reword a note or a rule, keeping its cues and guards",
        'edit n1a2b3c4d5e "Staging is on port 7000"',
        (_value("id", "the note's id"), _value("text", "its new words", nargs="+")),
    ),
    "rule": Command(
        "rules.rule",
        "make notes standing rules of your own",
        "rule --off n1a2b3c4d5e",
        (_value("id", "notes' ids", nargs="+"), _flag("--off", "make them plain notes")),
    ),
    "share": Command(
        "team.share",
        "write rules, notes and pitfalls to .cuecard/notes.md, and drop those since forgotten",
        "share n1a2b3c4d5e",
        (
            _value("id", "what to share (default: this project's rules)", nargs="*"),
            _flag("--agents-md", "write rules into AGENTS.md, for teammates without Cuecard"),
            _DRY_RUN,
        ),
    ),
    "team": Command(
        "team.team",
        "list the lines of this repository's .cuecard/notes.md, or mute one for yourself",
        "team",
        (
            _value("--mute", "neither give nor enforce this line", metavar="ID"),
            _value("--unmute", "put it in force again", metavar="ID"),
        ),
    ),
    "search": Command(
        "search.search",
        "search notes and past turns",
        'search "flaky checkout test"',
        (
            _value("query", "what to look for", nargs="+"),
            _limit(10),
            _value(
                "--since", f"only from then on: {times.FORMS}", type=times.since, metavar="WHEN"
            ),
            _value(
                "--host",
                f"only from this host's chats (repeatable): {', '.join(hosts.NAMES)}",
                action="append",
                choices=hosts.NAMES,
                type=options.host_name,
                metavar="HOST",
            ),
            _flag("--all-projects", "in every project"),
            _JSON,
        ),
    ),
    "show": Command(
        "show.run",
        "print a note, a turn or a chat, and how to resume the chat",
        "show t1a2b3c4d5e6",
        (
            _value("id", "any id that Cuecard printed, or gave to an agent"),
            _flag("--chat", "print the whole chat that it came from"),
            _flag("--all-projects", "look in every project"),
            _JSON,
        ),
    ),
    "recall": Command(
        "search.recall",
        "show what a new chat's prompt would be given",
        'recall "deploy to staging"',
        (
            _value("prompt", "the prompt", nargs="+"),
            _JSON,
        ),
    ),
    "last": Command(
        "search.last",
        "show where this project's recent chats stand, newest first",
        "last",
        (_limit(5), _JSON),
    ),
    "pitfalls": Command(
        "pitfalls.run",
        "list the errors that agents met here, and the ways round",
        "pitfalls",
        (_JSON,),
    ),
    "why": Command(
        "notes.why",
        "show where a note came from",
        "why n1a2b3c4d5e",
        (_value("id", "a note's id"), _JSON),
    ),
    "forget": Command(
        "forget.run",
        "remove a note, a turn, a chat or a project",
        "forget n1a2b3c4d5e",
        (
            _value("id", "ids of notes, turns or pitfalls", nargs="*"),
            _value("--chat", "erase a chat, and the notes that rest on it", metavar="ID"),
            _value(
                "--project",
                "erase this project, or the one with this name or tag",
                nargs="?",
                const=".",
                metavar="TAG",
            ),
            _flag("--purge", "clear the store's git history too"),
            _flag("--yes", "do not ask before erasing"),
        ),
    ),
    "undo": Command("notes.undo", "reverse the last change to this project's notes", "undo"),
    "redo": Command("notes.redo", "make the change that `undo` reversed again", "redo"),
    "adopt": Command(
        "adopt.run",
        "give this project the memory that it had before it was renamed or moved",
        "adopt old-name",
        (_value("old", "its former name, folder or tag"),),
    ),
    "import": Command(
        "transfer.import_",
        "take in past transcripts, an export, or a Markdown file's bullets as notes",
        "import",
        (_value("paths", "files or folders (default: every host's transcripts)", nargs="*"),),
    ),
    "export": Command(
        "transfer.export",
        "write everything to one file",
        "export backup.jsonl",
        (
            _value(
                "path",
                "the file (default: standard output, or Documents from a terminal)",
                nargs="?",
            ),
            _flag("--project", "only this project's notes, ledger and chats"),
        ),
    ),
    "sync": Command(
        "learning.sync",
        "do all queued work now, and exchange memory with your other machines",
        "sync",
        (_value("--remote", "your private git repository for that, or `off`", metavar="URL"),),
    ),
    "extract": Command(
        "learning.extract",
        "have a model read unlearned chats now",
        "extract --session ID",
        (
            _value("--session", "only this chat", metavar="ID"),
            _value("--transcript", "only the chat in this file", metavar="PATH"),
            _value("--cwd", "that chat's project folder", metavar="DIR"),
            _flag("--clear-stuck", "drop stale locks and flags"),
        ),
    ),
    "consolidate": Command(
        "learning.consolidate", "fold what was extracted into the notes now", "consolidate"
    ),
    "login": Command(
        "account.login",
        "connect Supermemory",
        "login",
        (_flag("--stdin", "read the key from standard input, with no browser"),),
    ),
    "logout": Command("account.logout", "delete the saved Supermemory key", "logout"),
    "config": Command(
        "configure.config",
        "show the settings and their sources, or set one",
        "config remoteWaitMs 300",
        (
            _value(
                "words",
                "KEY to show it, KEY VALUE to set it, or: unset KEY",
                nargs="*",
                metavar="KEY [VALUE]",
            ),
            _flag("--project", "write this project's file rather than the global one"),
            _JSON,
        ),
    ),
    "trust": Command(
        "configure.trust", "accept this project's key, URL and tag overrides", "trust"
    ),
    "tag": Command("configure.tag", "print the repository tag", "tag", (_JSON,)),
    "pause": Command("pause.pause", "stop recording, recalling and uploading", "pause"),
    "resume": Command(
        "pause.resume", "start again; turns from the pause stay unrecorded", "resume"
    ),
    "feedback": Command("feedback.run", "print diagnostics that are safe to share", "feedback"),
    "hook": Command(
        "",
        "answer one hook event on standard input (hosts run this)",
        "hook --host claude < event.json",
        (_value("--host", "whose event it is, unless the event shows otherwise"),),
    ),
    "mcp": Command("serve.mcp", "serve MCP over standard input and output (hosts run this)", "mcp"),
}

# The order of `--help` and of the manual's page.
GROUPS = {
    "Every day": ("status", "search", "show", "last", "remember", "review", "view"),
    "Get started": ("demo", "install", "learn", "import"),
    "See what it knows": ("list", "why", "recall", "ledger", "pitfalls"),
    "Put it right": ("edit", "rule", "forget", "undo", "redo", "pause", "resume", "adopt"),
    "Share and back up": ("share", "team", "sync", "export", "login", "logout"),
    "Set up and repair": ("config", "trust", "completion", "doctor", "feedback", "uninstall"),
    "For hosts and scripts": ("extract", "consolidate", "tag", "mcp-install", "mcp", "hook"),
}
