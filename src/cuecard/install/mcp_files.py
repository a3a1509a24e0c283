"""Our server's entry in a host's MCP settings, which are JSON or TOML."""

from __future__ import annotations

import os
import re

import tomli

from cuecard.base import config_files, files, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, as_dict, first_str, strings
from cuecard.hosts.file_changes import SERVER, AddServer
from cuecard.install import launcher, source, tool_rules
from cuecard.install.changes import Changes

# Earlier releases gave our server this name, which Supermemory's own servers have too.
_EARLIER_NAME = "supermemory"
_HEADER = re.compile(r"""\s*\[\[?\s*([\w."' -]+?)\s*\]\]?\s*(?:#.*)?""")


def is_ours(name: str, entry: object) -> bool:
    args = strings(as_dict(entry).get("args"))
    is_launcher = first_str(as_dict(entry), "command").endswith(f"cuecard/dist/{launcher.SCRIPT}")
    if is_launcher or any("cuecard.pyz" in arg for arg in args):
        return True
    return name in (SERVER, _EARLIER_NAME) and _runs_renamed_zipapp(args)


def _runs_renamed_zipapp(args: list[str]) -> bool:
    if args[:2] + args[3:] != ["-I", "-S", "mcp"]:
        return False
    is_gone = args[2].endswith(".pyz") and not os.path.exists(args[2])
    return is_gone or bool(source.version_of(args[2]))


def servers(path: str) -> Json:
    config, key = _read(path)
    if not isinstance(found := config.get(key) or {}, dict):
        raise CuecardError(f'{path}: "{key}" must map names to servers')
    return found


def _read(path: str) -> tuple[Json, str]:
    if not path.endswith(".toml"):
        return config_files.read(path, to_rewrite=True), "mcpServers"
    try:
        return tomli.loads(files.read_typed(path)), "mcp_servers"
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise CuecardError(f"{path}: not valid TOML: {error}") from error


def add(changes: Changes, wanted: AddServer) -> None:
    """Enter our server. What the user set for it under another name comes along."""
    path = wanted.path
    found = servers(path)
    ours = {name: as_dict(entry) for name, entry in found.items() if is_ours(name, entry)}
    others = {name: entry for name, entry in found.items() if name not in ours}
    if SERVER in others:
        changes.warnings.append(
            f'{path} has a "{SERVER}" server that Cuecard did not write, so ours was not added'
        )
        return
    if _EARLIER_NAME in others:
        changes.warnings.append(
            f'kept the "{_EARLIER_NAME}" server in {path}, which is not ours. Once you are logged '
            f'in, "{SERVER}" has Supermemory\'s tools too, so you can remove it.'
        )
    renamed = [name for name in ours if name != SERVER]
    entry: Json = {}
    for layer in (*(ours[name] for name in renamed), ours.get(SERVER, {}), wanted.entry):
        entry = _overlaid(entry, layer)
    kept = {name: old for name, old in found.items() if name not in renamed}
    _save(changes, path, {**kept, SERVER: entry})
    for name in renamed:
        for rules in wanted.rules:
            tool_rules.rename(changes, rules, name)


def _overlaid(entry: Json, layer: Json) -> Json:
    variables = {**as_dict(entry.get("env")), **as_dict(layer.get("env"))}
    return {**entry, **layer, **({"env": variables} if variables else {})}


def remove(changes: Changes, path: str) -> None:
    _save(
        changes,
        path,
        {name: server for name, server in servers(path).items() if not is_ours(name, server)},
    )


def _save(changes: Changes, path: str, wanted: Json) -> None:
    config, key = _read(path)
    if path in changes.edited and not path.endswith(".toml"):
        config = changes.config(path)
    if wanted == (found := config.get(key) or {}):
        return
    config[key] = wanted
    if not wanted:
        del config[key]
    if not path.endswith(".toml"):
        changes.edit(path, config_files.render(config), is_empty=not config)
        return
    changed = [name for name in {**found, **wanted} if found.get(name) != wanted.get(name)]
    text = _without_tables(files.read_text(path), changed)
    for name in (name for name in changed if name in wanted):
        lines = (f"{k} = {_toml(value)}\n" for k, value in wanted[name].items())
        if text:
            text += "\n"
        text += f"[{key}.{name}]\n" + "".join(lines)
    try:
        is_right = {key: {}, **tomli.loads(text)} == {key: {}, **config}
    except tomli.TOMLDecodeError:
        is_right = False
    if not is_right:
        raise CuecardError(
            f"{path}: write each of {key} as a [{key}.NAME] table, so that ours can join them"
        )
    changes.edit(path, text, is_empty=not text)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{jsontext.dumps(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    return jsontext.dumps(value)


def _without_tables(text: str, names: list[str]) -> str:
    """Cut tables out as text, which keeps the user's comments and layout."""
    kept = []
    is_inside = False
    for line in text.split("\n"):
        if header := _HEADER.fullmatch(line):
            parts = [part.strip("\"' ") for part in header[1].split(".")]
            is_inside = parts[0] == "mcp_servers" and any(name in parts[1:2] for name in names)
        if not is_inside or line.lstrip().startswith("#"):
            kept.append(line)
    rest = "\n".join(kept).rstrip("\n")
    return rest + "\n" if rest else ""
