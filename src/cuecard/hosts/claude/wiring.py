"""Where Claude Code reads hooks, servers and skills."""

from __future__ import annotations

from cuecard.base import paths
from cuecard.hosts import file_changes, hook_entries
from cuecard.hosts.claude import HOST, dialect
from cuecard.hosts.file_changes import AddHooks, AddServer, ToolRules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.file_changes import FileChange, Launch


_TOOLS = hook_entries.Tools(
    shell="^(Bash|PowerShell)$",
    edit="^(Edit|Write|NotebookEdit)$",
    asked=f"mcp__.*{file_changes.SERVER}.*",
    can_be_async=True,
)


def hooks_path() -> str:
    return HOST.folder("settings.json")


def servers_path() -> str:
    if paths.env(HOST.folder_variable):
        return HOST.folder(".claude.json")
    return paths.home(".claude.json")


def hooks_file(commands: hook_entries.Commands) -> Json:
    return hook_entries.nested(dialect.EVENTS, commands, _TOOLS)


def _tool_rules() -> list[ToolRules]:
    return [
        ToolRules(path=hooks_path(), lists="permissions.*", form="mcp__{}__"),
        ToolRules(path=servers_path(), lists="projects.*.disabledMcpServers", form="{}"),
    ]


def changes(launch: Launch) -> list[FileChange]:
    return [
        AddServer(path=servers_path(), entry=launch.server, rules=_tool_rules()),
        *file_changes.copies(launch.plugin_files, HOST.folder(), "skills", "commands", "agents"),
        AddHooks(path=hooks_path(), config=hooks_file(launch.hooks)),
    ]
