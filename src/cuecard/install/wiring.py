"""Working out what installing and uninstalling must change for each host."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from cuecard.core import config_files, files, jsontext, launcher, options, paths, process
from cuecard.hosts import HOSTS, cursor
from cuecard.install import hook_files, mcp_files, neighbours, source
from cuecard.install.changes import Changes
from cuecard.learn import predecessor

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Host

_CURSOR_MANIFEST, _CURSOR_PLUGIN = ".cursor-plugin/plugin.json", "cuecard-agent"


def present_hosts() -> list[Host]:
    def is_here(host: Host) -> bool:
        # Our store may be all that there is in Cursor's folder.
        own = [path for path in files.listing(host.folder()) if path != paths.store()]
        has_folder = os.path.isdir(host.folder()) and (
            own or not os.path.isdir(host.folder("memory"))
        )
        return bool(has_folder) or any(map(process.find_program, host.PROGRAMS))

    return [host for host in HOSTS.values() if is_here(host)]


def _commands_in(path: str) -> dict[str, str]:
    listed = hook_files.commands(config_files.read_or_empty(path))
    return {
        event: c for event, commands in listed.items() for c in commands if hook_files.is_ours(c)
    }


def our_commands(host: Host) -> dict[str, str]:
    """Return the command that is installed for each of a host's events."""
    return _commands_in(host.wiring()[0])


def plugin_commands(host: Host, folder: str) -> dict[str, str]:
    """Return the same for a copy that the host installed by its own route."""
    manifest = config_files.read_or_empty(
        os.path.join(folder, f".{host.NAME}-plugin", "plugin.json")
    )
    return _commands_in(os.path.join(folder, str(manifest.get("hooks"))))


def wired_hosts() -> list[Host]:
    return [host for host in HOSTS.values() if our_commands(host)]


def mcp_entry(python: str, bundle: str) -> Json:
    return {"command": python, "args": ["-I", "-S", bundle, "mcp"]}


def place_bundle(changes: Changes, python: str, *, link: bool) -> str:
    """Put the zipapp and the `cuecard` command in place. Return the path for hosts to run."""
    installed = source.home("dist", "cuecard.pyz")
    if link:
        changes.link(installed, source.bundle())
    else:
        changes.put(installed, files.read_bytes(source.bundle()), mode=0o755, replaces=True)
    if sys.platform == "win32":
        name, script = "cuecard.cmd", f'@"{python}" -I -S "{installed}" %*\r\n'
    else:
        name, script = (
            "cuecard",
            f'#!/bin/sh\nexec {launcher.quote(python)} -I -S {launcher.quote(installed)} "$@"\n',
        )
    changes.put(paths.home(".local", "bin", name), script.encode(), mode=0o755)
    return source.bundle() if link else installed


def wire(changes: Changes, host: Host, python: str, bundle: str) -> None:
    hooks_path, mcp_path = host.wiring()
    before, entry = hook_files.read(hooks_path), mcp_entry(python, bundle)
    command = launcher.shell_command(
        "hook", bundle.replace(os.sep, "/"), python=python.replace(os.sep, "/")
    )
    if sys.platform == "win32" and host.NAME == cursor.NAME:
        command = "& " + command  # PowerShell takes a quoted path for a string.
    if host.NAME == cursor.NAME:
        entry["env"] = {"CUECARD_WORKSPACE": "${workspaceFolder}"}
    if host.NAME == "codex":
        entry["env_vars"] = options.SERVER_VARIABLES
    mcp_files.add(changes, mcp_path, entry)
    for path, content in _agent_files(host).items():
        changes.put(path, content)
    after = hook_files.with_ours(
        hook_files.without(before, predecessor.runs_its_hook), host.hooks_file(command)
    )
    if after != before:
        changes.edit(hooks_path, config_files.render(after))
    if host.NAME == cursor.NAME:
        neighbours.take_over(changes)


def _agent_files(host: Host) -> dict[str, bytes]:
    """Return where a host reads commands, skills, rules and agents, and their text."""
    found = source.plugin_files()
    if host.NAME == cursor.NAME:
        # Hooks and the server are wired by absolute path, so this plugin brings neither.
        manifest = jsontext.object_in(found[_CURSOR_MANIFEST])
        kept = {key: value for key, value in manifest.items() if key not in ("hooks", "mcpServers")}
        found[_CURSOR_MANIFEST] = config_files.render({**kept, "name": _CURSOR_PLUGIN}).encode()
        return {
            host.folder("plugins", "local", _CURSOR_PLUGIN, *name.split("/")): text
            for name, text in found.items()
        }
    wanted = ("skills/", "commands/", "agents/") if host.NAME == "claude" else ("skills/",)
    return {
        host.folder(*name.split("/")): text
        for name, text in found.items()
        if name.startswith(wanted)
    }


def wire_project(changes: Changes, root: str) -> None:
    """Write the hooks that Cloud Agents load, and the zipapp for them to run."""
    path, folder = os.path.join(root, ".cursor", "hooks.json"), ".cursor/cuecard"
    before = hook_files.read(path)
    changes.put(
        os.path.join(root, folder, "dist", "cuecard.pyz"),
        files.read_bytes(source.bundle()),
        replaces=True,
    )
    after = hook_files.with_ours(before, cursor.hooks_file(launcher.shell_command("hook", folder)))
    if after != before:
        changes.edit(path, config_files.render(after))


def unwire(changes: Changes, host: Host) -> None:
    hooks_path, mcp_path = host.wiring()
    before = hook_files.read(hooks_path)
    mcp_files.remove(changes, mcp_path)
    if (after := hook_files.without(before, hook_files.is_ours)) != before:
        changes.edit(hooks_path, config_files.render(after), is_empty=after.keys() <= {"version"})
    for path in changes.receipt:
        if path.startswith(host.folder("")) and path not in host.wiring():
            changes.take(path)


def remove_bundle(changes: Changes) -> None:
    for path in changes.receipt:
        if path.startswith(paths.home(".local", "")):
            changes.take(path)
