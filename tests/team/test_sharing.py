"""`share` writes the team's file, and keeps its own lines there up to date."""

import pytest
from support.world import write

NPM = "Use npm, never pnpm"
PNPM = "Use pnpm, never npm"


@pytest.fixture
def file(world):
    return world.project / ".cuecard/notes.md"


def remember(world, *args):
    return world.run("remember", *args).stdout.split()[1].rstrip(",")


def test_rules_go_with_their_guards_and_paths_and_the_change_is_shown(world, file):
    remember(world, "--always", PNPM, "--guard", "npm *", "--cues", "web/*, installing")
    remember(world, "--always", "--global", "Call me captain")
    remember(world, "Staging is slow")
    line = f"- {PNPM} (paths: `web/*`) (guard: `npm *`)"
    assert f"+{line}" in world.run("share", "--dry-run").stdout
    assert not file.exists()
    world.run("share")
    assert line in file.read_text()
    assert "captain" not in file.read_text()
    assert "Staging" not in file.read_text()
    assert not (world.project / "AGENTS.md").exists()
    assert "up to date" in world.run("share").stdout


def test_a_chosen_note_and_pitfall_go_without_what_the_chat_said(world, file):
    runs = [("git status --brief", "error: unknown option `brief'"), "git status --short"]
    world.chat().work("look at the walrus", runs)
    world.run("sync")
    pitfall = world.json("pitfalls")[0]["id"]
    world.run("share", pitfall, remember(world, "Staging is slow"))
    assert "## Notes\n\n- Staging is slow" in file.read_text()
    assert "then `git status --short` worked" in file.read_text()
    assert "walrus" not in file.read_text()
    assert "unknown option" not in file.read_text()
    world.run("forget", pitfall)
    world.run("share")
    assert "git status" not in file.read_text()


@pytest.mark.parametrize("how", [[], ["--purge", "--yes"]])
@pytest.mark.parametrize(
    ("flags", "name"), [([], ".cuecard/notes.md"), (["--agents-md"], "AGENTS.md")]
)
def test_a_forgotten_rule_is_dropped(world, flags, name, how):
    old = remember(world, "--always", NPM)
    world.run("share", *flags)
    world.run("forget", old, *how)
    remember(world, "--always", PNPM)
    world.run("share", *flags)
    assert NPM not in (world.project / name).read_text()
    assert PNPM in (world.project / name).read_text()


def test_a_forgotten_rule_leaves_the_section_that_an_earlier_release_wrote(world):
    start = "Ours.\n<!-- cuecard:start -->\n## Standing rules\n\n"
    end = "- A teammate's rule\n<!-- cuecard:end -->\n"
    path = write(world.project / "AGENTS.md", f"{start}- {NPM}\n{end}")
    world.run("forget", remember(world, "--always", NPM))
    world.run("share")
    assert path.read_text() == start + end


def test_lines_that_others_wrote_or_edited_stay(world, file):
    mine = remember(world, "--always", NPM)
    world.run("share")
    theirs = "- Be brief <!-- from n0123456789 abcdef -->\n- Typed by hand\n"
    edited = file.read_text().replace(NPM, f"{NPM}, except in web") + theirs
    write(file, edited)
    world.run("forget", mine)
    assert "it was edited since" in world.run("share").stdout
    assert file.read_text() == edited


def test_a_rule_that_became_a_note_is_no_longer_the_teams_rule(world, file):
    mine = remember(world, "--always", NPM)
    world.run("share")
    world.run("rule", "--off", mine)
    world.run("share")
    assert NPM not in file.read_text()


def test_a_file_in_conflict_is_not_written(world, file):
    remember(world, "--always", NPM)
    write(file, "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> main\n")
    assert "merge conflict" in world.run("share", status=1).stderr


def test_markup_in_a_rule_stays_text(world):
    text = "Keep <!-- from n1 x --> and <b> as they are"
    remember(world, "--always", text)
    world.run("share")
    assert text in world.run("team").stdout
    assert "up to date" in world.run("share").stdout
