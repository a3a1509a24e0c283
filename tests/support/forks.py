"""Running commands and hooks in a fork of `fork_server.py`, as most of their time is start-up."""

import json
import os
import subprocess
import threading
from pathlib import Path

SERVER = Path(__file__).with_name("fork_server.py")
KILL_AT = str(Path(__file__).with_name("kill_at.py"))
# Python reads these as it starts, so a fork cannot take other values.
READ_AT_START = ("LANG", "LC_ALL", "LC_CTYPE", "TZ")


class Forks:
    def __init__(self, world):
        """Serve the worlds that start Cuecard as this one does."""
        *self.python, self.bundle = world.command
        self.start = str(Path(self.bundle).with_name("start.py"))
        self.env = world.env
        self.streams = [world.home / name for name in ("stdin", "stdout", "stderr")]
        self.busy = threading.Lock()
        self.servers = {}

    def run(self, command, *, feed, cwd, env, timeout):
        """Return None if only a fresh process will do."""
        python, words = command[: len(self.python)], command[len(self.python) :]
        kind = self._kind(words) if python == self.python else None
        if not kind or not self._starts_alike(env, words[1:]):
            return None
        if not self.busy.acquire(blocking=False):
            return None
        try:
            for path, content in zip(self.streams, (feed, b"", b"")):
                path.unlink(missing_ok=True)  # Emptying a file makes ext4 flush it.
                path.write_bytes(content)
            status = self._ask(kind, words=words, cwd=cwd, env=env, timeout=timeout)
            stdout, stderr = (path.read_bytes() for path in self.streams[1:])
            return subprocess.CompletedProcess(command, status, stdout, stderr)
        finally:
            self.busy.release()

    def _kind(self, words):
        script, *args = words
        if script == KILL_AT:
            return "hooks" if "hook" in args else "commands"
        is_hook = args[:1] == ["hook"]
        if is_hook and script == self.start and "--help" not in args:
            return "hooks"
        if not is_hook and script == self.bundle:
            return "commands"
        return None

    def _starts_alike(self, env, args):
        if any(env.get(name) != self.env.get(name) for name in READ_AT_START):
            return False
        cache = env.get("XDG_CACHE_HOME", "")
        if args[:1] == ["uninstall"]:
            # It would fill a new cache only to remove it.
            return not os.path.exists(os.path.join(cache, "cuecard"))
        return cache == self.env["XDG_CACHE_HOME"]

    def _ask(self, kind, **request):
        if kind not in self.servers:
            command = [*self.python, SERVER, self.bundle, kind]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self.servers[kind] = subprocess.Popen(command, env=self.env, **pipes)
        server = self.servers[kind]
        request["streams"] = self.streams
        server.stdin.write(json.dumps(request, default=str).encode() + b"\n")
        server.stdin.flush()
        status = server.stdout.readline()
        assert status, "the fork server has ended: see what it printed, or run with --fresh"
        return int(status)

    def close(self):
        for server in self.servers.values():
            server.communicate()
