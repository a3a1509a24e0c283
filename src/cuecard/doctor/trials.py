"""Running hooks and the MCP server as a host would, in a scratch HOME."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import platformdirs

from cuecard import hosts
from cuecard.base import files, jsontext, process
from cuecard.base.errors import CuecardError, explain
from cuecard.base.record import Record
from cuecard.base.shell import quote
from cuecard.base.text import one_line
from cuecard.config import options
from cuecard.hosts.host import Host
from cuecard.install import launcher, source


class Scratch(Record):
    project: str
    env: dict[str, str]

    def run(self, command: list[str], text: str = "") -> str:
        try:
            done = subprocess.run(
                command, input=text.encode(), cwd=self.project, env=self.env, capture_output=True,
                timeout=60, check=False,
            )  # fmt: skip
        except (OSError, subprocess.TimeoutExpired) as error:
            raise CuecardError(explain(error)[-200:]) from error
        if done.returncode:
            raise CuecardError(
                f"exit status {done.returncode}: {one_line(files.decode(done.stderr))[-200:]}"
            )
        return files.decode(done.stdout).replace("\r\n", "\n")

    def cuecard(self, *args: str, text: str = "") -> str:
        return self.run([*process.own_command(), *args], text)

    def shell(self, command: str, text: str) -> str:
        """Run an installed hook. Its `~` is the user's home, and not the trial's."""
        if sys.platform == "win32":
            if command.startswith("~/"):
                script, _, rest = command.partition(" ")
                command = f"& {quote(os.path.expanduser(script))} {rest}"
            return self.run(["powershell", "-NoProfile", "-Command", command], text)
        command = command.replace(f"~/{launcher.INSTALL_FOLDER}", quote(source.home()))
        return self.run(["/bin/sh", "-c", command], text)

    def payload(self, host: Host, event: str, **fields: object) -> str:
        """Write an event in a host's dialect. Each host has one chat here."""
        common = {"hook_event_name": event, "session_id": host.name, "cwd": self.project}
        return json.dumps({**common, **host.dialect.marks(host.name, self.project), **fields})


def context_in(reply: str) -> str:
    found = jsontext.object_in(reply)
    nested = jsontext.as_dict(found.get("hookSpecificOutput"))
    return jsontext.as_str(
        found.get("additional_context"),
        found.get("additionalContext"),
        nested.get("additionalContext"),
    )


@contextmanager
def scratch() -> Iterator[Scratch]:
    """Yield an empty HOME with one project in it. No key, model or real memory is in reach."""
    home = os.path.realpath(tempfile.mkdtemp(prefix="cuecard-trial-"))
    prefixes = (
        *options.VARIABLE_PREFIXES,
        "GIT_",
        *(host.variable_prefix for host in hosts.every()),
    )
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(prefixes) or name.endswith("_URL")
    }
    env |= {"HOME": home, "USERPROFILE": home, "CUECARD_LEARN": "0", "CUECARD_NO_WORKER": "1"}
    for moved in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        env.pop(moved, None)
    env["XDG_CACHE_HOME"] = platformdirs.user_cache_dir()  # Saves unpacking the bundle again.
    files.make_folder(os.path.join(home, "shop"))
    try:
        yield Scratch(project=os.path.join(home, "shop"), env=env)
    finally:
        files.remove_tree(home)
