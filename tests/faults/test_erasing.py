"""Erasing takes all that was meant and nothing else, and a fork's copies are never stored."""

import shutil
import uuid

import pytest
from support.world import write

from cuecard.base.digest import sha

SECRET = "Zq7" + "vRt2" + "mK9xW"


def prompts(world):
    world.run("sync")
    return sorted(turn["user"] for turn in world.turns())


def fork_of(world, parent):
    """Copy a chat, with new ids for it and for its last turn."""
    fork = world.chat(parent.host)
    copied = parent.transcript.read_text().replace(parent.session, fork.session)
    write(fork.transcript, copied.replace(parent.key, str(uuid.uuid4())))
    return fork


@pytest.mark.parametrize("host", ["cursor", "claude"])
@pytest.mark.parametrize("fate", ["kept", "erased", "paused"])
def test_a_fork_with_new_ids_stores_only_its_own_turns(world, host, fate):
    parent = world.chat(host)
    if fate == "paused":
        world.run("pause")
    parent.prompt("yes")
    parent.record("yes", "Done.", at="2026-03-01T10:00:00.123Z")
    parent.stop("Done.")
    world.run("sync")
    world.run("resume")
    if fate == "erased":
        world.run("forget", "--chat", parent.session)
    before = prompts(world)
    fork_of(world, parent).turn("zoom out")
    assert prompts(world) == [*before, "zoom out"]


@pytest.mark.parametrize("host", ["cursor", "claude"])
@pytest.mark.parametrize("where", ["same chat", "new chat", "fork", "no transcript"])
def test_an_erased_prompt_can_be_typed_again(world, host, where):
    chat = world.chat(host, saved=where != "no transcript")
    chat.prompt("run the tests")
    chat.record("run the tests", "Done.", at="2026-03-01T10:00:00.123Z")
    chat.stop("Done.")
    world.run("sync")
    world.run("forget", world.turns()[0]["id"])
    if where == "new chat":
        chat = world.chat(host)
    if where == "fork":
        chat = fork_of(world, chat)
    chat.turn("run the tests")
    assert prompts(world) == ["run the tests"]


def test_the_same_words_at_another_time_are_imported(world):
    for day in (1, 2):
        chat = world.chat()
        chat.key = str(uuid.uuid4())
        chat.record("run the tests", "Done.", at=f"2026-03-0{day}T10:00:00.123Z")
        chat.send("SessionEnd")
    assert prompts(world) == ["run the tests"] * 2


def test_a_turn_erased_when_redaction_found_less_stays_out(world):
    chat = world.chat()
    typed = f"Use password={SECRET} and then token={SECRET}9 there"
    as_stored = f"Use password=[REDACTED_SECRET] and then token={SECRET}9 there"
    old_id = "t" + sha(f"{chat.session}\n{sha(''.join(as_stored.split()), 10)}\n0", 11)
    stone = f'{{"kind":"turn","id":"{sha(old_id, 24)}","at":"2026-01-01T00:00:00.000Z"}}\n'
    write(world.store / "journal/forgotten.jsonl", stone)
    chat.record(typed, "Done.")
    chat.turn("carry on")
    assert prompts(world) == ["carry on"]


@pytest.mark.parametrize("how", ["conflict copy", "put back", "turn put back"])
def test_no_other_copy_of_a_chat_file_keeps_what_was_erased(world, how):
    chat = world.chat()
    chat.turn("Draft the Pangolin merger terms")
    world.run("sync")
    path = next(world.store.glob("chats/*/*.jsonl"))
    saved = path.read_bytes()
    if how == "conflict copy":
        shutil.copy(path, path.with_name(f"{path.stem} (conflicted copy).jsonl"))
    named = [world.turns()[0]["id"]] if how == "turn put back" else ["--chat", chat.session]
    world.run("forget", *named, "--purge")
    if how != "conflict copy":
        path.write_bytes(saved)
        assert world.json("search", "Pangolin") == []
        world.run("sync")
    assert "Pangolin" not in str(world.everything_stored())


def test_erasing_reaches_what_was_kept_under_former_remotes(world):
    chat = world.chat()
    chat.work("Run the tool", [("narwhal --x", "error: unknown option --x"), "narwhal --y"])
    world.run("sync")
    for name in ("two", "three"):
        world.git(world.project, "remote", "set-url", "origin", f"git@example.com:a/{name}.git")
        world.chat().turn(f"Other work on {name}")
        world.run("sync")
    world.run("forget", "--chat", chat.session, "--purge")
    assert "narwhal" not in str(world.everything_stored())


def with_another_project(world):
    api = world.repo("api", "git@example.com:acme/api.git")
    world.chat().turn("Fix the checkout")
    world.chat(project=api).turn("Fix the endpoint")
    world.run("sync")
    world.run("remember", "Ship on Fridays", cwd=api)
    return api


def test_a_subfolder_never_stands_for_the_project_around_it(world):
    with_another_project(world)
    for name in ("api", "docs"):
        (world.project / name).mkdir()
    world.run("forget", "--project", "docs", status=1)
    told = world.run("forget", "--project", "api").stderr
    assert "Erasing the project api: 1 chat and 1 note" in told
    assert prompts(world) == ["Fix the checkout"]


def test_undo_reverses_an_adoption(world):
    api = with_another_project(world)
    world.run("adopt", "api")
    world.run("undo")
    assert world.texts("list") == []
    assert world.texts("list", cwd=api) == ["Ship on Fridays"]


def test_erasing_a_project_leaves_one_in_use_that_it_adopted(world):
    api = with_another_project(world)
    world.run("adopt", "api")
    world.run("forget", "--project")
    assert prompts(world) == ["Fix the endpoint"]
    assert world.texts("list", cwd=api) == ["Ship on Fridays"]


def test_a_purge_shows_the_turn_that_goes_with_a_note(world):
    world.chat().turn("From now on, use tabs.\n\nAnd mend the cart.", "Done.")
    world.run("sync")
    (note,) = world.json("list")
    assert "And mend the cart." in world.run("forget", note["id"], "--purge").stdout


def test_a_purge_counts_a_note_that_was_forgotten_before(world):
    world.run("remember", "Tusks are sorted by length")
    (note,) = world.json("list")
    world.run("forget", note["id"])
    assert "0 turns and 1 note." in world.run("forget", note["id"], "--purge").stdout


def test_a_purged_chat_takes_the_words_of_a_note_that_was_forgotten_before(world):
    world.run("remember", "Deploys go out on weekdays")
    chat = world.chat()
    chat.turn("From now on, feed the quokka first.", "Done.")
    world.run("sync")
    (note,) = [one for one in world.json("list") if "quokka" in one["text"]]
    world.run("forget", note["id"])
    world.run("forget", "--chat", chat.session, "--purge")
    assert b"quokka" not in world.everything_stored()


def test_the_words_of_a_deleted_bullet_leave_the_index(world):
    world.run("sync")  # Or the next would take this for an old store, and build the index anew.
    notes = world.store / "MEMORY.md"
    for text in ("- Deploy on weekdays\n- Feed the quokka\n", "- Deploy on weekdays\n"):
        write(notes, text)
        assert len(world.json("search", "quokka")) == text.count("quokka")
    world.run("sync")
    (index,) = world.store.glob("index/notes.*.db")
    assert b"quokka" not in index.read_bytes()


def test_a_purge_of_everything_names_each_project_first(world):
    with_another_project(world)
    told = world.run("uninstall", "--purge-data", text="n\n", status=1).stderr
    assert "api: 1 chat and 1 note" in told
