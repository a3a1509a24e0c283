"""A note is the same through every door, and a merge loses nothing of it."""

from __future__ import annotations

import re

import pytest
from support.world import write

from cuecard.base.limits import NOTE_CHARS
from cuecard.model.notes import Note

LONG_AGO = "2020-01-01T00:00:00Z"


class LaterNote(Note):
    ticket: str = ""
    reviewers: list[str] = []


def test_a_merge_carries_fields_that_it_has_never_heard_of():
    old = LaterNote.from_json({"id": "n1", "text": "Old", "reviewers": ["a"], "x": 1})
    newer = LaterNote.from_json(
        {"id": "n2", "text": "New", "scope": "s", "ticket": "T-1", "reviewers": ["b", "a"], "y": 2}
    )
    assert old.merged_with(newer).to_json() == {
        "id": "n1",
        "text": "Old",
        "topic": "",
        "ticket": "T-1",
        "reviewers": ["a", "b"],
        "x": 1,
        "y": 2,
    }


def test_search_shows_a_note_as_list_does(world):
    world.run("remember", "--always", "Use pnpm", "--cues", "a1, b2", "--guard", "npm {i,ci}")
    (listed,) = world.json("list")
    (found,) = world.json("search", "pnpm")
    assert listed["cues"] == ["a1", "b2"]
    assert listed["guards"] == ["npm {i,ci}"]
    assert {name: found[name] for name in listed} == listed


def test_a_rule_that_is_saved_again_is_the_newest_and_keeps_what_it_had(world):
    world.run("remember", "--always", "Use pnpm", "--guard", "npm *")
    path = world.store / "MEMORY.md"
    write(path, re.sub(r'"date": ?"[^"]+"', f'"date":"{LONG_AGO}"', path.read_text()))
    assert world.json("list")[0]["date"] == LONG_AGO
    world.run("remember", "--always", "Use pnpm", "--guard", "yarn *")
    (rule,) = world.json("list")
    assert rule["date"] > LONG_AGO
    assert rule["guards"] == ["npm *", "yarn *"]


def test_a_hand_written_rule_stays_the_users_when_an_agent_repeats_it(world):
    write(world.store / "MEMORY.md", "## preferences\n\n- **[always]** Use pnpm\n")
    world.call("remember", text="Use pnpm", scope="global")
    (rule,) = world.json("list")
    assert rule["always"]
    assert rule["source"] == "user"


@pytest.mark.parametrize("others", [[], ["Use pnpm"]])
def test_import_skips_a_text_too_long_to_keep_whole(world, tmp_path, others):
    long = "Push to main " + "and so on " * (NOTE_CHARS // 10) + "only on Fridays"
    path = tmp_path / "notes.md"
    write(path, "".join(f"- {text}\n" for text in [long, *others]))
    assert 'skipped "Push to main' in world.run("import", str(path)).stderr
    assert world.texts("list") == others


def test_rewording_in_review_keeps_the_cues(world):
    world.run("remember", "Use pnmp", "--cues", "walrus")
    path = world.store / "MEMORY.md"
    path.write_text(path.read_text().replace("[note]", "[unconfirmed]"))
    world.run("review", text="e\nUse pnpm\nr\n")
    (note,) = world.json("list")
    assert note["text"] == "Use pnpm"
    assert note["cues"] == ["walrus"]


def test_edit_changes_the_words_alone_and_can_be_undone(world):
    world.run("remember", "--always", "Use pnpm", "--guard", "npm *", "--cues", "install")
    (before,) = world.json("list")
    assert "now says: Use bun" in world.run("edit", before["id"], "Use", "bun").stdout
    assert world.json("list") == [{**before, "text": "Use bun"}]
    assert "the note is empty" in world.run("edit", before["id"], " ", status=1).stderr
    assert "no note has the id" in world.run("edit", "n0000000000", "x", status=1).stderr
    world.run("undo")
    assert world.texts("list") == ["Use pnpm"]


def test_edit_takes_a_line_as_list_shows_it(world):
    world.run("remember", "--always", "Use pnpm", "--guard", "npm *")
    (before,) = world.json("list")
    world.run("edit", before["id"], "Use bun (guard: `npm *`)")
    assert world.json("list") == [{**before, "text": "Use bun"}]
    world.run("undo")
    assert world.json("list") == [before]


def test_edit_says_why_a_note_is_not_its_to_change(world):
    world.run("remember", "Use pnpm")
    (note,) = world.json("list")
    elsewhere = world.run("edit", note["id"], "Use bun", cwd=world.repo("blog"), status=1)
    assert "not blog's" in elsewhere.stderr
    assert world.texts("list") == ["Use pnpm"]
    assert ".cuecard/notes.md" in world.run("edit", "team-274ce604", "Use bun", status=1).stderr


def test_a_guard_that_is_typed_in_a_notes_text_is_one_and_can_be_undone(world):
    world.run("remember", "--always", "Use pnpm (guard: `npm *`)")
    (note,) = world.json("list")
    assert note["guards"] == ["npm *"]
    world.run("undo")
    assert world.json("list") == []


def test_guards_typed_into_a_text_join_those_that_the_rule_has(world):
    world.run("remember", "--always", "Use pnpm (guard: `npm *`)", "--guard", "npm *")
    (rule,) = world.json("list")
    assert rule["guards"] == ["npm *"]
    said = world.run("edit", rule["id"], "Use bun (guard: `yarn *`, `npm *`)").stdout
    assert said == f"{rule['id']} now says: Use bun (guard: `npm *`, `yarn *`)\n"
    assert world.json("list")[0]["guards"] == ["npm *", "yarn *"]


def test_a_purge_says_how_many_turns_it_did_not_list(world):
    chat = world.chat()
    for number in range(22):
        chat.record(f"The ledger lives in redis, take {number}", "Yes.")
    world.run("import")
    world.run("remember", "The ledger lives in redis")
    (note,) = world.json("list")
    said = world.run("forget", note["id"], "--purge").stdout
    assert said.count("  turn ") == 20
    assert "  and 2 more turns\n" in said


@pytest.mark.parametrize("start", ["<!--\xa0cuecard\xa0", "<!--cuecard  "])
def test_our_comment_is_known_with_other_spaces(world, start):
    world.run("remember", "Use pnpm", "--cues", "install")
    before = world.json("list")
    path = world.store / "MEMORY.md"
    path.write_text(path.read_text("utf-8").replace("<!-- cuecard ", start), "utf-8")
    assert world.json("list") == before
    world.run("edit", before[0]["id"], "Use bun")
    assert "Use bun" in world.run("recall", "install").stdout


def respace(path):
    write(path, path.read_text("utf-8").replace("<!-- cuecard ", "<!--cuecard "))


def test_an_export_with_other_spaces_brings_back_no_erased_note(world):
    world.run("remember", "Use pnpm")
    respace(world.store / "MEMORY.md")
    world.run("export", world.home / "all.zip")
    world.run("forget", world.json("list")[0]["id"], "--purge")
    world.run("import", world.home / "all.zip")
    assert world.texts("list") == []


def test_a_summary_line_with_other_spaces_stays_in_its_project(world):
    world.run("remember", "Use pnpm")
    scope = world.json("list")[0]["scope"]
    line = f'- Carts live in redis <!--cuecard {{"scope":"{scope}"}} -->'
    write(world.store / "memory_summary.md", f"v1\n\n{line}\n")
    assert "- Carts live in redis\n" in world.chat().start()
    assert "redis" not in world.chat(project=world.repo("blog")).start()


def test_our_comment_with_other_spaces_is_not_imported_as_text(world):
    path = write(world.project / "notes.md", '- Use pnpm <!--cuecard {"id":"n1"} -->\n')
    world.run("import", path)
    assert world.texts("list") == ["Use pnpm"]


def test_what_an_old_python_stored_by_mistake_goes_with_an_edit(world):
    world.run("remember", "Use pnpm")
    path = world.store / "MEMORY.md"
    path.write_text(path.read_text().replace('{"id"', '{"_mutable":["cues"],"later":1,"id"'))
    world.run("edit", world.json("list")[0]["id"], "Use bun")
    assert "_mutable" not in path.read_text()
    assert '"later":1' in path.read_text()


def test_the_history_is_packed(world):
    for number in range(10):
        world.run("remember", f"Use pnpm {number}")
    world.run("sync")
    assert list(world.store.glob(".git/objects/??/*")) == []
    assert list(world.store.glob(".git/objects/pack/*.pack"))
