"""`review` shows a rule beside the line of the repository that it contradicts."""

import pytest
from support.fakes import diligent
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


@pytest.fixture
def learned(world, model):
    """Learning has run, with a model that sees the clash with AGENTS.md."""
    clash = {"rule": 1, "line": 3, "quote": "pnpm only"}
    model.reply = lambda text: {"clashes": [clash]} if "LINES:" in text else diligent(text)
    world.chat().turn("Tidy the cart")
    world.run("extract")


def test_learning_finds_a_clash_and_review_shows_it_until_the_rule_is_kept(world, learned):
    (entry,) = world.json("review")
    assert entry["contradicts"] == [{"place": "AGENTS.md:3", "text": "Install with pnpm only."}]
    assert "AGENTS.md:3  Install with pnpm only." in world.run("review", text="s\n").stdout
    assert "1 rule against the repository's files" in world.run("status").stdout
    world.run("review", text="r\n")
    assert world.json("review") == []
    assert b"walrus" not in world.everything_stored()


def test_a_clash_ends_when_the_line_is_changed(world, learned):
    write(world.project / "AGENTS.md", "Install with npm.\n")
    assert world.json("review") == []


def test_the_files_are_not_sent_twice_in_a_day(world, model, learned):
    write(world.project / "AGENTS.md", "Install with yarn.\n")
    world.chat().turn("Tidy the till")
    world.run("extract")
    assert len([text for text in model.prompts() if "walrus" in text]) == 1
