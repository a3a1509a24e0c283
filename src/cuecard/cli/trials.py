"""Running hooks and the MCP server as a host would, in a scratch HOME."""

from __future__ import annotations

import glob
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import platformdirs

from cuecard.core import files, jsontext, process
from cuecard.core.errors import CuecardError, explain
from cuecard.core.text import one_line

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_OUR_VARIABLES = (
    "SUPERMEMORY_",
    "CUECARD_",
    "MEMORY_",
    "CURSOR_",
    "CLAUDE",
    "GROK_",
    "CODEX_",
    "GIT_",
)


@dataclass
class Scratch:
    home: str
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
        shell = (
            ["powershell", "-NoProfile", "-Command"]
            if sys.platform == "win32"
            else ["/bin/sh", "-c"]
        )
        return self.run([*shell, command], text)

    def chat_files(self) -> list[str]:
        return glob.glob(
            os.path.join(glob.escape(self.home), ".cursor", "memory", "chats", "*", "*")
        )

    def payload(self, host: str, event: str, session: str, **fields: object) -> str:
        """Write an event in a host's dialect."""
        common: Json = {"hook_event_name": event, "session_id": session, "cwd": self.project}
        dialects: dict[str, Json] = {
            "cursor": {
                "conversation_id": session,
                "cursor_version": "3.20.0",
                "workspace_roots": [self.project],
            },
            "grok": {"hookEventName": event},
            "codex": {"turn_id": "1"},
        }
        return json.dumps({**common, **dialects.get(host, {}), **fields})


def context_in(reply: str) -> str:
    found = jsontext.object_in(reply)
    nested = jsontext.as_dict(found.get("hookSpecificOutput"))
    return jsontext.as_str(found.get("additional_context"), nested.get("additionalContext"))


@contextmanager
def scratch() -> Iterator[Scratch]:
    """Yield an empty HOME with one project in it. No key, model or real memory is in reach."""
    home = os.path.realpath(tempfile.mkdtemp(prefix="cuecard-trial-"))
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(_OUR_VARIABLES) or name.endswith("_URL")
    }
    env |= {"HOME": home, "USERPROFILE": home, "CUECARD_LEARN": "0", "CUECARD_NO_WORKER": "1"}
    env["XDG_CACHE_HOME"] = platformdirs.user_cache_dir()  # Saves unpacking the bundle again.
    files.make_folder(os.path.join(home, "shop"))
    try:
        yield Scratch(home, os.path.join(home, "shop"), env)
    finally:
        files.remove_tree(home)
