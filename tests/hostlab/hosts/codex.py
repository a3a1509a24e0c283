"""Codex."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

from turn import DUMMY_KEY, Turn, plugin_name


def codex(turn: Turn) -> list[str]:
    """Configure Codex, install the plugin and return the arguments."""
    turn.env = {"HOSTLAB_API_KEY": DUMMY_KEY, **turn.env}
    (turn.home / ".codex").mkdir(exist_ok=True)
    (turn.home / ".codex" / "hostlab.config.toml").write_text(
        'model_provider = "hostlab"\n'
        "check_for_update_on_startup = false\n"
        "analytics.enabled = false\n"
        "feedback.enabled = false\n"
        "[model_providers.hostlab]\n"
        'name = "hostlab"\n'
        f'base_url = "{turn.url}/v1"\n'
        'env_key = "HOSTLAB_API_KEY"\n'
        'wire_api = "responses"\n'
    )
    if turn.plugin:
        name = plugin_name(turn.plugin)
        turn.prepare("plugin", "marketplace", "add", str(marketplace(turn, turn.plugin)))
        turn.prepare("plugin", "add", f"{name}@hostlab")
    args = ["exec", "--profile", "hostlab", "--json", "--skip-git-repo-check"]
    args += [
        "--dangerously-bypass-approvals-and-sandbox",
        "--dangerously-bypass-hook-trust",
    ]
    return [*args, "resume", "--last", "-"] if turn.resume else args


def marketplace(turn: Turn, plugin: Path) -> Path:
    """Build a one-plugin marketplace in HOME: Codex installs from nothing else."""
    root = turn.home / ".hostlab-marketplace"
    shutil.rmtree(root, ignore_errors=True)
    skip = shutil.ignore_patterns(".git", ".venv", "node_modules", "__pycache__")
    shutil.copytree(plugin, root / "plugin", symlinks=True, ignore=skip)
    index = root / ".agents" / "plugins" / "marketplace.json"
    index.parent.mkdir(parents=True)
    entry = {"name": plugin_name(plugin), "source": "./plugin"}
    index.write_text(json.dumps({"name": "hostlab", "plugins": [entry]}))
    return root


def in_terminal(turn: Turn) -> list[str]:
    """Configure Codex to trust the folder, but not yet any hook, and return its arguments."""
    codex(turn)
    with (turn.home / ".codex" / "config.toml").open("a") as config:
        config.write(f'\n[projects.{json.dumps(str(turn.cwd))}]\ntrust_level = "trusted"\n')
    # Without a profile it copies itself into HOME, and leaves a server and an updater running.
    return ["--profile", "hostlab", "--dangerously-bypass-approvals-and-sandbox"]
