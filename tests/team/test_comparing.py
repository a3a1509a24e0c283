"""`review --compare` shows a rule beside the line of the repository that it contradicts."""

import pytest
from support.world import write

RULE = "Use npm, never pnpm"


@pytest.fixture(autouse=True)
def files(world):
    world.run("remember", "--always", RULE)
    write(world.project / ".cuecard/notes.md", "- The walrus bans npm\n")
    write(world.project / "AGENTS.md", "# Tools\n\nInstall with pnpm only.\n")


def test_both_are_shown_and_nothing_of_the_files_is_stored(world, model):
    clashes = [
        {"rule": 1, "line": 1, "quote": "walrus bans npm"},
        {"rule": 1, "line": 3, "quote": "pnpm only"},
    ]
    model.reply = lambda text: {"clashes": clashes}
    shown = world.run("review", "--compare", text="s\nd\n").stdout
    assert shown.count(RULE) == 2
    assert ".cuecard/notes.md:1  The walrus bans npm" in shown
    assert "AGENTS.md:3  Install with pnpm only." in shown
    assert world.texts("list") == []
    assert b"walrus" not in world.everything_stored()


def test_a_clash_that_the_files_do_not_bear_out_is_not_shown(world, model):
    clashes = [
        {"rule": 1, "line": 3, "quote": "yarn is required"},
        {"rule": 7, "line": 3, "quote": "pnpm only"},
    ]
    model.reply = lambda text: {"clashes": clashes}
    assert world.json("review", "--compare") == []


def test_no_model_sees_the_files_unasked(world, model):
    world.chat().turn("From now on always use tabs.")
    world.run("sync")
    world.run("extract")
    world.run("review")
    assert model.prompts()
    assert "walrus" not in "".join(model.prompts())
