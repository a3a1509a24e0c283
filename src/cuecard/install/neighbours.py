"""Other memory tools on the machine: taking over from cursor-memory, and naming the rest."""

from __future__ import annotations

import glob
import os
from functools import partial

from cuecard.core import config_files, files, launcher, paths
from cuecard.hosts import HOSTS, cursor
from cuecard.install import hook_files
from cuecard.install.changes import Changes
from cuecard.learn import predecessor

_SCRIPTS = ("lib", "git", "session-start", "capture", "extract-runner", "consolidate-runner")
_SKILLS = ("read", "extract", "consolidate", "feedback")


def take_over(changes: Changes) -> None:
    """Move cursor-memory's scripts and skills aside. Links are moved, never followed."""
    scripts = [os.path.join("hooks", f"memory-{name}.js") for name in _SCRIPTS]
    if not predecessor.is_installed() and not any(
        os.path.lexists(cursor.folder(s)) for s in scripts
    ):
        return
    for name in [*(os.path.join("skills", f"memory-{name}") for name in _SKILLS), *scripts]:
        old, new = cursor.folder(name), cursor.folder("cursor-memory-backup", name)
        while os.path.lexists(new):
            new += "~"
        if os.path.lexists(old):
            changes.steps.append((f"move cursor-memory's {old} to {new}", partial(_move, old, new)))


def _move(old: str, new: str) -> None:
    files.make_folder(os.path.dirname(new))
    os.rename(old, new)


def plugins() -> dict[str, str]:
    """Return the memory plugins that hosts have installed with hooks: each folder, and its name."""
    found = {}
    for root in (*launcher.SEARCHED[:-1], ".codex/plugins"):
        for depth in range(1, 5):
            pattern = os.path.join(
                glob.escape(paths.home(root)), *"*" * depth, ".c*-plugin", "plugin.json"
            )
            for manifest in glob.glob(pattern):
                facts, folder = (
                    config_files.read_or_empty(manifest),
                    os.path.dirname(os.path.dirname(manifest)),
                )
                name = str(facts.get("name"))
                is_active = "marketplaces" not in folder and ("hooks" in facts or name != "cuecard")
                if is_active and (name == "cuecard" or "supermemory" in name):
                    found[folder] = name
    return found


def rivals() -> list[str]:
    """Describe whatever else would capture the same chats to Supermemory."""
    found = [
        f"the plugin {name} in {folder}" for folder, name in plugins().items() if name != "cuecard"
    ]
    for host in HOSTS.values():
        listed = hook_files.commands(config_files.read_or_empty(host.wiring()[0])).values()
        if any(
            "supermemory" in c.lower() and not hook_files.is_ours(c)
            for commands in listed
            for c in commands
        ):
            found.append(f"a Supermemory hook in {host.wiring()[0]}")
    return [f"{what} would capture each chat twice: remove or disable it" for what in found]


def doubles(wired: list[str]) -> list[str]:
    """Describe the copies of Cuecard that run beside the hooks that `install` wrote."""
    return [
        f"Cuecard is also a plugin in {folder}: events count once, but hooks run twice"
        for folder, name in plugins().items()
        if name == "cuecard"
        and any(folder.startswith(HOSTS[host].folder()) for host in wired if host != "grok")
    ]
