"""Notes, search, import, export and feedback from the command line."""

import json
import re
import shutil

import pytest
from support.world import ROOT, World, read_json, write

from cuecard.cli.commands import COMMANDS
from cuecard.config import options, projects, tags


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_an_example(world, name):
    assert f"example: cuecard {name}" in world.run(name, "--help").stdout


def test_help_has_each_command_once_in_the_groups_of_the_manual(world):
    shown = world.run("--help").stdout
    names = re.findall(r"(?m)^    ([a-z-]+)  ", shown)
    assert sorted(names) == sorted(COMMANDS)
    assert "Every day:\n    status " in shown
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    assert re.findall(r"(?m)^### (.*)", page) == names
    assert re.findall(r"(?m)^## (.*)", page) == re.findall(r"(?m)^([A-Z].*):$", shown)


def test_usage_and_version(world):
    assert "usage" in world.run().stdout
    assert "usage" in world.run("nonsense", status=1).stderr
    assert "did you mean `search`?" in world.run("serch", "x", status=1).stderr
    assert re.fullmatch(r"cuecard [\d.]+\n", world.run("--version").stdout)


def test_the_tag_vectors(world):
    vectors = read_json(ROOT / "tests/data/tag-vectors.json")
    assert [tags.generate(vector["remote"], "/") for vector in vectors] == [
        v["tag"] for v in vectors
    ]
    widgets = world.repo("w", "git@github.com:acme/widgets.git")
    assert world.run("tag", cwd=widgets).stdout == "repo_widgets__f60ecdb16e5e8e82\n"


def test_a_worktree_shares_its_checkouts_tag_unless_isolated(world):
    main = world.repo("main", remote="")
    world.git(main, "commit", "--allow-empty", "-m", "x")
    world.git(main, "worktree", "add", "../linked")
    linked, isolated = world.home / "linked", {"SUPERMEMORY_ISOLATE_WORKTREES": "true"}
    assert (
        world.run("tag", cwd=linked).stdout
        == world.run("tag", cwd=main).stdout
        != world.run("tag", cwd=linked, env=isolated).stdout
    )


def test_windows_path_forms_name_one_project():
    assert (
        len(
            {
                projects.find(path).tag
                for path in ("/c:/Users/dev/shop", "C:\\Users\\dev\\shop\\", "c:/Users/dev/shop")
            }
        )
        == 1
    )


def test_a_bad_line_names_itself_and_saves_nothing(world):
    assert "line 2" in world.run("remember", "--stdin", text='{"text": "a"}\nnope', status=1).stderr
    assert "at most 4,000" in world.run("remember", "x" * 4001, status=1).stderr
    assert world.json("list") == []


@pytest.mark.parametrize(
    ("note", "query"),
    [
        ("部署之前必须先运行数据库迁移", "数据库迁移"),
        ("本番環境へのデプロイは金曜日に禁止", "デプロイ"),
        ("배포는 금요일에 하지 않는다", "금요일"),
        ("Le café est réglé en centimes", "cafe regle"),
        ("parseHttpHeader drops duplicates", "parse_http_header"),
        (
            "KeyError in billing/invoice_total.py means no currency",
            'File "/srv/billing/invoice_total.py", line 3\nKeyError: 1',
        ),
        ("Quotes AND stars are text", 'stars" AND (NEAR* -x:'),
    ],
)
def test_notes_and_turns_are_searchable(world, note, query):
    world.run("remember", note)
    world.chat().turn("what now?", note)
    world.run("sync")
    assert sorted(hit["kind"] for hit in world.json("search", query)) == ["note", "turn"]


def test_an_excerpt_is_the_part_that_matched_and_the_outcome(world):
    filler = "Some words about other things. " * 100
    world.chat().turn(
        "look into it",
        f"{filler}The webhook signature was checked twice. {filler}\nAll tests pass now.",
    )
    world.run("sync")
    (text,) = world.texts("search", "webhook signature")
    assert ("checked twice" in text, text.endswith("All tests pass now."), len(text) < 900) == (
        True,
    ) * 3


def test_import_finds_every_host_and_can_be_repeated(world):
    gone = world.home / "gone"
    world.chat("claude", project=gone).record("the walrus bug", "Fixed.")
    slug = re.sub(r"[^A-Za-z0-9]+", "-", str(world.project)).strip("-")
    places = {
        "cursor": f".cursor/projects/{slug}/agent-transcripts/a/a.jsonl",
        "codex": ".codex/sessions/2026/12/25/rollout-b.jsonl",
    }
    places["grok"] = ".grok/sessions/%2Fgone/c/updates.jsonl"
    for host, place in places.items():
        write(world.home / place, world.sample(host, "transcript.jsonl"))
    broken = write(world.home / ".claude/projects/x/broken.jsonl", b"\x01\x02")
    done = world.run("import")
    assert ("7 new turns" in done.stdout, f"skipped {broken}" in done.stderr) == (True, True)
    assert "0 new turns" in world.run("import").stdout
    assert {hit["host"] for hit in world.json("search", "refund tests, package manager")} == {
        "cursor",
        "codex",
    }
    assert world.json("search", "walrus") == []
    assert len(world.json("search", "walrus", "--all-projects")) == 1


def test_export_and_import_round_trip_everything(world, cache):
    chat = world.chat()
    chat.turn("We always use tabs in this repo."), chat.turn("From now on, never force-push.")
    world.run("sync"), world.run("remember", "--global", "--cues", "terse", "Answer briefly")
    world.run("forget", world.json("list")[-1]["id"])
    backup = write(world.home / "backup.jsonl", world.run("export").stdout.encode("utf-16"))
    other = World(world.home.parent / "other", cache)
    other.run("import", backup), other.run("import", backup), other.run("import", chat.transcript)
    for command in (
        ["list"],
        ["search", "tabs force-push terse"],
        ["why", world.json("list")[-1]["id"]],
    ):
        assert other.json(*command) == world.json(*command)
    write(backup, world.run("export").stdout[:-30])
    assert "cut short" in other.run("import", backup, status=1).stderr


def test_feedback_holds_nothing_private(world):
    world.chat().turn("We always use walruses in this repo.")
    world.run("sync"), world.run("hook", text="walrus")
    write(world.home / ".config/cursor/supermemory.json", "{walrus")
    done = world.run("feedback")
    assert "FAIL config" in done.stdout
    assert not re.search("walrus|shop|acme|/", done.stdout + done.stderr)


def test_a_store_of_format_1_opens_whole(world):
    shutil.copytree(ROOT / "tests/data/store-format-1", world.store)
    rule, note = world.json("list")
    assert (rule["always"], note["cues"]) == (True, ["release"])
    assert world.json("why", rule["id"])["evidence"][0]["session"] == "first"
    assert (
        "freshCart"
        in world.run("recall", "remind me: the checkout tests time out in parallel").stdout
    )
    assert world.json("search", "force-push") == []
    world.run("sync")
    assert "queued turn" in json.dumps(world.turns())


def test_an_erased_chat_is_gone_from_what_other_chats_were_given(world):
    chat = world.chat()
    chat.turn("The checkout tests time out in parallel.", "Use the xylophone fixture.")
    world.run("sync")
    assert "xylophone" in world.chat().prompt("why do the checkout tests time out in parallel?")
    world.chat("grok").prompt("why do the checkout tests time out in parallel?")
    world.run("forget", "--chat", chat.session)
    assert b"xylophon" not in world.everything_stored()


def test_numbers_as_strings_and_old_line_ends_change_no_turn(world):
    text = world.sample("codex", "transcript.jsonl").replace('"exit_code":0', '"exit_code":"0"')
    world.run("import", write(world.home / "saved.jsonl", text))
    assert world.turns()[0]["runs"][0]["command"] == "ls"
    text = world.sample("cursor", "transcript.jsonl").replace("\n", "\r")
    assert "2 new turns" in world.run("import", write(world.home / "old.jsonl", text)).stdout


def test_a_broken_credentials_file_is_named(world):
    write(world.home / ".supermemory-cursor/credentials.json", "```json")
    assert "credentials.json, line 1" in world.run("status").stdout


def test_the_manual_lists_every_setting_and_variable():
    manual = (ROOT / "docs/configuration.md").read_text("utf-8")
    names = [*options.KEYS, *(name for names in options.VARIABLES.values() for name in names)]
    assert [name for name in names if f"`{name}`" not in manual] == []
