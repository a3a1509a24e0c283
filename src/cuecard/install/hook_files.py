"""Our entries in a host's hooks file, among other people's."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cuecard.core import config_files
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_dict, as_list, as_str, dicts

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def is_ours(command: str) -> bool:
    return "cuecard.pyz" in command and " hook" in command


def read(path: str) -> Json:
    config = config_files.read(path, to_rewrite=True)
    events = config.get("hooks") or {}
    if not (
        isinstance(events, dict) and all(isinstance(entries, list) for entries in events.values())
    ):
        raise CuecardError(f'{path}: "hooks" must map each event to a list')
    return config


def commands(config: Json) -> dict[str, list[str]]:
    """Return each event's commands, from Cursor's flat format or the nested one."""
    return {
        event: [
            as_str(h.get("command"))
            for entry in dicts(entries)
            for h in dicts(entry.get("hooks")) or [entry]
        ]
        for event, entries in as_dict(config.get("hooks")).items()
    }


def without(config: Json, is_unwanted: Callable[[str], bool]) -> Json:
    """Remove entries by their command, and any list that this leaves empty."""

    def kept(entries: list[Any]) -> list[Any]:
        found = []
        for entry in entries:
            if group := as_list(as_dict(entry).get("hooks")):
                found += [{**entry, "hooks": rest}] if (rest := kept(group)) else []
            elif not is_unwanted(as_str(as_dict(entry).get("command"))):
                found.append(entry)
        return found

    events = as_dict(config.get("hooks"))
    left = {
        event: kept(entries) for event, entries in events.items() if kept(entries) or not entries
    }
    if left or not events:
        return {**config, "hooks": left} if events else config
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
