"""Our entries for a host's hooks file. Each names its moment, which `launch.sh` goes by."""

from __future__ import annotations

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.model.events import Moment

MOMENT = "<moment>"  # It stands in a command for the moment's name.
# Codex allows a session's end three seconds at most; a stop may upload, inline.
_TIMEOUTS = {"end": 3, "stop": 30}
_USUAL_TIMEOUT = 20


class Commands(Record):
    always: str
    gated: str = ""  # For the moments that the launcher may end early. Empty without a launcher.
    awaits_searches: bool = True  # Supermemory's results come after a tool, and must not be late.

    def never_failing(self) -> Commands:
        """For a host that blocks the prompt or the tool when a hook fails, as with Python gone."""
        return self.replace(always=_exiting_well(self.always), gated=_exiting_well(self.gated))


def _exiting_well(command: str) -> str:
    return command if not command or command.endswith(MOMENT) else f"{command} ; exit 0"


class Tools(Record):
    """A host's matchers."""

    shell: str
    edit: str
    read: str = ""  # Named where only a command, an edit or a read can bring anything up.
    asked: str = ""  # Those that a hook always runs before.
    can_be_async: bool = False


class Entry(Record):
    command: str
    matcher: str = ""
    is_async: bool = False


def of_event(name: str, moment: Moment, commands: Commands, tools: Tools) -> list[Entry]:
    def always(label: str, matcher: str = "") -> Entry:
        return Entry(command=commands.always.replace(MOMENT, label), matcher=matcher)

    def gated(label: str, matcher: str = "") -> Entry:
        return Entry(command=commands.gated.replace(MOMENT, label), matcher=matcher)

    def in_halves(label: str) -> list[Entry]:
        return [gated(f"{label}-later").replace(is_async=True), gated(f"{label}-now")]

    if name.endswith("Failure"):
        return [always("tool-failed")]
    if moment == "approve" and "Tool" in name:
        if not commands.gated:
            return [always(moment, "|".join(filter(None, [tools.shell, tools.edit, tools.asked])))]
        asked = [always(moment, tools.asked)] if tools.asked else []
        return [gated("before-command", tools.shell), gated("before-edit", tools.edit), *asked]
    if moment == "tool" and commands.gated:
        if tools.can_be_async and commands.awaits_searches:
            return in_halves("after-tool")
        is_narrow = tools.read and not commands.awaits_searches
        telling = unique([tools.shell, tools.edit, tools.read]) if is_narrow else []
        return [gated("after-tool", "|".join(telling)).replace(is_async=tools.can_be_async)]
    if moment == "stop" and commands.gated and tools.can_be_async:
        return in_halves("stop")
    return [always(moment)]


def nested(
    events: dict[str, Moment], commands: Commands, tools: Tools, *, per_second: int = 1
) -> Json:
    """Return a hooks file in Claude Code's format. `per_second` is the timeouts' unit."""
    hooks = {}
    for name, moment in events.items():
        timeout = _TIMEOUTS.get(moment, _USUAL_TIMEOUT) * per_second
        hooks[name] = [_group(entry, timeout) for entry in of_event(name, moment, commands, tools)]
    return {"hooks": hooks}


def _group(entry: Entry, timeout: int) -> Json:
    handler: Json = {"type": "command", "command": entry.command, "timeout": timeout}
    if entry.is_async:
        handler["async"] = True
    matcher = {"matcher": entry.matcher} if entry.matcher else {}
    return {**matcher, "hooks": [handler]}
