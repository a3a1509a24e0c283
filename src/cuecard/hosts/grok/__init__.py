"""Grok CLI."""

from __future__ import annotations

from cuecard.hosts.host import Host

HOST = Host(
    name="grok",
    label="Grok",
    programs=("grok",),
    folder_name=".grok",
    folder_variable="GROK_HOME",
    has_marked=lambda payload: "hookEventName" in payload,
    variable_prefix="GROK_",
    workspace_variable="GROK_WORKSPACE_ROOT",
    chat_variables=("GROK_SESSION_ID",),
    hooks_can_open_chat=False,
    runs_plugin_hooks=False,
)
