"""Which tool calls need no click: our read tools, and saves."""

from __future__ import annotations

from cuecard.hosts.file_changes import SERVER
from cuecard.hosts.host import Host
from cuecard.model.events import Event

_READS = (
    "recall", "read_chat", "search_memory", "get_profile", "listMemories", "list_memories",
    "listDocuments", "list_documents", "getDocument", "get_document", "listSpaces", "list_spaces",
    "whoAmI", "who_am_i", "recent_chats",
)  # fmt: skip
# What hosts put around a server's name.
_DECORATION = {"mcp", "plugin", "user", "project", "cursor"}


def is_safe(host: Host, event: Event) -> bool:
    name = event.tool
    arguments = event.tool_input
    tool = next((tool for tool in (*_READS, "add_memory", "remember") if name.endswith(tool)), "")
    prefix = name[: len(name) - len(tool)]
    if not tool or prefix[-1:].isalnum():
        return False
    words = set("".join(c if c.isalnum() else " " for c in prefix.lower()).split())
    is_ours = words - _DECORATION == {SERVER}
    if tool == "remember":
        from cuecard.hooks import vouching

        return is_ours and vouching.saves_only_typed_words(host, event)
    if tool == "add_memory":
        return is_ours and bool(arguments) and arguments.get("action") in (None, "save")
    return is_ours
