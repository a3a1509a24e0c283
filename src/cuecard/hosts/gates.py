"""Shell tests that spare a tool event Python's start, when our marker files show no work for it.

Each skips only on a sign that is there, so with a store that is new or elsewhere the hook runs.
"""

from __future__ import annotations

import sys

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.model.agents_marks import TEAM_FILE
from cuecard.store import layout

# Grok drops a hook that names an unset variable with no default.
_STORE = '"${CUECARD_HOME:-$HOME/.cursor/memory}"'


def _path(area: layout.Area) -> str:
    return f"{_STORE}/{area.name}"


def _holds(marker: layout.Area) -> str:
    """A marker counts only while MEMORY.md is neither edited nor replaced by an older copy."""
    notes = _path(layout.NOTES)
    return f"test {_path(marker)} -nt {notes} -a ! {notes} -ot {_path(layout.NOTES_TIME)}"


def climb_to(name: str) -> str:
    """Go up to the folder that has this file, or else to the top.

    It starts no process, and has no variable of its own, which Grok would take for an unset one.
    """
    return f"while test ! -e {name} -a ! . -ef .. && cd ..; do :; done"


# A pull may bring the team's file at any time, so no marker can speak for it.
# Only Cursor runs a user's hooks outside the project, and it runs Claude Code's too.
_NO_TEAM_FILE = f'cd "${{CURSOR_PROJECT_DIR:-.}}" && {climb_to(TEAM_FILE)} && test ! -e {TEAM_FILE}'
_NO_GUARDS = f"{_holds(layout.NO_GUARDS)} && {_NO_TEAM_FILE}"
_NO_FILE_NOTES = _holds(layout.NO_FILE_NOTES)
_NOTHING_OWED = f"test -d {_path(layout.LIVE_CHATS)} -a ! -d {_path(layout.OWED)}"


class Tools(Record):
    """A host's matchers, by what we want of those tools."""

    guarded: str
    asked: str = ""  # Those that a hook always runs before.
    shell: str = ""  # Needed where a failure has no event of its own.
    files: str = ""  # Empty where a hook must see every run.
    can_be_async: bool = False


def add(config: Json, tools: Tools, before: str = "PreToolUse", after: str = "PostToolUse") -> Json:
    """Split a hooks file's two tool events by tool, and put the tests before their commands."""
    if sys.platform == "win32":
        return config
    hooks = config["hooks"]
    (first,) = hooks[before]
    hooks[before] = [_entry(first, tools.guarded, _NO_GUARDS)]
    if tools.asked:
        hooks[before].append(_entry(first, tools.asked))
    if not tools.files:
        return config
    (second,) = hooks[after]
    hooks[after] = [_entry(second, tools.shell)] if tools.shell else []
    # A note on a file is still of use a step later.
    of_files = _entry(second, tools.files, _NO_FILE_NOTES)
    if tools.can_be_async:
        of_files["hooks"][0]["async"] = True
    hooks[after] += [of_files, _entry(second, "", _NOTHING_OWED)]
    return config


def _entry(model: Json, matcher: str, skip_if: str = "") -> Json:
    (handler,) = model.get("hooks", [model])
    command = f"{skip_if} || {handler['command']}" if skip_if else handler["command"]
    entry: Json = {"matcher": matcher} if matcher else {}
    if "hooks" not in model:  # Cursor's format is flat.
        return {**handler, **entry, "command": command}
    return {**entry, "hooks": [{**handler, "command": command}]}
