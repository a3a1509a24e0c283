"""Our server's entry in a host's MCP settings, which are JSON or TOML."""

from __future__ import annotations

import re

import tomli

from cuecard.base import config_files, files, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, as_dict, first_str, strings
from cuecard.install import launcher
from cuecard.install.changes import Changes

KEY = "supermemory"
SECOND_KEY = "cuecard"  # Where another server has the first.
_HEADER = re.compile(r"""\s*\[\[?\s*([\w."' -]+?)\s*\]\]?\s*(?:#.*)?""")


def is_ours(name: str, entry: object) -> bool:
    args = strings(as_dict(entry).get("args"))
    is_renamed = name in (KEY, SECOND_KEY) and args[:2] + args[3:] == ["-I", "-S", "mcp"]
    is_launcher = first_str(as_dict(entry), "command").endswith(f"cuecard/dist/{launcher.SCRIPT}")
    return is_launcher or is_renamed or any("cuecard.pyz" in arg for arg in args)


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


def add(changes: Changes, path: str, entry: Json, *, replace: bool = False) -> None:
    found = servers(path)
    key = KEY
    if KEY in found and not (replace or is_ours(KEY, found[KEY])):
        key = SECOND_KEY
        changes.warnings.append(
            f'{path} has another "{KEY}" server, so ours is "{key}". Cuecard offers its tools '
            "too: remove it."
        )
    if key == SECOND_KEY and key in found and not is_ours(key, found[key]):
        return
    others = {name: old for name, old in found.items() if name == key or not is_ours(name, old)}
    _save(changes, path, {**others, key: {**as_dict(found.get(key)), **entry}})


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
