"""No ordinary act loses a note, and forgetting takes nothing else with it."""

import os
import pty
import shutil
import subprocess
import sys
import time

import pytest
from support.world import write

from cuecard.recall.given import given_erasing

PNPM = "We always use pnpm in this repo, never npm."
PROBLEM, FIX = "The checkout tests time out in parallel.", "They shared one cart: use freshCart."


def notes_file(world):
    return world.store / "MEMORY.md"


def test_undo_and_redo_walk_change_by_change(world):
    world.run("remember", "--cues", "zebra", "one"), world.run("remember", "two")
    world.run("forget", world.json("list")[0]["id"])
    steps = [world.run(c) and sorted(world.texts("list")) for c in ["undo"] * 3 + ["redo"] * 3]
    assert steps == [["one", "two"], ["one"], [], ["one"], ["one", "two"], ["two"]]
    world.run("undo")
    assert world.texts("search", "zebra") == ["one"]
    world.run("remember", "three")
    assert "nothing to redo" in world.run("redo", status=1).stderr


@pytest.mark.parametrize("act", ["chat", "purge", "edit"])
def test_undo_stops_at_what_it_cannot_reverse(world, act):
    world.run("remember", "unrelated")
    chat = world.chat()
    chat.turn(PNPM), world.run("sync")
    if act == "edit":
        write(notes_file(world), notes_file(world).read_text("utf-8").replace("pnpm", "bun"))
    else:
        how = (
            ["--chat", chat.session] if act == "chat" else ["--purge", world.json("list")[1]["id"]]
        )
        assert PNPM in world.run("forget", *how).stdout
    reason = world.run("undo", status=1).stderr
    assert ("by hand" if act == "edit" else "erasing is final") in reason
    assert "unrelated" in world.texts("list")


def test_undo_mends_an_editors_stale_save_and_a_deleted_file(world):
    world.run("remember", "first")
    stale = notes_file(world).read_text("utf-8")
    world.run("remember", "second")
    write(notes_file(world), stale + "- by hand\n")
    world.run("undo")
    assert sorted(world.texts("list")) == ["by hand", "first", "second"]
    notes_file(world).unlink()
    assert "MEMORY.md is gone" in world.run("doctor").stdout
    world.run("undo")
    assert sorted(world.texts("list")) == ["by hand", "first", "second"]


def test_forgetting_a_rule_hides_only_its_sentences_until_undo(world):
    chat = world.chat()
    chat.turn(f"{PNPM}\n\n{PROBLEM}", f"Understood, pnpm only. {FIX}")
    world.run("sync")
    running = world.chat(saved=False)
    running.start()
    running.prompt("a turn in progress")
    world.run("forget", world.json("list")[0]["id"])

    def everything_shown():
        shown = world.run("search", "checkout pnpm").stdout + world.run("last").stdout
        return shown + world.call("read_chat", id=chat.session) + str(given_erasing.visible())

    assert "freshCart" in everything_shown()
    assert "pnpm" not in everything_shown()
    assert world.json("search", "pnpm") == []
    running.stop("Done.")
    world.run("sync")
    assert "a turn in progress" in [turn["user"] for turn in world.turns()]
    world.run("undo")
    assert "pnpm" in world.call("read_chat", id=chat.session)
    assert any(f"- {PNPM}" in entry.text for entry in given_erasing.visible())


def test_erasing_a_note_spares_what_other_projects_were_given(world):
    blog = world.repo("blog")
    world.run("remember", "--always", "Use tabs")
    world.run("remember", "--always", "Use tabs in Makefiles", cwd=blog)
    world.chat(project=blog).start()
    world.run("forget", "--purge", world.json("list")[0]["id"])
    assert "Use tabs in Makefiles" in given_erasing.visible()[0].text


def test_erasing_asks_on_a_terminal_and_names_the_notes(world):
    chat = world.chat()
    chat.turn(PNPM), world.run("sync")
    ours, theirs = pty.openpty()
    os.write(ours, b"n\n")
    command = [*world.command, "forget", "--chat", chat.session]
    ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    assert subprocess.run(command, env=world.env, cwd=world.project, **ends).returncode == 1
    assert PNPM in os.read(ours, 9999).decode()
    os.close(ours), os.close(theirs)
    assert world.texts("list") == [PNPM]


def test_erasing_one_chat_leaves_the_others_in_the_index(world):
    kept, erased = world.chat(), world.chat()
    kept.turn(PROBLEM, FIX), erased.turn("the xylophone is flat"), erased.turn("and the tuba")
    world.run("sync")
    (index,) = world.store.glob("index/repo_*.db")
    inode = index.stat().st_ino
    world.run("forget", world.json("search", "xylophone")[0]["id"])
    assert (b"xylophon" in index.read_bytes(), index.stat().st_ino) == (False, inode)
    assert [len(world.json("search", word)) for word in ("tuba", "checkout")] == [1, 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntags:\n  - ai\n---\n- real\n", {"real": False}),
        ("- real\n\n~~~yaml\n- run: make\n~~~\n````\n```\n- no\n````\n", {"real": False}),
        ("- Testing\n  - **[always]** Use pytest\n", {"Testing": False, "Use pytest": True}),
        ("- **\\[always\\]** One\n- [always] Two\n", {"One": True, "Two": True}),
        ("<<<<<<< a\n- tabs\n=======\n- spaces\n>>>>>>> b\n", {"tabs": False, "spaces": False}),
    ],
)
def test_ordinary_markdown_is_read_as_a_person_would(world, text, expected):
    write(notes_file(world), text)
    assert {note["text"]: note["always"] for note in world.json("list")} == expected
    assert ("line 1: a merge conflict" in world.run("doctor").stdout) == text.startswith("<")


@pytest.mark.parametrize(
    "added", ["## shop\n- Acme", "### Deploy\n- Acme", "```sh\n# build\nmake\n```\n\n- Acme"]
)
def test_a_projects_hand_written_notes_stay_in_it(world, added):
    blog = world.repo("blog")
    world.run("remember", "seed")
    text = notes_file(world).read_text("utf-8")
    write(notes_file(world), text.replace("## procedures", f"{added}\n\n## procedures"))
    world.run("remember", "another")
    assert added in notes_file(world).read_text("utf-8")
    assert ("Acme" in world.texts("list"), world.json("list", cwd=blog)) == (True, [])


def test_a_change_keeps_a_nested_list_and_unknown_fields(world):
    world.run("remember", "ours")
    text = notes_file(world).read_text("utf-8").replace('"source"', '"later":1,"source"')
    write(notes_file(world), text + "- Release:\n  1. tag\n  2. push\n")
    world.run("rule", *(note["id"] for note in world.json("list")))
    assert [note["always"] for note in world.json("list")] == [True, True]
    for _ in ("changed", "undone", "redone"):
        now = notes_file(world).read_text("utf-8")
        assert ("\n  1. tag\n  2. push\n" in now, '"later":1' in now) == (True, True)
        world.run("undo" if "**[always]** ours" in now else "redo")


def test_a_file_that_is_not_unicode_is_named_and_left_alone(world):
    saved = "## preferences\n- 日本語で答えて\n".encode("shift_jis")
    write(notes_file(world), saved)
    assert "MEMORY.md, line 2: not valid Unicode" in world.run("remember", "x", status=1).stderr
    assert "not valid Unicode" in world.chat().start()
    assert notes_file(world).read_bytes() == saved


def test_a_link_into_a_missing_folder_is_no_empty_file(world):
    world.run("remember", "first")
    notes_file(world).unlink(), notes_file(world).symlink_to(world.home / "Sync/MEMORY.md")
    assert "which is missing" in world.run("remember", "second", status=1).stderr
    assert "which is missing" in world.run("doctor", status=1).stdout
    assert not (world.home / "Sync").exists()


def test_history_goes_on_after_gits_index_is_damaged(world):
    world.run("remember", "one"), write(world.store / ".git/index", b"")
    world.run("remember", "two words")
    assert "two words" in world.git(world.store, "show", "HEAD:MEMORY.md")


def test_a_leap_of_the_clock_erases_nothing_at_once_and_nothing_for_good(world):
    chat = world.chat()
    (
        chat.record("the wombat", "Fed.", at="2020-01-01T00:00:00Z"),
        os.utime(chat.transcript, (1e9, 1e9)),
    )
    world.run("import"), world.run("sync"), world.run("config", "retentionDays", "90")
    os.utime(world.store / "state/tidied", (time.time() - 400 * 86400,) * 2)
    counts = [world.run("sync") and len(world.turns()) for _ in range(2)]
    world.run("config", "unset", "retentionDays"), shutil.rmtree(world.store / "index")
    world.run("import")
    assert [*counts, len(world.turns())] == [1, 0, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_rule_waits_for_an_editor_that_is_slow_to_save(world):
    world.run("remember", "first")
    buffer = notes_file(world).read_text("utf-8")
    world.chat().turn(PNPM)
    with notes_file(world).open("w") as editor:
        world.run("worker")
        editor.write(buffer + "- by hand\n")
    world.run("worker")
    assert sorted(world.texts("list")) == [PNPM, "by hand", "first"]


@pytest.mark.parametrize(
    ("line", "named"),
    [('{"text": "b", "always": true}', "'always'"), ('{"text": "b", "cues": [1]}', '"cues"')],
)
def test_remember_refuses_a_line_that_it_would_keep_only_part_of(world, line, named):
    said = world.run("remember", "--stdin", text='{"text": "a"}\n' + line, status=1).stderr
    assert "line 2" in said
    assert named in said
    assert world.texts("list") == []
