"""Which project a tool call is about. Some hosts start the server in the home folder."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from cuecard.core import paths, project
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_dict, as_str
from cuecard.core.project import Project
from cuecard.hooks import chat_state
from cuecard.hosts import HOSTS

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_VARIABLES = (
    "CUECARD_WORKSPACE",
    "CLAUDE_PROJECT_DIR",
    "CURSOR_PROJECT_DIR",
    "GROK_WORKSPACE_ROOT",
)


def of_call(params: Json, roots: list[str]) -> Project:
    given = as_str(as_dict(params.get("arguments")).get("workspace"))
    if given and "${" not in given:
        if not (
            given.startswith(("file://", "~"))
            or os.path.isabs(given)
            or paths.is_windows_path(given)
        ):
            raise CuecardError("`workspace` must be the absolute path of the project's folder")
        return project.find(given)
    session = as_str(as_dict(params.get("_meta")).get("sessionId"))
    by_hooks = (
        chat_state.read(chat_state.path_of(host, session))["workspace"] for host in HOSTS if session
    )
    listed = paths.env("WORKSPACE_FOLDER_PATHS")
    first = listed if os.path.isdir(listed) else listed.partition(",")[0]
    return project.find(
        as_str(*by_hooks, *roots, *map(paths.env, _VARIABLES), first, _working_folder())
    )


def _working_folder() -> str:
    try:
        folder = os.path.realpath(os.getcwd())
    except OSError:
        return ""
    is_plugin = os.path.exists(os.path.join(folder, "dist", "cuecard.pyz"))
    is_generic = folder in (os.path.realpath(paths.home()), os.path.dirname(folder))
    return "" if is_plugin or is_generic else folder
