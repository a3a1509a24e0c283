"""A scratch machine with the committed zipapp on it, and chats played through its hooks."""

import functools
import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PYZ = ROOT / "dist" / "cuecard.pyz"
SAMPLES = ROOT / "tests" / "samples"
PYTHON = getattr(sys, "_base_executable", sys.executable)
COMMAND = (PYTHON, "-I", "-S", str(PYZ))
# Nothing listens on the discard port, so no test can reach a real service.
NOWHERE = "http://127.0.0.1:9"
# For pip alone, which needs the settings of whoever runs the tests.
REAL_ENV = dict(os.environ)
# OpenCode's samples are for its shim, which sends payloads of our own.
SAMPLE_FOLDERS = {name: name for name in ("cursor", "grok", "codex", "gemini", "copilot")}
SAMPLE_FOLDERS["claude"] = "claude-code"
ORIGIN = """[remote "origin"]
\turl = git@example.com:acme/{}.git
\tfetch = +refs/heads/*:refs/remotes/origin/*
"""


def wait_for(condition, seconds=30):
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, "waited in vain"
        time.sleep(0.03 + waited / 10)  # Asking often would slow whatever we wait for.
    return result


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, (str, bytes)) else json.dumps(content)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def read_json(path):
    return json.loads(path.read_bytes())


def context_of(reply):
    nested = reply.get("hookSpecificOutput", {})
    return reply.get("additional_context") or nested.get("additionalContext", "")


def system_path():
    """Return a PATH with git and the shells, but with no agent CLI of whoever runs the tests."""
    if sys.platform != "win32":
        return "/usr/bin:/bin"
    wanted = ("git", "system32", "powershell")
    return ";".join(f for f in os.environ["PATH"].split(";") if any(w in f.lower() for w in wanted))


def inherited_env():
    needed = ("SYSTEMROOT", "TEMP", "TMP", "PATHEXT", "COMSPEC")
    return {name: os.environ[name] for name in needed if name in os.environ}


def run_fresh(command, *, feed, **options):
    # A file, as on a crowded machine this thread may be too slow to feed a pipe.
    with tempfile.TemporaryFile() as file:
        file.write(feed)
        file.seek(0)
        return subprocess.run(command, stdin=file, capture_output=True, **options)


@functools.cache
def empty_repository():
    """Return what `git init` makes, less its sample hooks. A folder's content is None."""
    with tempfile.TemporaryDirectory() as folder:
        env = {"HOME": folder, "PATH": system_path()} | inherited_env()
        subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, env=env, check=True)
        return {
            path.relative_to(folder): path.read_bytes() if path.is_file() else None
            for path in sorted(Path(folder).rglob("*"))
            if path.suffix != ".sample"
        }


class World:
    """The worker is off unless a test turns it on, so that `sync` decides when work happens."""

    # The tests set these. Without them each command is a fresh process, and each world unpacks
    # the zipapp for itself.
    forks = None
    cache = None

    def __init__(self, home, cache=None):
        self.home, self.store = home, home / ".cursor" / "memory"
        write(home / ".hostlab", "")
        cache = cache or self.cache or home / ".cache"
        self.env = inherited_env() | {
            "HOME": str(home),
            "USERPROFILE": str(home),
            "PATH": system_path(),
            "LANG": "C.UTF-8",
            "XDG_CACHE_HOME": str(cache),
            "LOCALAPPDATA": str(cache),
            "SUPERMEMORY_API_URL": NOWHERE,
            "SUPERMEMORY_MCP_URL": NOWHERE + "/mcp",
            "SUPERMEMORY_AUTH_URL": NOWHERE + "/auth",
            "CUECARD_NO_WORKER": "1",
            "CUECARD_LEARN": "0",
        }
        self.command = list(COMMAND)
        self.project = self.repo("shop")

    def with_worker(self):
        del self.env["CUECARD_NO_WORKER"]
        return self

    def git(self, folder, *args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return self.spawn(["git", *identity, *args], cwd=folder).stdout.strip()

    def repo(self, name, remote=None):
        folder = self.home / name
        folder.mkdir(parents=True)
        for inside, content in empty_repository().items():
            path = folder / inside
            path.mkdir() if content is None else path.write_bytes(content)
        if remote is None:
            with (folder / ".git/config").open("ab") as config:
                config.write(ORIGIN.format(name).encode())
        elif remote:
            self.git(folder, "remote", "add", "origin", remote)
        return folder

    def spawn(self, command, *, text="", cwd=None, env=None, status=0):
        merged = {k: v for k, v in (self.env | (env or {})).items() if v is not None}
        command = list(map(str, command))
        feed = text.encode() if isinstance(text, str) else text
        options = {"feed": feed, "cwd": cwd or self.project, "env": merged, "timeout": 300}
        done = self.forks.run(command, **options) if self.forks else None
        done = done or run_fresh(command, **options)
        done.stdout, done.stderr = (
            s.decode(errors="replace").replace("\r\n", "\n") for s in (done.stdout, done.stderr)
        )
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def run(self, *args, **options):
        if args[:1] == ("uninstall",):  # It removes the cache, which other tests are running from.
            own = dict.fromkeys(("XDG_CACHE_HOME", "LOCALAPPDATA"), str(self.home.parent / "cache"))
            options["env"] = own | options.get("env", {})
        command = self.command
        if args[:1] == ("hook",) and tuple(command) == COMMAND:
            command = [*command[:3], PYZ.with_name("start.py")]  # As the launcher does.
        return self.spawn([*command, *args], **options)

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def texts(self, *args, **options):
        return [item["text"] for item in self.json(*args, **options)]

    def hook(self, payload, **options):
        done = self.run("hook", text=json.dumps(payload), **options)
        return json.loads(done.stdout or "{}")

    def chat(self, host="claude", **options):
        return Chat(self, host, **options)

    def call(self, tool, /, *, cwd=None, **arguments):
        """Call an MCP tool in a server of its own, and return the text of the answer."""
        request = {
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        reply = json.loads(self.run("mcp", text=json.dumps(request) + "\n", cwd=cwd).stdout)
        if "error" in reply:
            return "error: " + reply["error"]["message"]
        result = reply["result"]
        return "error: " * bool(result.get("isError")) + result["content"][0]["text"]

    def configure(self, **settings):
        write(self.home / ".config/cursor/supermemory.json", settings)

    def log_in(self, service, *, inherited=False):
        self.env["SUPERMEMORY_API_URL"] = service.url
        if inherited:
            saved = {"apiKey": service.key, "createdAt": "2026-01-02T03:04:05.678Z"}
            write(self.home / ".supermemory-cursor/credentials.json", saved)
        else:
            self.run("login", "--stdin", text=service.key)

    def sample(self, host, name):
        """Return a sample payload, moved into this HOME."""
        text = (SAMPLES / SAMPLE_FOLDERS[host] / name).read_text("utf-8")
        return text.replace("/home/dev", self.home.as_posix())

    def log(self, name):
        path = self.store / "state" / f"{name}.log"
        return path.read_text("utf-8") if path.exists() else ""

    def errors(self):
        names = ("hook", "capture", "extract", "consolidate", "remote", "cli", "viewer")
        logs = "".join(map(self.log, names))
        return [line for line in logs.splitlines() if "error:" in line]

    def turns(self):
        """Return every stored line that opens a turn."""
        lines = (
            line
            for path in sorted(self.store.glob("chats/*/*.jsonl"))
            for line in path.read_bytes().splitlines()
        )
        return [json.loads(line) for line in lines if b'"user":' in line]

    def everything_stored(self):
        """Return the bytes of every file of ours, and of every git object."""
        found = b"".join(path.read_bytes() for path in self.store.rglob("*") if path.is_file())
        if (self.store / ".git").exists():
            found += self.git(self.store, "cat-file", "--batch-all-objects", "--batch").encode()
        return found

    def processes(self):
        """Return the processes that run in this HOME, where the system lets us see."""
        found = []
        for path in Path("/proc").glob("[0-9]*/environ"):
            try:
                found += [path.parent.name] * (f"HOME={self.home}\0".encode() in path.read_bytes())
            except OSError:
                continue
        return [pid for pid in found if pid != str(os.getpid())]

    def settle(self):
        wait_for(lambda: not self.processes() and not list(self.store.glob("spool/*.json")), 60)


class Chat:
    """Sends a host's events, and writes its transcript as that host does."""

    def __init__(self, world, host, *, project=None, session=None, version="3.20.17", saved=True):
        self.world, self.host, self.version, self.saved = world, host, version, saved
        self.project, self.session = project or world.project, session or str(uuid.uuid4())
        self.key = ""
        places = {
            "cursor": f".cursor/projects/shop/agent-transcripts/{self.session}.jsonl",
            "claude": f".claude/projects/shop/{self.session}.jsonl",
            "grok": f".grok/sessions/shop/{self.session}/updates.jsonl",
            "codex": f".codex/sessions/2026/01/02/rollout-{self.session}.jsonl",
        }
        self.transcript = world.home / places[host]

    def payload(self, event, **fields):
        transcript = str(self.transcript) if self.saved else None
        if self.host == "cursor":
            name = {"UserPromptSubmit": "beforeSubmitPrompt"}.get(
                event, event[0].lower() + event[1:]
            )
            own = {
                "conversation_id": self.session,
                "generation_id": self.key,
                "cursor_version": self.version,
            }
            own |= {"hook_event_name": name, "workspace_roots": [str(self.project)]}
        else:
            own = {"hook_event_name": event, "session_id": self.session, "cwd": str(self.project)}
            own |= {
                "claude": {"prompt_id": self.key},
                "grok": {"promptId": self.key, "hookEventName": event},
                "codex": {"turn_id": self.key},
            }[self.host]
        return {**own, "transcript_path": transcript, **fields}

    def send(self, event, **fields):
        return context_of(self.world.hook(self.payload(event, **fields)))

    def start(self, **fields):
        return self.send("SessionStart", **fields)

    def prompt(self, text):
        self.key = str(uuid.uuid4())
        return self.send("UserPromptSubmit", prompt=text)

    def tool(self):
        return self.send("PostToolUse", tool_name="Shell")

    def stop(self, reply="", **fields):
        if self.host != "cursor":
            return self.send("Stop", last_assistant_message=reply, **fields)
        if reply:
            self.send("AfterAgentResponse", text=reply)
        return self.send("Stop", **{"status": "completed", "loop_count": 0, **fields})

    def turn(self, prompt, reply="Done.", *, command="", **fields):
        given = self.prompt(prompt)
        self.record(prompt, reply, command=command)
        self.stop(reply, **fields)
        return given

    def work(self, prompt, runs, reply="Done."):
        """Play a turn of Claude Code or Cursor. A run is a command, "edit PATH", or either with
        its error."""
        given = self.prompt(prompt)
        self.record(prompt)
        for run in runs:
            command, error = (run, "") if isinstance(run, str) else run
            if self.host == "cursor":
                self.ran(command, error)
            else:
                call = self.call(command)
                self.record_call(call["tool_name"], call["tool_input"], error)
        self.record_reply(reply)
        self.stop(reply)
        return given

    def call(self, command):
        """Return the fields that describe a tool call to a hook."""
        verb, _, path = command.partition(" ")
        name, arguments = "Shell" if self.host == "cursor" else "Bash", {"command": command}
        if verb in ("edit", "read"):
            name, arguments = verb.title(), {"file_path": str(self.project / path)}
        return {"tool_name": name, "tool_input": arguments, "tool_use_id": uuid.uuid4().hex}

    def ran(self, command, error="", **fields):
        """Send the hook that follows a run, and return what the agent is told."""
        fields |= self.call(command)
        if error:
            return self.send("PostToolUseFailure", error=error, error_message=error, **fields)
        output = '{"output": "", "exitCode": 0}'
        return self.send("PostToolUse", tool_response={"stdout": ""}, tool_output=output, **fields)

    def record_reply(self, reply):
        self._append(self._rows("", reply, "", None)[1:])

    def record_call(self, name, arguments, error=""):
        use = {"type": "tool_use", "id": uuid.uuid4().hex, "name": name}
        result = {"type": "tool_result", "tool_use_id": use["id"], "is_error": bool(error)}
        blocks = {"assistant": {**use, "input": arguments}, "user": {**result, "content": error}}
        self._append(
            {"type": role, "message": {"content": [block]}, "sessionId": self.session}
            for role, block in blocks.items()
        )

    def record(self, prompt, reply="", *, command="", at=None):
        self._append(self._rows(prompt, reply, command, at))

    def _append(self, rows):
        if self.saved:
            self.transcript.parent.mkdir(parents=True, exist_ok=True)
            with self.transcript.open("a", encoding="utf-8") as file:
                file.writelines(json.dumps(row) + "\n" for row in rows)

    def _rows(self, prompt, reply, command, at):
        if self.host == "codex":
            said = [("UserMessage", prompt)] + [("AgentMessage", reply)] * bool(reply)
            items = [{"type": kind, "content": [{"type": "text", "text": t}]} for kind, t in said]
            facts = {"type": "item_completed", "turn_id": self.key}
            return [
                {"type": "event_msg", "timestamp": at, "payload": {**facts, "item": item}}
                for item in items
            ]
        if self.host == "grok":
            updates = [
                {"sessionUpdate": "user_message_chunk", "content": {"type": "text", "text": prompt}}
            ]
            updates += [{"sessionUpdate": "tool_call", "rawInput": {"command": command}}] * bool(
                command
            )
            updates += [
                {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": reply}}
            ]
            facts = {"sessionId": self.session, "_meta": {"promptId": self.key}}
            return [{"params": {**facts, "update": update}} for update in updates]
        asked = f"<user_query>\n{prompt}\n</user_query>" if self.host == "cursor" else prompt
        said = [("user", {"type": "text", "text": asked})]
        said += [
            ("assistant", {"type": "tool_use", "name": "Bash", "input": {"command": command}})
        ] * bool(command)
        said += [("assistant", {"type": "text", "text": reply})] * bool(reply)
        if self.host == "cursor":
            return [{"role": role, "message": {"content": [block]}} for role, block in said]
        facts = {
            "sessionId": self.session,
            "cwd": str(self.project),
            "promptId": self.key,
            "timestamp": at,
        }
        return [{"type": role, "message": {"content": [block]}, **facts} for role, block in said]
