"""The launcher starts Python only when a tool's event has work, and never skips a guard."""

import json
import os
import random
import subprocess
import sys

import pytest
from support import installed
from support.installed import echo_for_python, fire
from support.world import PYTHON, ROOT, SAMPLE_FOLDERS, SAMPLES, wait_for, write

from cuecard import hosts
from cuecard.hosts import tool_calls
from cuecard.install import source
from cuecard.model.notes import Note
from cuecard.model.runs import ToolRun
from cuecard.notes.index import gates
from cuecard.notes.index.triggers import Trigger
from cuecard.recall import guards

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the launcher is a POSIX shell's")


def wired(world, host="claude", notes="- Use tabs\n"):
    """Return a chat of Claude Code's that is under way, with these notes."""
    world.run("install", "--host", host)
    if notes:
        write(world.store / "MEMORY.md", f"## preferences\n{notes}")
        os.utime(world.store / "MEMORY.md", (1e9, 1e9))  # Some shells compare whole seconds.
    chat = world.chat()
    chat.start()
    return chat


def on_call(chat, event, command, **options):
    return fire(chat.world, "claude", chat.payload(event, **chat.call(command)), **options)


FILE_NOTE = '- The cart is generated. <!-- cuecard {"cues": ["cart.py"]} -->\n'
GUARD = "- **[always]** Use pnpm. (guard: `npm *`)\n"


@pytest.mark.parametrize("notes", ["", "- Use tabs\n"])
def test_with_no_guard_or_file_note_no_call_starts_python(world, notes):
    chat = wired(world, notes=notes)
    echo_for_python(world)
    for event in ("PreToolUse", "PostToolUse"):
        assert on_call(chat, event, "npm i") == []
        assert on_call(chat, event, "edit cart.py") == []


def test_a_guard_and_a_file_note_cost_only_their_own_calls(world):
    chat = wired(world, notes=GUARD + FILE_NOTE)
    assert "deny" in on_call(chat, "PreToolUse", "npm i")[0]
    assert "is generated" in on_call(chat, "PostToolUse", "read cart.py")[0]
    echo_for_python(world)
    assert on_call(chat, "PreToolUse", "make all") == []
    assert on_call(chat, "PreToolUse", "edit npm.py") == []
    assert on_call(chat, "PostToolUse", "read till.py") == []


def test_a_file_note_opens_the_gate_under_each_name_for_a_path(world):
    chat = wired(world, notes=FILE_NOTE)
    echo_for_python(world)
    for key in tool_calls.PATH_KEYS:
        read = chat.payload("PostToolUse", tool_name="Read", tool_input={key: "cart.py"})
        assert fire(world, "claude", read) != [], key


def test_a_file_that_speaks_of_an_exit_code_is_no_failed_command(world):
    chat = wired(world)
    echo_for_python(world)
    read = chat.payload("PostToolUse", tool_response="exit code 1", **chat.call("read a.md"))
    assert fire(world, "claude", read) == []


def test_our_own_call_of_a_model_starts_no_python(world):
    chat = wired(world)
    echo_for_python(world)
    assert fire(world, "claude", chat.payload("SessionStart"), env={"CUECARD_CHILD": "1"}) == []


@pytest.mark.parametrize("store", [None, "my store"])
@pytest.mark.parametrize("is_older_copy", [False, True])
def test_a_guard_that_is_typed_by_hand_holds_at_the_next_call(world, store, is_older_copy):
    if store:
        world.store = world.home / store
        world.env["CUECARD_HOME"] = str(world.store)
    chat = wired(world)
    notes = write(world.store / "MEMORY.md", GUARD)
    if is_older_copy:
        os.utime(notes, (1e8, 1e8))
    assert "deny" in on_call(chat, "PreToolUse", "npm i")[0]


def test_a_path_guard_holds_through_a_link(world):
    chat = wired(world, notes="- **[always]** Keep them. (guard-path: `migrations/*`)\n")
    (world.project / "a.sql").symlink_to(write(world.project / "migrations/1.sql", ""))
    assert "deny" in on_call(chat, "PreToolUse", "edit a.sql")[0]


def test_what_a_chat_is_owed_opens_the_gate_until_it_is_given(world):
    wired(world, notes="- **[always]** Use pnpm\n")
    grok = world.chat("grok")
    grok.start()
    grok.prompt("hello")
    assert "Use pnpm" in on_call(grok, "PostToolUse", "ls")[0]
    echo_for_python(world)
    assert on_call(grok, "PostToolUse", "ls") == []


@pytest.mark.parametrize(
    ("host", "worked", "failed"),
    [
        ("grok", "post-tool-use.json", "shell-failed.json"),
        ("gemini", "after-tool.json", "after-tool-exit-3.json"),
        ("copilot", "post-tool-use.json", "post-tool-use-exit-3.json"),
    ],
)
def test_without_an_event_for_failures_the_payload_tells(world, host, worked, failed):
    wired(world, host)
    echo_for_python(world)
    worked, failed = (json.loads(world.sample(host, name)) for name in (worked, failed))
    for payload in (worked, failed):
        payload["tool_name"] = payload["tool_name"].replace("run_terminal_command", "Bash")
    assert fire(world, host, worked) == []
    assert list(map(json.loads, fire(world, host, failed))) == [failed]


@pytest.mark.parametrize(("row", "starts"), [(0, 0), (3, 1), (None, 1)])
def test_on_codex_the_transcript_tells(world, row, starts):
    wired(world, "codex")
    echo_for_python(world)
    rows = (SAMPLES / SAMPLE_FOLDERS["codex"] / "transcript-failed-commands.jsonl").read_text()
    own, other = rows.splitlines()
    lines = [other.replace('"exit_code":127', '"exit_code":0')]
    if row is not None:
        lines.insert(0, own.replace('"exit_code":3', f'"exit_code":{row}'))
    payload = json.loads(world.sample("codex", "shell-failed.json"))
    payload["transcript_path"] = str(write(world.home / "a rollout.jsonl", "\n".join(lines)))
    assert len(fire(world, "codex", payload)) == starts


def test_cursor_waits_only_for_a_run_that_may_bring_something_up(world):
    wired(world, "cursor", FILE_NOTE)
    echo_for_python(world)
    chat = world.chat("cursor")

    def is_awaited(command, code=0):
        output = json.dumps({"exitCode": code})
        payload = chat.payload("PostToolUse", tool_output=output, **chat.call(command))
        return bool(fire(world, "cursor", payload))

    assert not is_awaited("ls")
    assert not is_awaited("edit till.py")
    assert not is_awaited("read till.py")
    assert is_awaited("ls", code=2)
    assert is_awaited("edit cart.py")


def test_a_run_that_cursor_did_not_wait_for_is_kept(world):
    wired(world, "cursor")
    chat = world.chat("cursor")
    chat.start()
    chat.prompt("List the files")
    ran = chat.payload("PostToolUse", tool_output='{"exitCode": 0}', **chat.call("ls -a"))
    assert fire(world, "cursor", ran) == []
    wait_for(lambda: any(path.stat().st_size for path in world.store.glob("state/runs/*")))
    chat.stop("Listed.")
    world.run("sync")
    (turn,) = world.turns()
    assert [run["command"] for run in turn["runs"]] == ["ls -a"]


def test_a_hook_that_nobody_hears_leaves_the_rules_owed(world):
    world.run("remember", "--always", "Use pnpm")
    chat = world.chat("cursor", version="3.15.0")
    chat.start()
    ran = json.dumps(chat.payload("PostToolUse", **chat.call("ls")))
    world.run("hook", "--host", "cursor", "--keep-only", text=ran)
    assert "Use pnpm" in chat.ran("ls")


@pytest.mark.parametrize(("host", "search"), [("gemini", "grep_search"), ("opencode", "grep")])
def test_a_search_starts_a_hook_only_to_carry_supermemorys_results(world, service, host, search):
    def handlers():
        world.run("install", "--host", host)
        wiring = hosts.load(host)
        event = next(name for name, moment in wiring.dialect.EVENTS.items() if moment == "tool")
        return installed.handlers(world.home / wiring.wiring.hooks_path(), event, search)

    assert handlers() == []
    world.log_in(service)
    assert len(handlers()) == 1


@pytest.mark.parametrize(
    ("env", "is_async"),
    [({}, True), ({"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}, False), ({"CUECARD_INLINE": "1"}, False)],
)
def test_a_stop_is_awaited_only_where_the_host_may_end_with_it(world, env, is_async):
    wired(world)
    echo_for_python(world)
    ran = []
    for handler in installed.handlers(world.home / ".claude/settings.json", "Stop"):
        if world.spawn(["sh", "-c", handler["command"]], text="{}", env=env).stdout:
            ran.append(handler.get("async", False))
    assert ran == [is_async]


def test_claude_code_waits_after_a_tool_only_for_supermemorys_results(world, service):
    def awaited():
        world.run("install", "--host", "claude")
        handlers = installed.handlers(world.home / ".claude/settings.json", "PostToolUse")
        return [one["command"].split()[-1] for one in handlers if not one.get("async")]

    assert awaited() == []
    world.log_in(service)
    assert awaited() == ["after-tool-now"]


def test_a_stop_that_the_next_prompt_overtook_loses_no_turn(world):
    chat = world.chat()
    chat.prompt("Mend the cart")
    chat.record("Mend the cart", "Mended.")
    first = chat.key
    chat.prompt("Mend the till")
    chat.stop("Mended.", prompt_id=first)
    world.run("sync")
    chat.record("Mend the till", "That too.")
    chat.stop("That too.")
    world.run("sync")
    assert [turn["user"] for turn in world.turns()] == ["Mend the cart", "Mend the till"]


@pytest.mark.parametrize("size", [10, 300_000])
def test_a_payload_reaches_python_whole(world, size):
    chat = wired(world, notes=GUARD)
    echo_for_python(world)
    command = "echo " + "}é%s\\n$(x)" * size + "; npm i"
    (echoed,) = on_call(chat, "PreToolUse", command)
    assert json.loads(echoed)["tool_input"]["command"] == command


def test_a_host_that_never_closes_the_pipe_is_answered(world):
    chat = wired(world, notes=GUARD)
    (handler,) = installed.handlers(world.home / ".claude/settings.json", "PreToolUse", "Bash")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": world.project}
    with subprocess.Popen(["sh", "-c", handler["command"]], env=world.env, **pipes) as hook:
        hook.stdin.write(json.dumps(chat.payload("PreToolUse", **chat.call("npm i"))).encode())
        hook.stdin.flush()
        hook.wait(60)
        assert b"deny" in hook.stdout.read()


def test_a_plugins_command_has_the_gates_too(world):
    chat = wired(world, notes=GUARD)
    (handler,) = installed.handlers(ROOT / ".claude-plugin/hooks.json", "PreToolUse", "Bash")
    python = write(world.home / "bin/python3", "#!/bin/sh\necho started\n")
    python.chmod(0o755)
    env = {"CLAUDE_PLUGIN_ROOT": str(ROOT), "PATH": f"{python.parent}:/usr/bin:/bin"}
    for command, said in (("make all", ""), ("npm i", "started\n")):
        text = json.dumps(chat.payload("PreToolUse", **chat.call(command)))
        assert world.spawn(["sh", "-c", handler["command"]], text=text, env=env).stdout == said


PATTERNS = [
    "npm *", "git push --force*", "git commit * --no-verify", "rm -rf *", "*deploy*", "Make",
    "./bin/wipe.sh *", "发布 *", "kubectl delete ns prod-1", "g++ *", "*",
]  # fmt: skip
SETTINGS = [
    "{}", "cd web && {}", "CI=1 sudo -u x {} | tail", "echo $({})", "ls\n{}", "/usr/bin/{}",
    "if true; then {}; fi", "env A=b timeout 5 {} &", "eval {}", "bash -lc <quoted>",
]  # fmt: skip


def disguised(pattern, dice):
    """Return a line that the pattern may cover, as an agent might write it."""
    program, *words = pattern.replace("*", dice.choice(["", "x", "a b"])).split() or ["ls"]
    program = dice.choice([program, program.upper(), program + ".exe"])
    spelled = []
    for word in [program, *dice.choice([[], ["-C", "."]]), *words]:
        cut = dice.randrange(len(word) + 1)
        form = dice.choice(["{}{}", "{}{}", '{}"{}"', "'{}'{}", '{}""{}', "\\{}{}"])
        spelled.append(form.format(word[:cut], word[cut:]))
    line = dice.choice([" ", "  ", " \\\n ", "\t"]).join(spelled)
    setting = dice.choice(SETTINGS)
    return setting.replace("<quoted>", json.dumps(line, ensure_ascii=False)).replace("{}", line)


def as_json(line, dice):
    arguments = {"command": line}
    if dice.random() < 0.2:
        arguments = json.dumps(arguments)  # As Cursor may.
    text = json.dumps({"tool_input": arguments}, ensure_ascii=dice.random() < 0.5)
    return text.replace("'", "\\u0027") if dice.random() < 0.1 else text


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_the_gate_lets_through_every_call_that_the_real_matcher_refuses(world, shell):
    wired(world, notes="")
    echo_for_python(world)
    launch = [shell, installed.dist(world) / "launch.sh", "hook", "claude", "before-command"]
    dice = random.Random(shell)
    refused = spared = 0
    for pattern in PATTERNS:
        gates.write([Note(text="No.", standing="rule", guards=[pattern])], [], [])
        guard = guards.Guard(pattern=pattern, rule=Trigger())
        for _ in range(30):
            line = disguised(dice.choice([pattern, pattern, dice.choice(PATTERNS)]), dice)
            is_refused = bool(guards.among([guard], ToolRun(kind="shell", command=line), []))
            is_started = bool(world.spawn(launch, text=as_json(line, dice)).stdout)
            assert is_started or not is_refused, line
            refused += is_refused
            spared += not is_started
    assert refused > 100
    assert spared > 30


def test_a_chat_starts_and_a_bare_yes_passes_without_sqlite(world):
    world.run("remember", "--always", "Use tabs")
    world.chat().turn("mend the cart")
    world.run("sync")
    start = write(world.home / "start.py", source.script("start.py"))
    (world.home / "cuecard.pyz").symlink_to(source.bundle())
    chat = world.chat()

    def send(event, **fields):
        text = json.dumps(chat.payload(event, **fields))
        return world.spawn([PYTHON, "-IS", "-X", "importtime", start, "hook"], text=text)

    opened = send("SessionStart")
    assert "Use tabs" in opened.stdout
    assert "sqlite" not in opened.stderr
    assert "sqlite" not in send("UserPromptSubmit", prompt="yes").stderr
    assert "sqlite" in send("UserPromptSubmit", prompt="mend the cart").stderr
