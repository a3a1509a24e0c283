"""The user's rules that allow or deny our server's tools, when the server changes its name."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.base import config_files
from cuecard.base.errors import CuecardError
from cuecard.hosts.file_changes import SERVER, ToolRules
from cuecard.install.changes import Changes


def rename(changes: Changes, rules: ToolRules, old_name: str) -> None:
    """Left as they are, an approval would be asked for again, and a ban would stop nothing."""
    old = rules.form.format(old_name)
    new = rules.form.format(SERVER)

    def renamed(rule: str) -> list[str]:
        if rule == old.rstrip("_"):
            return [new.rstrip("_")]
        if rule == old.rstrip("_") + "*":  # It may be meant for other servers too.
            return [rule, new.rstrip("_") + "*"]
        is_of_tool = old != old_name and rule.startswith(old)
        return [new + rule.removeprefix(old) if is_of_tool else rule]

    try:
        before = changes.config(rules.path)
        after = _mapped(before, rules.lists.split("."), renamed)
        if after != before and isinstance(after, dict):
            changes.edit(rules.path, config_files.render(after))
    except CuecardError as error:
        changes.warnings.append(f'{error}. Where it names "{old_name}", write "{SERVER}".')


def _mapped(value: object, keys: list[str], change: Callable[[str], list[str]]) -> object:
    """Return a copy, in which the strings of the lists at these keys are changed."""
    if not keys and isinstance(value, list):
        changed = [change(item) if isinstance(item, str) else [item] for item in value]
        return [item for items in changed for item in items]
    if not keys or not isinstance(value, dict):
        return value
    return {
        key: _mapped(inner, keys[1:], change) if keys[0] in (key, "*") else inner
        for key, inner in value.items()
    }
