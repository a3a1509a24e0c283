"""Whose words are these? Hosts send their own and other agents' in the user's name."""

from __future__ import annotations

from cuecard.base.text import OUR_BLOCKS, without_blocks

APPROVED_PLAN = "(Approved the agent's plan.)"
_INJECTED = (
    *OUR_BLOCKS, "system-reminder", "system_reminder", "environment_context", "ide_opened_file",
    "ide_selection", "hook_context", "session_context", "state_snapshot", "hook_prompt",
    "user_instructions", "turn_aborted", "subagent_notification",
)  # fmt: skip
# How the messages start that nobody typed.
_MACHINES = (
    "<local-command-", "<bash-", "<task-notification>", "[Request interrupted",
    "Stop hook feedback:", "This session is being continued from a previous conversation",
    "<teammate-message", "Another Claude session sent a message:", "<cross-session-message",
    "<channel source=", "<system_notification>", "# AGENTS.md instructions for ",
)  # fmt: skip
_PLAN_STARTS = (
    "Implement the following plan:\n",
    "PLEASE IMPLEMENT THIS PLAN:\n",
    "A previous agent produced the plan below",
)
_PLAN_BUTTON = "Implement the plan as specified, it is attached for your reference."
# What an editor says of its open files ends where the request begins.
_EDITOR_STARTS = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_REQUEST = "## My request for Codex:"


def without_injected(text: str) -> str:
    return without_blocks(text, _INJECTED).strip()


def is_machines(prompt: str) -> bool:
    return prompt.lstrip().startswith(_MACHINES)


def typed(prompt: str) -> str:
    """Return the part of a prompt that the user typed. A button's text becomes what it meant."""
    text = without_injected(prompt)
    if is_machines(text):
        return ""
    if plan_in(text):
        return APPROVED_PLAN
    if text.startswith(_EDITOR_STARTS) and _REQUEST in text:
        return text.rpartition(_REQUEST)[2].strip()
    return text


def plan_in(prompt: str) -> str:
    """Return the agent's plan, or its title, that a host sends back once it is approved."""
    text = prompt.lstrip()
    if text.startswith(_PLAN_STARTS):
        return text.partition("\n")[2].strip() or text
    title, button, _ = text.partition(_PLAN_BUTTON)
    if button and "\n" not in title.strip():
        return title.strip() or button
    return ""
