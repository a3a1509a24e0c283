"""What a project adds to OpenCode's settings."""

from __future__ import annotations

import os
import re

from cuecard.base import config_files, jsontext, paths
from cuecard.base.jsontext import Json, as_dict

_RELATIVE_FILE = re.compile(r"\{file:(?![~/]|[A-Za-z]:)")


def folders(workspace: str) -> list[str]:
    """List the folders whose settings apply to a workspace, the weakest first."""
    above = paths.upwards(workspace)
    if root := paths.checkout_root(workspace):
        above = above[: above.index(root) + 1]
    return [*reversed(above), *(os.path.join(folder, ".opencode") for folder in above)]


def of_project(workspace: str) -> Json:
    found: Json = {}
    for folder in folders(workspace):
        for name in ("opencode.json", "opencode.jsonc"):
            found = merged(found, _read(folder, name))
    return found


def merged(weak: Json, strong: Json) -> Json:
    both = dict(weak)
    for key, value in strong.items():
        both[key] = merged(as_dict(weak.get(key)), value) if isinstance(value, dict) else value
    return both


def _read(folder: str, name: str) -> Json:
    """Read a file so that its `{file:…}` references hold from any other folder."""
    text = jsontext.dumps(config_files.read(os.path.join(folder, name)))
    start = "{file:" + jsontext.dumps(folder + os.sep)[1:-1]
    return jsontext.object_in(_RELATIVE_FILE.sub(lambda _: start, text))
