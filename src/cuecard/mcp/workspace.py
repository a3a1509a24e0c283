"""Which folder a tool call is about. Some hosts start the server in the home folder."""

from __future__ import annotations

import os

from cuecard import hosts
from cuecard.base import paths
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, as_dict, as_str, first_str
from cuecard.base.text import unique
from cuecard.chats import live_chats


def of_call(params: Json, roots: list[str]) -> str:
    named = first_str(as_dict(params.get("arguments")), "workspace")
    if named and "${" not in named:
        is_absolute = os.path.isabs(named) or paths.is_windows_path(named)
        if not (is_absolute or named.startswith(("file://", "~"))):
            raise CuecardError("`workspace` must be the absolute path of the project's folder")
        return named
    session = first_str(as_dict(params.get("_meta")), "sessionId")
    return as_str(_by_hooks(session), *roots, *_by_variables(), _working_folder(), _by_own_chat())


def _by_own_chat() -> str:
    """A plugin's server may be told its chat, but not its folder."""
    return as_str(*(_by_hooks(paths.env(host.session_variable)) for host in hosts.every()))


def _by_hooks(session: str) -> str:
    if not session:
        return ""
    return as_str(*(live_chats.read(host, session).workspace for host in hosts.NAMES))


def _by_variables() -> list[str]:
    names = ["CUECARD_WORKSPACE", *(host.workspace_variable for host in reversed(hosts.every()))]
    listed = paths.env("WORKSPACE_FOLDER_PATHS")
    first = listed if os.path.isdir(listed) else listed.partition(",")[0]
    return [*map(paths.env, unique(names)), first]


def _working_folder() -> str:
    try:
        folder = os.path.realpath(os.getcwd())
    except OSError:
        return ""
    is_plugin = os.path.exists(os.path.join(folder, "dist", "cuecard.pyz"))
    is_generic = folder in (os.path.realpath(paths.home()), os.path.dirname(folder))
    return "" if is_plugin or is_generic else folder
