"""Our entries in a host's hooks file, among other people's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cuecard.base import config_files
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, as_dict, as_list, as_str, dicts, first_str
from cuecard.install.changes import Changes


def is_ours(command: str) -> bool:
    """Earlier releases' commands count too, so that `install` replaces them."""
    is_start_script = "start.py" in command and " hook --host " in command
    is_named = "cuecard.pyz" in command or "cuecard/dist/launch." in command
    return is_start_script or (is_named and " hook" in command)


def read(changes: Changes, path: str) -> Json:
    config = changes.config(path)
    events = config.get("hooks") or {}
    if not (
        isinstance(events, dict) and all(isinstance(entries, list) for entries in events.values())
    ):
        raise CuecardError(f'{path}: "hooks" must map each event to a list')
    return config


def commands(config: Json) -> dict[str, list[str]]:
    """Return each event's commands, from Cursor's flat format or the nested one."""
    found: dict[str, list[str]] = {}
    for event, entries in as_dict(config.get("hooks")).items():
        for entry in dicts(entries):
            for handler in dicts(entry.get("hooks")) or [entry]:
                found.setdefault(event, []).append(first_str(handler, "command"))
    return found


def our_commands(path: str) -> dict[str, str]:
    """Return the first command of ours that a file has for each event."""
    found: dict[str, str] = {}
    for event, listed in commands(config_files.read_or_empty(path)).items():
        for command in filter(is_ours, listed):
            found.setdefault(event, command)
    return found


def without(config: Json, is_unwanted: Callable[[str], bool]) -> Json:
    """Remove entries by their command, and any list that this leaves empty."""

    def kept(entries: list[Any]) -> list[Any]:
        found = []
        for entry in entries:
            if group := as_list(as_dict(entry).get("hooks")):
                if rest := kept(group):
                    found.append({**entry, "hooks": rest})
            elif not is_unwanted(as_str(as_dict(entry).get("command"))):
                found.append(entry)
        return found

    events = as_dict(config.get("hooks"))
    if not events:
        return config
    left = {
        event: kept(entries) for event, entries in events.items() if kept(entries) or not entries
    }
    if left:
        return {**config, "hooks": left}
    return {key: value for key, value in config.items() if key != "hooks"}


def with_ours(config: Json, ours: Json) -> Json:
    """Add our entries. Where they are all there already, the order is left alone."""
    rest = without(config, is_ours)
    present = without(config, lambda command: not is_ours(command)).get("hooks", {})
    if {event: entries for event, entries in as_dict(present).items() if entries} == ours["hooks"]:
        return config
    events = as_dict(rest.get("hooks"))
    merged = {
        event: [*events.get(event, []), *ours["hooks"].get(event, [])]
        for event in {**events, **ours["hooks"]}
    }
    return {
        **config,
        **{key: config.get(key, value) for key, value in ours.items()},
        "hooks": merged,
    }
