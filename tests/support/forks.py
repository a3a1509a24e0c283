"""Running commands in forks of `fork_server.py`, as most of a command's time goes on imports."""

import json
import subprocess
import threading
from pathlib import Path

SERVER = Path(__file__).with_name("fork_server.py")
# Python or the zipapp reads these as it starts, so a fork cannot take other values.
READ_AT_START = ("LANG", "LC_ALL", "LC_CTYPE", "TZ", "XDG_CACHE_HOME")


class Forks:
    def __init__(self, world):
        """Serve the worlds that start Cuecard as this one does."""
        self.command = world.command
        self.env = world.env
        self.streams = [world.home / name for name in ("stdin", "stdout", "stderr")]
        self.busy = threading.Lock()
        self.server = None

    def run(self, command, *, feed, cwd, env, timeout):
        """Return None if only a fresh process will do."""
        start, args = command[: len(self.command)], command[len(self.command) :]
        if start != self.command or args[:1] == ["hook"]:
            return None
        if any(env.get(name) != self.env.get(name) for name in READ_AT_START):
            return None
        if not self.busy.acquire(blocking=False):
            return None
        try:
            for path, content in zip(self.streams, (feed, b"", b"")):
                path.write_bytes(content)
            status = self._ask(args=args, cwd=cwd, env=env, timeout=timeout, streams=self.streams)
            stdout, stderr = (path.read_bytes() for path in self.streams[1:])
            return subprocess.CompletedProcess(command, status, stdout, stderr)
        finally:
            self.busy.release()

    def _ask(self, **request):
        if not self.server:
            *python, bundle = self.command
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self.server = subprocess.Popen([*python, SERVER, bundle], env=self.env, **pipes)
        self.server.stdin.write(json.dumps(request, default=str).encode() + b"\n")
        self.server.stdin.flush()
        status = self.server.stdout.readline()
        assert status, "the fork server has ended: see what it printed, or run with --fresh"
        return int(status)

    def close(self):
        if self.server:
            self.server.communicate()
