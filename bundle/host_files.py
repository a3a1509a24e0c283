"""The files that hosts read, generated so that all hold the same launcher and version."""

from __future__ import annotations

from pathlib import Path

from bundle import reference
from cuecard import hosts
from cuecard.base import config_files
from cuecard.base.version import VERSION
from cuecard.config import options
from cuecard.hosts.file_changes import SERVER
from cuecard.hosts.hook_entries import Commands
from cuecard.hosts.opencode import wiring as opencode_wiring
from cuecard.install import launcher

AGENT_FOLDERS = ("commands", "skills", "rules", "agents")
_OWNER = {"name": "Cuecard"}
_MANIFEST = {
    "name": "cuecard",
    "version": VERSION,
    "description": "Memory for coding agents, with no account, model or daemon",
    "author": _OWNER,
    "license": "MIT",
}
_MARKETPLACE = {
    "name": "cuecard",
    "description": _MANIFEST["description"],
    "owner": _OWNER,
    "plugins": [{"name": "cuecard", "source": "./"}],
}


def _servers(root_variable: str, **more: object) -> dict[str, object]:
    args = [*launcher.DISCOVERY_ARGUMENTS, "mcp", "${" + root_variable + "}"]
    return {"mcpServers": {SERVER: {"command": "python3", "args": args, **more}}}


def _hooks_path(host: str) -> str:
    return hosts.load(host).plugin_hooks


def _hooks(host: str) -> dict[str, object]:
    commands = launcher.in_plugin(host, is_run_by_sh=host == "claude")
    return hosts.load(host).wiring.hooks_file(commands)


def _json_files() -> dict[str, dict[str, object]]:
    # Codex expands nothing for a server, but starts it in the plugin's folder.
    codex_server = {
        "command": "python3",
        "args": ["-I", "-S", "./dist/cuecard.pyz", "mcp"],
        "cwd": ".",
    }
    return {
        _hooks_path("cursor"): hosts.load("cursor").wiring.hooks_file(
            Commands(always=launcher.discovering_hook() + ' "${CURSOR_PLUGIN_ROOT}"')
        ),
        "mcp.json": _servers("CURSOR_PLUGIN_ROOT", env={"CUECARD_WORKSPACE": "${workspaceFolder}"}),
        ".cursor-plugin/plugin.json": {
            **_MANIFEST,
            "hooks": "./" + _hooks_path("cursor"),
            "mcpServers": "./mcp.json",
        },
        ".cursor-plugin/marketplace.json": {
            key: _MARKETPLACE[key] for key in ("name", "owner", "plugins")
        },
        _hooks_path("claude"): _hooks("claude"),
        ".claude-plugin/plugin.json": {
            **_MANIFEST,
            "hooks": "./" + _hooks_path("claude"),
            **_servers("CLAUDE_PLUGIN_ROOT"),
        },
        ".claude-plugin/marketplace.json": {**_MARKETPLACE},
        _hooks_path("codex"): _hooks("codex"),
        ".codex-plugin/plugin.json": {
            **_MANIFEST,
            "hooks": "./" + _hooks_path("codex"),
            "mcpServers": {SERVER: {**codex_server, "env_vars": options.server_variables()}},
        },
        # Without a manifest of its own, Copilot would take Claude Code's.
        _hooks_path("copilot"): _hooks("copilot"),
        ".github/plugin/plugin.json": {
            **_MANIFEST,
            "hooks": "./" + _hooks_path("copilot"),
            **_servers("CLAUDE_PLUGIN_ROOT"),
        },
        "gemini-extension.json": {
            **{key: _MANIFEST[key] for key in ("name", "version", "description")},
            **_servers("extensionPath"),
        },
        _hooks_path("opencode"): {
            **_hooks("opencode"),
            **_servers("CLAUDE_PLUGIN_ROOT"),
        },
        "package.json": {
            **_MANIFEST,
            "private": True,
            "type": "module",
            "main": ".opencode-plugin/cuecard.js",
        },
        ".agents/plugins/marketplace.json": {"name": "cuecard", "plugins": _MARKETPLACE["plugins"]},
    }


def agent_files(root: Path) -> list[Path]:
    return sorted(path for name in AGENT_FOLDERS for path in (root / name).rglob("*.md*"))


def generate(root: Path) -> dict[str, str]:
    """Return each generated file's text, by its path in the repository."""
    found = {name: config_files.render(value) for name, value in _json_files().items()}
    found[".opencode-plugin/cuecard.js"] = opencode_wiring.shim()
    for path in agent_files(root):
        found[path.relative_to(root).as_posix()] = path.read_text("utf-8")
    found["docs/commands.md"] = reference.commands_page()
    found["docs/tools.md"] = reference.tools_page()
    return found
