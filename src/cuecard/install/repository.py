"""Wiring a repository, so that a fresh clone needs no install. No path of this machine goes in."""

from __future__ import annotations

import os
import sys
from functools import partial

from cuecard import hosts
from cuecard.base import files, paths
from cuecard.base.errors import CuecardError
from cuecard.hosts.file_changes import AddHooks, Launch, OwnFile
from cuecard.hosts.hook_entries import MOMENT, Commands
from cuecard.hosts.host import Host
from cuecard.install import hook_files, launcher, source, wiring
from cuecard.install.changes import Changes, remove_with_empty_folders

FOLDER = ".cuecard/dist"
_CLOUD_FOLDER = ".cursor/cuecard/dist"
_SCRIPTS = ("start.py", launcher.SCRIPT)


def require_fit(checkout: str) -> None:
    if sys.platform == "win32":
        raise CuecardError("a repository's hooks are for a POSIX shell: run this in WSL")
    require_outside_home(checkout)


def require_outside_home(checkout: str) -> None:
    """There, a repository's hooks files would be the user's own."""
    if paths.resolved(checkout) == paths.resolved(paths.home()):
        raise CuecardError("this is your home folder: run it in a repository, or without --project")


def place_bundle(changes: Changes, checkout: str, folder: str = FOLDER) -> None:
    target = os.path.join(checkout, *folder.split("/"))
    bundle = files.read_bytes(source.bundle())
    changes.put(os.path.join(target, "cuecard.pyz"), bundle, replaces=True)
    for name in _SCRIPTS:
        changes.put(os.path.join(target, name), source.script(name), replaces=True)


def hooks_name(host: Host) -> str:
    """Spell a host's hooks file from the top of a repository."""
    inside = os.path.relpath(host.wiring.hooks_path(), host.folder())
    return f"{host.project_folder or host.folder_name}/{inside.replace(os.sep, '/')}"


def _hooks_path(checkout: str, host: Host) -> str:
    return os.path.join(checkout, *hooks_name(host).split("/"))


def _if_there(script: str, host: Host) -> str:
    return f"test ! -f {script} || exec sh {script} hook {host.name} {MOMENT}"


def _commands(host: Host) -> Commands:
    """Prefer the user's own copy, so that one release works on their store."""
    top = f'"${{{host.workspace_variable}:-.}}"' if host.workspace_variable else "."
    steps = [
        _if_there(f"~/{launcher.INSTALL_FOLDER}/dist/{launcher.SCRIPT}", host),
        f"cd {top} || exit 0",
        # It has no variable of its own, which Grok would take for an unset one.
        f"while test ! -e {hooks_name(host)} -a ! . -ef .. && cd ..; do :; done",
        _if_there(f"{FOLDER}/{launcher.SCRIPT}", host),
    ]
    command = f"{{ {'; '.join(steps)}; }}"
    return Commands(always=command, gated=command)


def _wanted(checkout: str, host: Host) -> tuple[AddHooks, list[OwnFile]]:
    """Return the hooks as a user gets them, and any file beside them that runs them."""
    launch = Launch(hooks=_commands(host), server={}, plugin_files=source.plugin_files())
    every = host.wiring.changes(launch)
    (hooks,) = [change for change in every if isinstance(change, AddHooks)]
    path = _hooks_path(checkout, host)
    beside = [
        change.replace(path=os.path.join(os.path.dirname(path), os.path.basename(change.path)))
        for change in every
        if isinstance(change, OwnFile)
        and os.path.dirname(change.path) == os.path.dirname(hooks.path)
    ]
    return hooks.replace(path=path), beside


def wire(changes: Changes, checkout: str, host: Host) -> None:
    hooks, beside = _wanted(checkout, host)
    for file in beside:
        changes.put(file.path, file.content, replaces=True)
    wiring.add_hooks(changes, hooks, replacing=lambda command: False)


def _cloud_host() -> Host:
    return next(host for host in hosts.every() if host.has_cloud_agents)


def wire_cloud_agents(changes: Changes, checkout: str) -> None:
    """Write the hooks that Cloud Agents load, and the zipapp for them to run."""
    host = _cloud_host()
    place_bundle(changes, checkout, _CLOUD_FOLDER)
    command = _if_there(f"{_CLOUD_FOLDER}/{launcher.SCRIPT}", host)
    config = host.wiring.hooks_file(Commands(always=command, gated=command))
    hooks = AddHooks(path=_hooks_path(checkout, host), config=config)
    wiring.add_hooks(changes, hooks, replacing=lambda command: False)


def unwire(changes: Changes, checkout: str, leaving: list[Host]) -> None:
    """The zipapp goes with the last host. The team's notes stay."""
    wired = [host for host in hosts.every() if hook_files.our_commands(_hooks_path(checkout, host))]
    for host in wired:
        if host in leaving:
            hooks, beside = _wanted(checkout, host)
            changes.receipt[hooks.path] = []  # With nothing else in it, the file goes.
            wiring.remove_hooks(changes, hooks.path)
            _remove(changes, [file.path for file in beside])
    folders = [_CLOUD_FOLDER] if _cloud_host() in leaving else []
    if all(host in leaving for host in wired):
        folders.append(FOLDER)
    for folder in folders:
        target = os.path.join(checkout, *folder.split("/"))
        _remove(changes, [os.path.join(target, name) for name in ("cuecard.pyz", *_SCRIPTS)])


def _remove(changes: Changes, placed: list[str]) -> None:
    for path in filter(os.path.isfile, placed):
        changes.steps.append((f"remove {path}", partial(remove_with_empty_folders, path)))
