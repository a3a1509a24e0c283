"""What is kept of the commands and edits of a turn."""

import os

import pytest
from support.world import write

from cuecard.chats import chat_files, tool_runs


def stored_turn(world):
    world.run("sync")
    (chat,) = chat_files.every()
    return chat.turns()[0]


def play(world, host, runs):
    chat = world.chat(host)
    chat.start()
    chat.work("get the build green", runs)
    return stored_turn(world)


@pytest.mark.parametrize("host", ["claude", "cursor"])
def test_a_failure_and_its_passing_rerun_are_both_kept(world, host):
    turn = play(world, host, [("make test", "no rule for lib.o"), "make clean", "make test"])
    assert [(run.command, run.outcome, run.error) for run in turn.runs] == [
        ("make test", "failed", "no rule for lib.o"),
        ("make clean", "ok", ""),
        ("make test", "ok", ""),
    ]


def test_a_failed_edit_is_no_changed_file(world):
    turn = play(world, "claude", [("edit a.py", "String not found"), "edit b.py"])
    assert [step for step in turn.trace if step.startswith("file")] == ["file: b.py"]
    assert [(run.paths, run.outcome) for run in turn.runs] == [
        (["a.py"], "failed"),
        (["b.py"], "ok"),
    ]


@pytest.mark.parametrize("later", [30, 400])
def test_an_early_error_and_its_fix_outlast_a_long_turn(world, later):
    early = [("gulp build", "gulp: command not found"), "npx gulp build"]
    turn = play(world, "claude", early + [f"echo {n}" for n in range(later)])
    assert [run.command for run in turn.runs[:2]] == ["gulp build", "npx gulp build"]
    assert len(turn.runs) == min(later + 2, tool_runs.MOST_RUNS)
    assert turn.runs[-1].command == f"echo {later - 1}"


@pytest.mark.parametrize("host", ["claude", "cursor"])
def test_runs_are_redacted(world, host):
    secret = "ghp_" + "a1B2" * 9
    play(world, host, [(f"deploy --token {secret}", f"bad token {secret}")])
    assert b"bad token" in world.everything_stored()
    assert secret.encode() not in world.everything_stored()


@pytest.mark.parametrize("host", ["claude", "codex", "grok"])
def test_a_real_transcript_gives_outcomes_and_exit_codes(world, host):
    chat = world.chat(host)
    chat.record("Run the checks", "Starting.")
    text = world.sample(host, "transcript-failed-commands.jsonl")
    write(chat.transcript, chat.transcript.read_text("utf-8") + text)
    os.utime(chat.transcript, (1e9, 1e9))
    world.run("import")
    runs = [run for chat in chat_files.every() for turn in chat.turns() for run in turn.runs]
    failed = {run.command: run for run in runs if run.has_failed}
    assert failed["./check.sh pytest"].exit_code == 3
    assert "ModuleNotFoundError" in failed["./check.sh pytest"].error
    assert failed["pnpmx install"].exit_code == 127
