"""The memory plugins that hosts have installed by their own routes: our copies, and rivals."""

from __future__ import annotations

import glob
import itertools
import os
import sys

from cuecard import hosts
from cuecard.base import config_files, paths
from cuecard.base.jsontext import first_str
from cuecard.base.text import unique
from cuecard.hosts.host import Host
from cuecard.install import hook_files, launcher, wiring


def _manifests() -> list[str]:
    found = []
    for folder in (*launcher.PLUGIN_FOLDERS, ".codex/plugins", ".copilot/installed-plugins"):
        for depth in range(1, 5):
            start = glob.escape(paths.home(folder))
            found += glob.glob(os.path.join(start, *"*" * depth, ".c*-plugin", "plugin.json"))
    return found


def _plugins() -> dict[str, str]:
    """Return the name of each plugin that has hooks, by its folder."""
    found = {}
    for manifest in _manifests():
        facts = config_files.read_or_empty(manifest)
        folder = os.path.dirname(os.path.dirname(manifest))
        name = first_str(facts, "name")
        if "marketplaces" not in folder and ("hooks" in facts or name != "cuecard"):
            found[folder] = name
    return found


def our_copies() -> list[str]:
    return [folder for folder, name in _plugins().items() if name == "cuecard"]


def copies_run_by(host: Host) -> list[str]:
    if not host.plugin_hooks:
        return []
    linked = host.linked_plugins() if host.linked_plugins else []
    ours = [folder for folder in linked if wiring.plugin_commands(host, folder)]
    return ours + [folder for folder in our_copies() if folder.startswith(host.folder())]


def rivals() -> list[str]:
    """Describe whatever else would capture the same chats to Supermemory."""
    found = [
        f"the plugin {name} in {folder}"
        for folder, name in _plugins().items()
        if "supermemory" in name
    ]
    for host in hosts.every():
        path = host.wiring.hooks_path()
        listed = itertools.chain(*hook_files.commands(config_files.read_or_empty(path)).values())
        if any(
            "supermemory" in command.lower() and not hook_files.is_ours(command)
            for command in listed
        ):
            found.append(f"a Supermemory hook in {path}")
    return [f"{what} would capture each chat twice: remove or disable it" for what in found]


def doubles(wired: list[Host]) -> list[str]:
    """Describe the copies of Cuecard that run beside the hooks that `install` wrote."""
    return [
        f"Cuecard is also a plugin in {folder}: events count once, but hooks run twice"
        for host in wired
        for folder in copies_run_by(host)
    ]


def hazards(wired: list[Host]) -> list[str]:
    """Describe the hosts' own faults that any hook meets on this system."""
    return unique(host.windows_warning for host in wired if sys.platform == "win32")
