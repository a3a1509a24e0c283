"""How long a host waits for the installed hooks over a real turn, in starts of Node.

A hook is timed until it has exited and nothing holds its output open, as a host may wait for both.
Every host's hooks are run by `/bin/sh`, though Codex, Gemini CLI and Copilot CLI use `bash`.

The chats are a person's, not a script's. So what a hook leaves running may finish where a person
reads or types: after a chat's start, after a stop and after the end. A queued prompt, or the end of
a headless run, would wait for the stop, and that is not counted. The only other pause is the
model's, after each of Cursor's tools.
"""

import json
import lzma
import resource
import shutil
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from statistics import median

from support import installed
from support.world import ROOT, write

from bench import stores
from bench.real import stage
from cuecard import hosts

NODE = f"'{shutil.which('node')}' -e 0"
PROJECT = "cli"  # Its turns have about the usual number of tools.
TURNS = 60  # At least. The chats before them are the history.
CLAUDE_ROUNDS = 2  # One round has only five chat starts.
MODEL_PAUSE = 0.05  # Seconds. What the launcher left running ends while the model thinks.
UNAWAITED = {("opencode", "stop"), ("cursor", "start"), ("cursor", "end")}  # By the host's design.
TOOL_NAMES = {  # Shell, edit, read.
    "cursor": ("Shell", "Write", "Read"),
    "grok": ("Bash", "Edit", "read_file"),
    "codex": ("Bash", "Edit", "Bash"),
    "gemini": ("run_shell_command", "replace", "read_file"),
    "opencode": ("bash", "edit", "read"),
}


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def timed(world, command, payload=None):
    """Return the seconds waited, and those of CPU. A detached worker counts in neither."""
    with tempfile.TemporaryFile() as feed:
        feed.write(compact(payload).encode())
        feed.seek(0)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        start = time.perf_counter()
        subprocess.run(
            ["/bin/sh", "-c", command], stdin=feed, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, env=world.env, cwd=world.project, check=True,
        )  # fmt: skip
        waited = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return waited, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Replay:
    """Sends one host's events as it would. Hooks of one event run side by side."""

    def __init__(self, world, host, hooks):
        self.world, self.host, self.hooks = world, host, hooks
        self.totals, self.waits, self.nodes = Counter(), defaultdict(list), []

    def send(self, moment, session, *, has_failed=False, **fields):
        names = [name for name, meant in self.host.dialect.EVENTS.items() if meant == moment]
        # Copilot's event for failures is not for commands.
        has_failed = has_failed and self.host.name != "copilot"
        name = names[-1] if has_failed else names[0]
        folder = str(self.world.project)
        payload = {"hook_event_name": name, "session_id": session, "cwd": folder, **fields}
        payload |= self.host.dialect.marks(session, folder)
        waits = [0]
        for handler in installed.handlers(self.hooks, name, fields.get("tool_name", "")):
            waited, cpu = timed(self.world, handler["command"], payload)
            is_awaited = not handler.get("async") and (self.host.name, moment) not in UNAWAITED
            waits.append(waited if is_awaited else 0)
            self.totals["cpu"] += cpu
        self.totals["wait"] += max(waits)
        self.waits[moment].append(max(waits))
        if moment in ("start", "stop", "end"):
            self.world.settle()
        elif moment == "tool" and self.host.name == "cursor":
            time.sleep(MODEL_PAUSE)

    def tool(self, session, project, tool):
        name, arguments = stage.call_of(self.world, project, tool)
        usual = ("Bash", "Edit", "Read")
        name = dict(zip(usual, TOOL_NAMES.get(self.host.name, usual))).get(name, name)
        call = {"tool_name": name, "tool_input": arguments}
        self.send("approve", session, **call)
        error = stage.error_of(tool)
        output = error or tool.get("output") or ""
        result = self.result(output, int(bool(error)))
        self.send("tool", session, has_failed=bool(error), **call, **result)
        self.totals["tools"] += 1

    def result(self, output, code):
        """Return the fields in which this host tells how a call went."""
        if self.host.name == "codex":
            item = {"type": "CommandExecution", "id": "call", "exit_code": code}
            rollout = write(self.world.home / "rollout.jsonl", compact({"payload": {"item": item}}))
            return {"transcript_path": str(rollout), "tool_response": output, "tool_use_id": "call"}
        status = f"\nExit Code: {code}" if code else ""
        ending = f"\n<shellId: 1 completed with exit code {code}>"
        return {
            "claude": {"error": output} if code else {"tool_response": {"stdout": output}},
            "cursor": {"error_message" if code else "tool_output": output},
            "grok": {"tool_response": {"exit_code": code, "output_for_prompt": output}},
            "gemini": {"tool_response": {"llmContent": f"Output: {output}{status}"}},
            "copilot": {"tool_result": {"text_result_for_llm": output + ending}},
            "opencode": {"exit_code": code, "output": output},
        }[self.host.name]

    def play(self, project, chats):
        for number, turns in enumerate(chats):
            session = f"replayed-{number}"
            self.send("start", session)
            for turn in turns:
                self.nodes.append(timed(self.world, NODE)[0])
                self.send("prompt", session, prompt=turn["user"])
                for tool in turn["tools"]:
                    self.tool(session, project, tool)
                if "reply" in self.host.dialect.EVENTS.values():
                    self.send("reply", session, text=turn["reply"])
                self.send("stop", session, last_assistant_message=turn["reply"])
                self.totals["turns"] += 1
            self.send("end", session)

    def row(self, label):
        node, turns = median(self.nodes), self.totals["turns"]
        figures = [self.totals[part] / turns / node for part in ("wait", "cpu")]
        figures += [median(self.waits[moment]) / node for moment in ("start", "prompt", "stop")]
        shown = "".join(f"{figure:8.2f}" for figure in figures)
        about = (
            f"{turns} turns of {self.totals['tools'] / turns:.1f} tools, node {node * 1000:.0f} ms"
        )
        print(f"  {label:24}{shown}   ({about})", flush=True)


def last_chats(sessions):
    found = []
    for session in reversed(sessions):
        if sum(map(len, found)) < TURNS:
            found.insert(0, session["turns"])
    return found


def main(folder):
    (path,) = folder.glob(f"{PROJECT}.json.xz")
    project = json.loads(lzma.decompress(path.read_bytes()))
    held_back = len(last_chats(project["sessions"]))
    print(f"\n{'Over node -e 0':26}    wait     CPU   start  prompt    stop")
    with stage.machine() as world:
        for session in project["sessions"][:-held_back]:
            chat = world.chat()
            for turn in session["turns"]:
                stage.finish(chat, project, turn, is_last=turn is session["turns"][-1])
        world.run("install", *(word for name in hosts.WIRED_NAMES for word in ("--host", name)))
        world.with_worker()
        claude = hosts.load("claude")
        measure(world, project, claude, "Claude Code, no notes")
        stores.add_notes(world, stores.PROJECTS[0]["memories"])
        world.run("remember", "--always", "Use bun, never npm.")
        world.env["CLAUDE_PLUGIN_ROOT"] = str(ROOT)
        measure(world, project, claude, "Claude Code, as a plugin", ROOT / claude.plugin_hooks)
        del world.env["CLAUDE_PLUGIN_ROOT"]
        for host in reversed(hosts.every()):
            measure(world, project, host, host.label)
        world.run("remember", "--always", "Never force a push.", "--guard", "git push --force *")
        measure(world, project, claude, "Claude Code, with guards")


def measure(world, project, host, label, hooks=None):
    hooks = hooks or world.home / host.wiring.hooks_path()
    world.run("sync")
    world.settle()
    chats = last_chats(project["sessions"])
    # The first hooks after an update compile their code. `speed.py` times that.
    with store_put_back(world):
        Replay(world, host, hooks).play(project, [min(chats, key=len)])
    replay = Replay(world, host, hooks)
    for _ in range(CLAUDE_ROUNDS if host.name == "claude" else 1):
        with store_put_back(world):
            replay.play(project, chats)
    replay.row(label)


@contextmanager
def store_put_back(world):
    """Or the next replay would find each of its prompts in the history, word for word."""
    saved = shutil.copytree(world.store, world.home / "saved-store")
    yield
    shutil.rmtree(world.store)
    saved.rename(world.store)
    world.run("sync")
    world.settle()
