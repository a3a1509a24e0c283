"""What every host's setup shares."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from dialects import Json

DUMMY_KEY = "hostlab-dummy-key"


class SetupError(Exception):
    """The turn cannot be run as asked."""


@dataclass
class Turn:
    """What a host needs to be configured and started."""

    binary: str
    home: Path
    cwd: Path
    plugin: Path | None
    resume: bool
    timeout: float
    url: str
    env: dict[str, str]

    def run(self, args: list[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Run the host. Files stand in for pipes, which a hook's child could hold."""
        with contextlib.ExitStack() as stack:
            feed, out, err = (
                stack.enter_context(
                    tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")
                )
                for _ in range(3)
            )
            feed.write(stdin)
            feed.seek(0)
            process = subprocess.Popen(
                [self.binary, *args],
                cwd=self.cwd,
                env=self.env,
                stdin=feed,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
            note = ""
            try:
                process.wait(self.timeout)
            except subprocess.TimeoutExpired:
                note = f"hostlab: stopped the host after {self.timeout:g} s\n"
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
            status = process.wait()
            out.seek(0)
            err.seek(0)
            return subprocess.CompletedProcess(args, status, out.read(), err.read() + note)

    def prepare(self, *args: str) -> None:
        """Run a host subcommand that must succeed."""
        done = self.run(list(args))
        if done.returncode:
            raise SetupError(f"`{' '.join(args)}` failed:\n{done.stdout}{done.stderr}")


def plugin_name(plugin: Path) -> str:
    """Read a plugin's name from the first manifest it has."""
    for folder in (".codex-plugin", ".grok-plugin", ".claude-plugin", "."):
        manifest = plugin / folder / "plugin.json"
        if manifest.is_file():
            return str(json.loads(manifest.read_bytes()).get("name", plugin.name))
    return plugin.name


def merge_json(path: Path, settings: Json) -> None:
    """Add `settings` to a JSON file. What the file already says is kept."""
    current = json.loads(path.read_bytes()) if path.is_file() else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(merged(settings, current), indent=1))


def merged(base: Json, over: Json) -> Json:
    """Lay `over` on `base`, object by object."""
    result = base | over
    for key in base.keys() & over.keys():
        if isinstance(base[key], dict) and isinstance(over[key], dict):
            result[key] = merged(base[key], over[key])
    return result
