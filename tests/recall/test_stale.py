"""A note that cites what its repository has lost says so, and waits in `review`."""

import json
import sys

import pytest
from support.world import write

SEED = "Seed the database with scripts/seed.py"
MARK = "(no longer exists: scripts/seed.py)"


def commit(world, files, *, folder=None):
    """None removes a file."""
    folder = folder or world.project
    for name, text in files.items():
        if text is None:
            (folder / name).unlink()
        else:
            write(folder / name, text)
    world.git(folder, "add", "-A")
    world.git(folder, "commit", "--allow-empty", "-m", "Change")


def missing(world):
    world.run("sync")
    assert world.errors() == []
    return [name for entry in world.json("review") for name in entry["missing"]]


def seen(world, *remember):
    commit(world, {"scripts/seed.py": "", "db.py": ""})
    world.run("remember", *(remember or [SEED]))
    assert missing(world) == []


def stale(world, *remember):
    seen(world, *remember)
    commit(world, {"scripts/seed.py": None})
    assert missing(world) == ["scripts/seed.py"]


def test_each_kind_of_name_is_marked_when_it_goes(world):
    scripts = {"db:fill": "node fill", "lint": "eslint"}
    before = {
        "app/old/cart.py": "",
        "app/größe.py": "",
        "app/tax.py": "class TaxTable: pass\ndef roundCents(): pass\nMAX_RATE = 1\nkept_rate = 2",
        "web/package.json": {"scripts": scripts},
        "Makefile": "ship pack: all\n\techo\n",
        "justfile": "serve port='80':\n  echo\n",
    }
    after = {
        "app/old/cart.py": None,
        "app/größe.py": None,
        "app/tax.py": "def roundCentsUp(): pass\nkept_rate = 2",
        "CHANGELOG.md": "Removed roundCents",
        "web/package.json": {"scripts": {"lint": "eslint"}, "config": scripts},
        "Makefile": "pack: all\nship := 1\n",
        "justfile": "",
    }
    commit(world, before)
    world.git(world.project, "config", "grep.lineNumber", "true")
    world.git(world.project, "config", "color.ui", "always")
    world.run("remember", "See cart.py:12, app/old/, app\\größe.py and ./app/tax.py.")
    world.run("remember", "`TaxTable` calls roundCents with MAX_RATE and kept_rate")
    world.run("remember", "Run npm run db:fill, pnpm lint, make ship, make pack and just serve.")
    assert missing(world) == []
    commit(world, after)
    assert set(missing(world)) == {
        *("cart.py", "app/old/", "app\\größe.py"),
        *("TaxTable", "roundCents", "MAX_RATE"),
        *("npm run db:fill", "make ship", "just serve"),
    }


def test_what_the_repository_never_had_is_not_stale(world):
    commit(world, {".gitignore": "out/", "yarn.lock": "", "a.py": "# GitHub", "b.py": ""})
    built = write(world.project / "out/app.js", "")
    world.run("remember", "GitHub builds out/app.js from ../api/b.py with useMemo(); make sure")
    world.run("remember", "--always", "Never add yarn.lock", "--guard-path", "yarn.lock")
    world.run("remember", "--global", "Start every tool from b.py")
    assert missing(world) == []
    built.unlink()
    commit(world, {"yarn.lock": None, "a.py": "", "b.py": None})
    assert missing(world) == []


def test_a_note_says_so_wherever_it_is_given(world):
    stale(world, "Seed the database in db.py with scripts/seed.py")
    world.run("remember", "Seed the database in db.py with scripts/seed.py", "--cues", "db.py,seed")
    assert MARK in world.chat().prompt("how do I seed the database with scripts/seed.py?")
    chat = world.chat()
    chat.start()
    assert MARK in chat.ran("read db.py")
    assert MARK in world.run("search", "seed").stdout
    assert MARK in world.call("recall", query="seed")
    assert world.json("search", "seed", "--all-projects")[0]["missing"] == ["scripts/seed.py"]
    assert world.json("status")["stale"] == 1


def test_a_note_says_so_at_its_error(world):
    stale(world, 'On "relation orders does not exist" run scripts/seed.py')
    chat = world.chat()
    chat.start()
    assert MARK in chat.ran("psql shop", "ERROR: relation orders does not exist")


def test_a_rule_says_so_in_the_opening_and_at_its_guard(world):
    stale(world, "--always", SEED, "--guard", "psql *")
    chat = world.chat()
    assert MARK in chat.start()
    assert MARK in json.dumps(world.hook(chat.payload("PreToolUse", **chat.call("psql shop"))))


def test_the_mark_goes_when_the_file_returns(world):
    stale(world)
    commit(world, {"scripts/seed.py": ""})
    assert missing(world) == []
    assert MARK not in world.run("search", "seed").stdout


def test_a_branch_that_lacks_the_file_retires_nothing_until_it_is_merged(world):
    seen(world)
    world.git(world.project, "switch", "-c", "tidy")
    commit(world, {"scripts/seed.py": None})
    assert missing(world) == []
    world.git(world.project, "branch", "-f", "main")
    assert missing(world) == ["scripts/seed.py"]


def test_what_only_a_branch_has_is_gone_when_that_branch_loses_it(world):
    commit(world, {})
    world.git(world.project, "switch", "-c", "seeding")
    seen(world)
    world.git(world.project, "switch", "main")
    assert missing(world) == []
    world.git(world.project, "switch", "seeding")
    commit(world, {"scripts/seed.py": None})
    assert missing(world) == ["scripts/seed.py"]


def test_a_main_branch_that_is_never_pulled_follows_its_upstream(world):
    seen(world)
    world.git(world.project, "switch", "-c", "work")
    commit(world, {"scripts/seed.py": None})
    world.git(world.project, "update-ref", "refs/remotes/origin/main", "HEAD")
    world.git(world.project, "branch", "-u", "origin/main", "main")
    assert missing(world) == ["scripts/seed.py"]


def test_an_older_clone_retires_nothing(world):
    seen(world)
    older = world.repo("older", "git@example.com:acme/shop.git")
    world.env["GIT_COMMITTER_DATE"] = "2020-01-01T00:00:00Z"
    commit(world, {"db.py": ""}, folder=older)
    world.chat(project=older).turn("Look at the footer")
    assert missing(world) == []


def test_a_first_check_asks_the_commit_of_the_notes_day(world):
    world.env["GIT_COMMITTER_DATE"] = "2020-01-01T00:00:00Z"
    commit(world, {"scripts/seed.py": "", "fill.py": ""})
    commit(world, {"fill.py": None})
    world.run("remember", f"{SEED}, which replaced fill.py")
    world.env["GIT_COMMITTER_DATE"] = "2090-01-01T00:00:00Z"
    commit(world, {"scripts/seed.py": None})
    assert missing(world) == ["scripts/seed.py"]


@pytest.mark.parametrize(
    ("answers", "texts", "left"),
    [
        ("k\n", [SEED], []),
        ("e\nSeed it with db.py\n", ["Seed it with db.py"], []),
        ("d\n", [], []),
        ("s\n", [SEED], ["scripts/seed.py"]),
    ],
)
def test_review_settles_it(world, answers, texts, left):
    stale(world)
    assert MARK in world.run("review", text=answers).stdout
    commit(world, {})
    assert missing(world) == left
    assert world.texts("list") == texts


def test_the_worker_checks_after_a_turn(world):
    seen(world)
    commit(world, {"scripts/seed.py": None})
    world.with_worker().chat().turn("Look at the footer")
    world.settle()
    assert MARK in world.run("search", "seed").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="git's trace needs a POSIX path")
def test_no_commit_is_read_twice(world):
    seen(world, f"{SEED} and fill_tables()")
    trace = world.home / "trace"
    world.env["GIT_TRACE"] = str(trace)
    world.run("remember", "Keep answers short")
    world.run("sync")
    assert "ls-tree" not in trace.read_text()
    commit(world, {})
    world.run("sync")
    world.run("sync")
    assert trace.read_text().count("git ls-tree") == 1
    assert trace.read_text().count("git grep") == 1


def test_a_file_that_git_cannot_read_marks_nothing(world):
    commit(world, {"db.py": "def fill_tables(): pass"})
    world.run("remember", "Seed with fill_tables()")
    assert missing(world) == []
    commit(world, {})
    blob = world.git(world.project, "rev-parse", "HEAD:db.py")
    stored = world.project / ".git/objects" / blob[:2] / blob[2:]
    stored.chmod(0o600)
    stored.unlink()
    world.run("sync")
    assert world.json("review") == []
    assert "git could not read" in world.log("capture")


def test_erasing_a_note_takes_its_names(world):
    stale(world)
    world.run("forget", "--purge", world.json("list")[0]["id"])
    assert b"seed.py" not in world.everything_stored()
