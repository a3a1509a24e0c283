"""Whether a project's config file may redirect a key or chats."""

from __future__ import annotations

import os

from cuecard.core import files, jsontext, options, paths
from cuecard.core.digest import sha

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def sensitive(layer: Json) -> Json:
    return {key: layer[key] for key in options.NEED_TRUST if jsontext.as_str(layer.get(key))}


def withheld(path: str, layer: Json) -> list[str]:
    """List the keys of a project file that wait for the user's approval."""
    values = sensitive(layer)
    if not values or os.path.exists(_approval(path, values)):
        return []
    if _came_with_repository(path):
        return list(values)
    sends_own_key = "apiKey" in values and not paths.env("SUPERMEMORY_API_KEY")
    return ["baseUrl"] if "baseUrl" in values and not sends_own_key else []


def approve(path: str, layer: Json) -> None:
    """Trust these values in this file. Changing any of them asks again."""
    files.write_state(_approval(path, sensitive(layer)), {"path": path}, durable=True)


def _approval(path: str, values: Json) -> str:
    name = sha(os.path.realpath(path) + jsontext.dumps(values), 32)
    return paths.state("trusted", name + ".json")


def _came_with_repository(path: str) -> bool:
    folder, name = os.path.split(os.path.realpath(path))
    roots = [f for f in paths.upwards(folder) if os.path.exists(os.path.join(f, ".git"))]
    if not roots:
        return False
    cache = paths.state("projects", sha(path, 32) + ".tracked.json")
    stamp = files.stamp(path) + files.stamp(os.path.join(roots[0], ".git", "index"))
    known = files.read_state(cache, stamp="", tracked=True)
    if known["stamp"] != stamp:
        from cuecard.core import git

        # Only git's clear "no" counts. The case is ignored as some file systems ignore it.
        relative = os.path.relpath(os.path.join(folder, name), roots[0])
        listed = git.ask(roots[0], "ls-files", "--", ":(icase,literal)" + relative)
        known = {"stamp": stamp, "tracked": listed != ""}
        if os.access(paths.state(), os.W_OK):
            files.write_state(cache, known)
    return bool(known["tracked"])
