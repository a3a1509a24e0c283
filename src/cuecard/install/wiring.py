"""Working out what installing and uninstalling must change."""

from __future__ import annotations

import filecmp
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from cuecard import hosts
from cuecard.base import config_files, files, paths, process
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.shell import quote
from cuecard.base.text import unique
from cuecard.hosts.file_changes import AddHooks, AddServer, Launch, OwnFile
from cuecard.hosts.host import Host
from cuecard.install import cursor_memory, hook_files, launcher, mcp_files, source
from cuecard.install.changes import Changes
from cuecard.learn.cursor_memory import runs_its_hook
from cuecard.store import layout

if TYPE_CHECKING:
    from cuecard.hosts.file_changes import FileChange

# The commands and the agent that are installed only with a key. `supermemory-setup` gets one.
_NEED_KEY = (
    "commands/supermemory-config.md",
    "commands/supermemory-index.md",
    "commands/supermemory-logout.md",
    "commands/supermemory-status.md",
    "agents/supermemory-context-gatherer.md",
)


def _is_present(host: Host) -> bool:
    if any(map(process.find_program, host.programs)):
        return True
    # Our store may be all that there is in Cursor's folder.
    return os.path.isdir(host.folder()) and files.listing(host.folder()) != [layout.root()]


def present_hosts() -> list[Host]:
    return list(filter(_is_present, hosts.every()))


def our_commands(host: Host) -> dict[str, str]:
    """Return the command that is installed for each of a host's events."""
    return hook_files.our_commands(host.wiring.hooks_path())


def plugin_commands(host: Host, folder: str) -> dict[str, str]:
    """Return the same for a copy that the host installed by its own route."""
    return hook_files.our_commands(os.path.join(folder, host.plugin_hooks))


def wired_hosts() -> list[Host]:
    return list(filter(our_commands, hosts.every()))


def mcp_entry(python: str, bundle: str) -> Json:
    return {"command": python, "args": ["-I", "-S", bundle, "mcp"]}


def place_bundle(changes: Changes, *, link: bool) -> None:
    """Put the zipapp, its launcher and the `cuecard` command in place."""
    bundle = source.home("dist", "cuecard.pyz")
    if link:
        changes.link(bundle, source.bundle())
    else:
        changes.put(bundle, files.read_bytes(source.bundle()), mode=0o755, replaces=True)
    changes.put(source.home("dist", "start.py"), source.script("start.py"), replaces=True)
    changes.take(source.home("dist", "_start.py"))  # Left by an earlier release.
    _remove_bytecode(changes)
    place = _place_for_windows if sys.platform == "win32" else _place_for_posix
    place(changes, source.interpreter())


def _place_for_posix(changes: Changes, python: str) -> None:
    script = source.home("dist", launcher.SCRIPT)
    changes.put(script, source.script(launcher.SCRIPT), mode=0o755, replaces=True)
    changes.put(source.home("dist", "python"), os.fsencode(python + "\n"), replaces=True)
    _place_command(changes, "cuecard", f'#!/bin/sh\nexec {quote(script)} "$@"\n'.encode())


def _place_for_windows(changes: Changes, python: str) -> None:
    bundle = source.home("dist", "cuecard.pyz")
    for_hooks = launcher.windows_script(python, source.home("dist", "start.py"))
    changes.put(source.home("dist", launcher.WINDOWS_SCRIPT), for_hooks, replaces=True)
    _place_command(changes, "cuecard.cmd", launcher.windows_script(python, bundle))


def _place_command(changes: Changes, name: str, script: bytes) -> None:
    steps_before = list(changes.steps)
    try:
        changes.put(paths.home(".local", "bin", name), script, mode=0o755)
    except CuecardError as error:
        changes.warnings.append(f"there is no `cuecard` command: {error}")  # Hosts need none.
    changes.assign("the `cuecard` command", steps_before)


def _remove_bytecode(changes: Changes) -> None:
    if os.path.isdir(bytecode := source.home("dist", "__pycache__")):
        changes.steps.append((f"remove {bytecode}", partial(files.remove_tree, bytecode)))


def is_this_build_installed() -> bool:
    installed = source.home("dist", "cuecard.pyz")
    return os.path.isfile(installed) and filecmp.cmp(installed, source.bundle(), shallow=False)


def _installed_copy() -> tuple[Json, str]:
    """Return how a host starts its MCP server, and how skills spell its command."""
    if sys.platform == "win32":
        python = source.interpreter()
        bundle = source.home("dist", "cuecard.pyz")
        return mcp_entry(python, bundle), launcher.plain(python, bundle)
    script = source.home("dist", launcher.SCRIPT)
    return {"command": script, "args": ["mcp"]}, quote(script)


def _wanted(host: Host, *, has_key: bool) -> list[FileChange]:
    server, command = _installed_copy()
    launch = Launch(
        hooks=launcher.installed(host.name, posix=sys.platform != "win32", has_key=has_key),
        server=server,
        plugin_files={
            name: text.replace(launcher.IN_SKILLS.encode(), command.encode())
            for name, text in source.plugin_files().items()
            if has_key or name not in _NEED_KEY
        },
    )
    return host.wiring.changes(launch)


def wire(changes: Changes, host: Host, *, has_key: bool) -> None:
    wanted = _wanted(host, has_key=has_key)
    _make(changes, wanted)
    _take_unwanted(changes, _wanted(host, has_key=True), wanted)
    cursor_memory.take_over(changes, host)


def follow_key(changes: Changes, host: Host, *, has_key: bool) -> None:
    """Change only what depends on whether there is a Supermemory key."""
    wanted = _wanted(host, has_key=has_key)
    otherwise = _wanted(host, has_key=not has_key)
    _make(changes, [change for change in wanted if change not in otherwise])
    _take_unwanted(changes, otherwise, wanted)


def add_server_alone(changes: Changes, host: Host) -> None:
    """Have a host run this copy's MCP server from where it lies."""
    (server,) = [one for one in _wanted(host, has_key=False) if isinstance(one, AddServer)]
    mcp_files.add(changes, server.replace(entry=mcp_entry(source.interpreter(), source.bundle())))


def _make(changes: Changes, wanted: list[FileChange]) -> None:
    for change in wanted:
        if isinstance(change, OwnFile):
            changes.put(change.path, change.content)
        elif isinstance(change, AddServer):
            mcp_files.add(changes, change)
        else:
            add_hooks(changes, change, replacing=runs_its_hook)


def _take_unwanted(changes: Changes, possible: list[FileChange], wanted: list[FileChange]) -> None:
    for change in possible:
        if isinstance(change, OwnFile) and change not in wanted and change.path in changes.receipt:
            changes.take(change.path)


def add_hooks(changes: Changes, wanted: AddHooks, replacing: Callable[[str], bool]) -> None:
    before = hook_files.read(changes, wanted.path)
    after = hook_files.with_ours(hook_files.without(before, replacing), wanted.config)
    if after != before:
        changes.edit(wanted.path, config_files.render(after))


def remove_hooks(changes: Changes, path: str) -> None:
    before = hook_files.read(changes, path)
    after = hook_files.without(before, hook_files.is_ours)
    if after != before:
        changes.edit(path, config_files.render(after), is_empty=after.keys() <= {"version"})


def unwire(changes: Changes, host: Host) -> None:
    mcp_files.remove(changes, host.wiring.servers_path())
    remove_hooks(changes, host.wiring.hooks_path())


def remove_own_files(changes: Changes, leaving: list[Host]) -> None:
    """Remove skills and the like, but none that a host which stays has through a link."""
    staying = [host for host in wired_hosts() if host not in leaving]
    spared = {os.path.realpath(path) for host in staying for path in _own_files(changes, host)}
    for host in leaving:
        for path in _own_files(changes, host):
            if os.path.realpath(path) not in spared:
                changes.take(path)
                spared.add(os.path.realpath(path))


def _own_files(changes: Changes, host: Host) -> list[str]:
    inside = [path for path in changes.receipt if path.startswith(host.folder(""))]
    return [path for path in inside if path not in shared_files(host)]


def shared_files(host: Host) -> list[str]:
    """List the files where our entries stand among other people's."""
    return unique([host.wiring.hooks_path(), host.wiring.servers_path()])


def remove_bundle(changes: Changes) -> None:
    _remove_bytecode(changes)
    # The launcher writes these too, so the receipt cannot vouch for them.
    noted = [source.home("dist", name) for name in ("python", "python.told")]
    for path in filter(os.path.exists, noted):
        changes.steps.append((f"remove {path}", partial(files.remove, path)))
    for path in changes.receipt:
        if path.startswith(paths.home(".local", "")) and path not in noted:
            changes.take(path)
