"""Guards, notes on files, and subagents."""

import json
import subprocess

import pytest
from support.world import context_of, write

from cuecard.base import paths, shell

RULE = "Use pnpm, never npm"


@pytest.fixture
def guarded(world):
    world.run("remember", "--always", RULE, "--guard", "npm *", "--guard", "git push *--force*")
    world.run("remember", "--always", "Leave old ones " * 30, "--guard-path", "migrations/*")
    return world


def before(chat, command, **fields):
    return chat.world.hook(chat.payload("PreToolUse", **chat.call(command), **fields))


def is_refused(chat, command):
    return "deny" in json.dumps(before(chat, command))


def test_a_guard_is_matched_against_each_simple_command(guarded):
    refused = [
        "npm i", "npm", "cd x && FOO=1 npm i", "ls | (sudo /usr/bin/npm ci)", "echo $(npm bin)",
        "bash -lc 'npm test'", "if true; then npm i; fi", "git push origin --force",
        "edit migrations/001.sql", "sudo -u www npm i", "bash -l -c 'npm i'", "command npm ci",
        "git -C . --no-pager push --force", r"& C:\node\npm.cmd i", 'pwsh -Command "npm i"',
        "edit docs/../migrations/2.sql",
    ]  # fmt: skip
    passed = [
        "pnpm i", 'git commit -m "drop npm"', "echo 'a; npm i'", "grep npm package.json", "# npm i",
        "cat <<'EOF'\nnpm i\nEOF", "git commit -m \"$(cat <<'EOF'\nIt's (so)\nnpm i\nEOF\n)\"",
        'git push -o "no --force here"', "read migrations/001.sql", "edit docs/migrations.md",
        "command -v npm", "sudo -E grep npm x", "git --no-pager stash push --force",
    ]  # fmt: skip
    chat = guarded.chat()
    assert [command for command in refused + passed if is_refused(chat, command)] == refused


@pytest.mark.parametrize("line", ['"', "'", "$(", "`", "<<", "\\", "a >", "$(" * 5000, "a <<\n"])
def test_a_broken_line_is_still_read(line):
    assert shell.commands(f"npm i; {line}")[0].words == ["npm", "i"]


@pytest.mark.parametrize("host", ["claude", "grok", "codex", "cursor"])
def test_a_refusal_quotes_the_rule_and_the_same_call_then_passes(guarded, host):
    chat = guarded.chat(host)
    for command, words in (("npm i", RULE), ("edit migrations/1.sql", "Leave old ones")):
        reply = before(chat, command)
        reason = (
            reply.get("user_message") or reply["hookSpecificOutput"]["permissionDecisionReason"]
        )
        assert (words in reason, len(reason) <= 256) == (True, True)
        assert before(chat, command) == {}
    assert is_refused(guarded.chat(host), "npm i")
    assert guarded.json("status")["lately"]["guards_fired"] == 3


def is_edit_refused(chat, file, text="x"):
    call = {"tool_name": "Write", "tool_input": {"file_path": str(file), "content": text}}
    return "deny" in json.dumps(chat.world.hook(chat.payload("PreToolUse", **call)))


def test_a_path_guard_holds_in_worktrees_and_through_links(guarded, tmp_path):
    git = ["git", "-C", str(guarded.project), "-c", "user.name=a", "-c", "user.email=a@b.test"]
    subprocess.run([*git, "commit", "--allow-empty", "-m", "a"], check=True, env=guarded.env)
    chat = guarded.chat()
    for tree in (guarded.project / "trees/one", tmp_path / "two"):
        subprocess.run([*git, "worktree", "add", str(tree)], check=True, env=guarded.env)
        assert is_edit_refused(chat, tree / "migrations/1.sql")
    (tmp_path / "link").symlink_to(guarded.project / "migrations")
    assert is_edit_refused(chat, tmp_path / "link/1.sql")
    assert not is_edit_refused(chat, guarded.repo("blog") / "migrations/1.sql")


def test_another_edit_of_a_guarded_file_is_refused_too(guarded):
    chat = guarded.chat()
    file = guarded.project / "migrations/1.sql"
    assert is_edit_refused(chat, file, "one")
    assert not is_edit_refused(chat, file, "one")
    assert is_edit_refused(chat, file, "two")


@pytest.mark.parametrize("path", [r"c:\dev\Shop\db\1.sql", "/c:/dev/shop/db/1.sql", r"db\1.sql"])
def test_each_spelling_of_a_windows_path_is_inside(path):
    assert paths.inside(r"C:\dev\shop", "/c:/dev/shop", path) == "db/1.sql"


def test_guards_show_in_the_file_and_an_edit_there_holds_at_once(guarded):
    path = guarded.store / "MEMORY.md"
    assert f"{RULE} (guard: `npm *`, `git push *--force*`)" in path.read_text("utf-8")
    write(path, path.read_text("utf-8").replace("`npm *`", "`yarn *`"))
    assert [is_refused(guarded.chat(), command) for command in ("npm i", "yarn")] == [False, True]


def test_a_guard_holds_only_where_and_while_it_should(guarded):
    assert not is_refused(guarded.chat(project=guarded.repo("blog")), "npm i")
    guarded.run("pause")
    assert not is_refused(guarded.chat(), "npm i")
    guarded.run("resume"), guarded.run("config", "guards", "false")
    assert not is_refused(guarded.chat(), "npm i")


def test_a_guard_that_could_not_remember_the_call_lets_it_through(guarded):
    write(guarded.store / "state/chats", "a file in the folder's place")
    assert before(guarded.chat(), "npm i") == {}


def test_the_agent_may_propose_guards(world):
    world.call("remember", text="Never use yarn", always=True, guards=["yarn *"])
    assert [note["guards"] for note in world.json("list")] == [["yarn *"]]
    assert "standing rule" in world.run("remember", "x", "--guard", "y", status=1).stderr


def test_a_note_comes_once_with_a_file_that_a_cue_names(world):
    world.run("remember", "Totals round half to even.", "--cues", "src/cart/total.py")
    world.run("remember", "Seeds are generated.", "--cues", "db/seeds/")
    world.run("remember", "Schemas need a version.", "--cues", "*.proto")
    world.run("remember", "We once moved src/cart/other.py.")
    chat = world.chat()
    chat.start()
    assert chat.ran("read src/cart/other.py") == ""
    assert chat.ran("read lib/total.py") == ""
    assert "half to even" in chat.ran("read src/cart/total.py")
    assert "generated" in chat.ran("edit db/seeds/users.sql")
    assert "need a version" in chat.ran("edit api/cart.proto")
    assert chat.ran("edit src/cart/total.py") == ""
    assert chat.prompt("do totals round half to even?") == ""


def test_a_note_given_at_a_prompt_does_not_come_with_its_file(world):
    world.run("remember", "Totals round half to even.", "--cues", "total.py,round,totals")
    chat = world.chat()
    assert "half to even" in chat.prompt("how do totals round?")
    assert chat.ran("read src/total.py") == ""


@pytest.mark.parametrize(
    ("host", "event", "marks"),
    [
        ("claude", "SubagentStart", {"agent_id": "a1"}),
        ("codex", "SubagentStart", {"agent_id": "a1"}),
        ("cursor", "PostToolUse", {"parent_tool_call_id": "c1"}),
    ],
)
def test_a_subagent_gets_the_rules_once_and_takes_nothing_from_its_parent(
    guarded, host, event, marks
):
    chat = guarded.chat(host)
    assert RULE in chat.send(event, **marks)
    assert chat.send("PostToolUse", **marks) == ""
    assert "deny" in json.dumps(before(chat, "npm i", **marks))
    assert RULE in chat.start()


@pytest.mark.parametrize("host", ["claude", "grok", "codex"])
def test_a_real_failure_payload_gets_the_way_round(world, host):
    payload = json.loads(world.sample(host, "shell-not-found.json"))
    error = "/bin/bash: line 1: pnpmx: command not found"
    world.chat().work("Install", [("pnpmx install", error), "pnpm install"]), world.run("sync")
    chat = world.chat(host)
    chat.start()
    rows = world.sample(host, "transcript-failed-commands.jsonl")
    write(chat.transcript, rows)
    if host == "codex":
        payload["tool_use_id"] = json.loads(rows.splitlines()[1])["payload"]["item"]["id"]
    place = {"cwd": str(world.project), "workspaceRoot": str(world.project)}
    place |= {"session_id": chat.session, "transcript_path": str(chat.transcript)}
    assert "`pnpm install` worked" in context_of(world.hook(payload | place))
