"""The manual's generated pages."""

from __future__ import annotations

from cuecard.cli import commands
from cuecard.mcp import tools


def commands_page() -> str:
    lines = [
        "# Commands",
        "",
        "`cuecard` is `python3 dist/cuecard.pyz`, or the command that `install` puts in",
        "`~/.local/bin`. The project is the working directory's, and its *tag* is the name that "
        "its",
        "memory is filed under. [JSON](json.md) lists the fields of `--json`.",
        "`build.py` writes this page.",
    ]
    for title, names in commands.GROUPS.items():
        lines += ["", f"## {title}"]
        for name in names:
            lines += _command_lines(name, commands.COMMANDS[name])
    return "\n".join(lines) + "\n"


def _command_lines(name: str, command: commands.Command) -> list[str]:
    lines = ["", f"### {name}", "", f"{command.summary[0].upper()}{command.summary[1:]}."]
    lines.append(f"Example: `cuecard {command.example}`")
    if command.arguments:
        lines.append("")
    for argument, details in command.arguments:
        shown = details.get("metavar", argument.strip("-").upper())
        if details.get("action") == "store_true":
            shown = argument
        elif argument.startswith("-"):
            shown = f"{argument} {shown}"
        lines.append(f"- `{shown}`: {details['help']}")
    return lines


def tools_page() -> str:
    lines = [
        "# MCP tools",
        "",
        "A *tool* is something that your agent can call. These come from Cuecard's MCP server,",
        "which is named `cuecard`: in Claude Code, `recall` appears as `mcp__cuecard__recall`.",
        'For example, asked "how did we fix the checkout timeout?", the agent may call `recall` '
        "with:",
        "",
        "```json",
        '{"query": "checkout timeout", "workspace": "/home/me/shop"}',
        "```",
        "",
        "Every tool takes `workspace`, the absolute path of the project's folder. Once you have a",
        "Supermemory key (`cuecard login`), the server also lists Supermemory's own tools, such as",
        "`search_memory` and `add_memory`.",
        "",
        "`build.py` writes this page, from the descriptions that the agent reads.",
    ]
    for tool in tools.BY_NAME.values():
        lines += ["", f"## {tool.name}", "", tool.description, ""]
        for name, schema in tool.arguments.items():
            kind = " or ".join(schema.get("enum", [schema["type"]]))
            if "maximum" in schema:
                kind += f", {schema['minimum']} to {schema['maximum']}"
            if name in tool.required:
                kind += ", required"
            lines.append(f"- `{name}` ({kind}) {schema.get('description', '')}".rstrip())
    return "\n".join(lines) + "\n"
