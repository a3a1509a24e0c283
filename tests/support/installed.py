"""Running the commands that `install` wrote, as a host would."""

import json
import re

from support.world import read_json, write

from cuecard import hosts


def dist(world):
    return world.home / ".local/share/cuecard/dist"


def handlers(path, event, tool=""):
    """Return those of a hooks file that a host would run."""
    entries = read_json(path)["hooks"][event]
    matching = [entry for entry in entries if re.search(entry.get("matcher", ""), tool)]
    return [handler for entry in matching for handler in entry.get("hooks", [entry])]


def fire(world, host, payload, *, shell="sh", **options):
    """Return what each command printed, of those that printed anything."""
    path = world.home / hosts.load(host).wiring.hooks_path()
    found = handlers(path, payload["hook_event_name"], payload.get("tool_name", ""))
    text = json.dumps(payload, separators=(",", ":"))
    runs = [world.spawn([shell, "-c", one["command"]], text=text, **options) for one in found]
    return [run.stdout for run in runs if run.stdout]


def echo_for_python(world):
    """From now on a hook that would start Python prints its payload."""
    echo = write(world.home / "echo", "#!/bin/sh\nexec cat\n")
    echo.chmod(0o755)
    write(dist(world) / "python", f"{echo}\n")
