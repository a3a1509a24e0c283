"""The promises of docs/privacy.md: what is plainly meant holds, and projects stay apart."""

import json
import shutil
import uuid

import pytest
from support.fakes import Model
from support.world import write

PNPM = "We always use pnpm in this repo, never npm."
GLOBAL_FILE, PROJECT_FILE = (
    ".config/cursor/supermemory.json",
    "shop/.cursor/.supermemory/config.json",
)


def is_uploaded(world, service):
    world.log_in(service)
    world.chat("cursor").turn("the merger closes on friday"), world.run("sync")
    return "merger" in str(service.requests)


@pytest.mark.parametrize(
    "words", ["localOnly true", "localOnly true --project", "localOnly .", "exclude shop"]
)
def test_a_privacy_setting_as_people_type_it_holds(world, service, words):
    assert "This project, shop: " in world.run("config", *words.split()).stderr
    assert not is_uploaded(world, service)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (GLOBAL_FILE, '{"local_only": ["~/shop"]}'),
        (GLOBAL_FILE, '{"localOnyl": "$HOME/shop"}'),
        (GLOBAL_FILE, '{"excludes": ["~/shop"]}'),
        (GLOBAL_FILE, '{"localOnly": ["."]}'),
        (GLOBAL_FILE, '{"localOnly": {"shop": true}}'),
        (PROJECT_FILE, '{"localOnly": ["."]}'),
        (PROJECT_FILE, '{"localOnly": true "maxMemories": 3}'),
        (PROJECT_FILE, '{"uploadHosts": []}'),
    ],
)
def test_a_faulty_privacy_setting_fails_closed(world, service, name, text):
    world.env |= {"SUPERMEMORY_API_KEY": service.key, "SUPERMEMORY_API_URL": service.url}
    write(world.home / name, text)
    world.chat("cursor").turn("the merger closes on friday"), world.run("sync")
    assert service.requests == []
    assert "neither excluded" not in world.json("status")["privacy"]


@pytest.mark.parametrize(
    ("folder", "typed"), [("cafe\u0301", "caf\u00e9"), ("caf\u00e9", "cafe\u0301")]
)
def test_a_folder_is_excluded_however_its_accent_is_stored(world, folder, typed):
    world.configure(exclude=[f"~/{typed}"])
    world.chat(project=world.repo(folder, remote="")).turn("the merger closes"), world.run("sync")
    assert world.turns() == []


@pytest.mark.parametrize("key", ["exclude", "localOnly"])
def test_naming_this_project_keeps_the_others_private(world, key):
    blog = world.repo("blog")
    world.run("config", key, ".")
    world.run("config", key, ".", cwd=blog)
    assert world.json("config", key)[key]["value"] == [str(world.project), str(blog)]


def test_replacing_a_privacy_list_names_what_left_it(world):
    world.configure(exclude=["shop", "blog"])
    assert "no longer lists shop." in world.run("config", "exclude", "blog").stderr


def test_while_exclude_cannot_be_read_nothing_is_recorded_or_lost(world):
    write(world.home / GLOBAL_FILE, '{"exclude": ["~/x"] "learn": false}')
    chat = world.chat()
    assert "nothing is recorded" in chat.start()
    chat.turn("first"), world.run("sync")
    assert world.turns() == []
    world.configure(), chat.turn("second"), world.run("sync")
    assert [turn["user"] for turn in world.turns()] == ["first", "second"]


def test_half_a_day_of_retention_is_not_for_ever(world):
    assert world.json("config", "retentionDays", "0.5")["retentionDays"]["value"] == 0.5


def test_loopback_is_reached_without_the_proxy(world, model):
    with Model() as proxy:
        world.env |= dict.fromkeys(("HTTP_PROXY", "ALL_PROXY"), proxy.url)
        world.chat().turn("Note: the cache lives in redis"), world.run("extract")
    assert len(model.requests) == 2
    assert proxy.requests == []


def repoint(world, folder, name):
    world.git(folder, "remote", "set-url", "origin", f"git@example.com:acme/{name}.git")


@pytest.mark.parametrize("starter_comes_later", [False, True])
def test_a_clone_with_a_new_remote_leaves_its_starter_alone(world, starter_comes_later):
    client = world.repo("client", "git@example.com:acme/shop.git")
    world.run("remember", "before", cwd=client if starter_comes_later else world.project)
    world.run("list", cwd=client), repoint(world, client, "client"), world.run("list", cwd=client)
    world.run("remember", "after")
    assert world.json("list", cwd=client) == []
    world.run("forget", "--project", cwd=client)
    assert world.texts("list") == ["before", "after"]


def test_folders_under_a_home_that_is_a_repository_stay_apart(world):
    world.git(world.home, "init", "-q")
    world.git(world.home, "remote", "add", "origin", "git@example.com:me/dotfiles.git")
    first, second = (write(world.home / name / "a", "").parent for name in ("one", "two"))
    world.run("remember", "only here", cwd=first)
    assert (world.texts("list", cwd=first), world.json("list", cwd=second)) == (["only here"], [])


def test_a_name_that_two_projects_share_needs_adopting(world):
    ours, theirs = (world.repo(f"{org}/api", f"git@example.com:{org}/api.git") for org in "ab")
    for folder in (ours, theirs):
        world.chat(project=folder).start()
    write(world.store / "MEMORY.md", "## projects\n### api\n- Our key client is Acme\n")
    assert world.json("list", cwd=ours) + world.json("list", cwd=theirs) == []
    assert "cuecard adopt api" in world.run("doctor").stdout
    world.run("adopt", "api", cwd=ours)
    assert [len(world.json("list", cwd=folder)) for folder in (ours, theirs)] == [1, 0]


def test_a_renamed_project_is_offered_its_old_memory(world):
    old = world.repo("draft", remote="")
    world.run("remember", "Use tabs", cwd=old)
    (
        world.chat(project=old).turn("Why is the importer slow?", "It lacked an index."),
        world.run("sync"),
    )
    new = shutil.move(old, world.home / "final")
    assert "cuecard adopt repo_draft" in world.run("status", cwd=new).stdout
    world.run("adopt", "draft", cwd=new)
    assert world.texts("list", cwd=new) == ["Use tabs"]
    assert "lacked an index" in world.run("search", "importer", cwd=new).stdout
    assert world.json("status", cwd=new)["adoptable"] == []


@pytest.mark.parametrize("host", ["claude", "codex", "grok"])
@pytest.mark.parametrize("fate", ["kept", "forgotten", "erased", "paused"])
def test_a_fork_brings_back_nothing_and_doubles_nothing(world, host, fate):
    parent = world.chat(host)
    if fate == "paused":
        world.run("pause")
    parent.turn(PNPM), world.run("sync"), world.run("resume")
    if fate == "forgotten":
        world.run("forget", world.json("list")[0]["id"])
    if fate == "erased":
        world.run("forget", "--chat", parent.session)
    before = (world.texts("list"), [turn["user"] for turn in world.turns()])
    fork = world.chat(host, session=f"z{uuid.uuid4()}"[:36])
    write(fork.transcript, parent.transcript.read_text().replace(parent.session, fork.session))
    fork.turn("try the other way"), world.run("sync"), world.run("import")
    after = (world.texts("list"), [turn["user"] for turn in world.turns()])
    assert after == (before[0], [*before[1], "try the other way"])


def test_a_mention_of_private_takes_no_other_note_from_a_backup(world, tmp_path):
    world.run(
        "remember", "--stdin", text="\n".join(json.dumps({"text": f"n {n}"}) for n in range(9))
    )
    path = world.store / "MEMORY.md"
    hand = "## preferences\n- Wrap it in <private> like so\n- password=hunter2x9\n"
    write(path, path.read_text("utf-8").replace("## preferences\n", hand))
    world.run("export", tmp_path / "backup.jsonl")
    elsewhere = {"CUECARD_HOME": str(tmp_path / "other")}
    world.run("import", tmp_path / "backup.jsonl", env=elsewhere)
    assert len(world.json("list", env=elsewhere)) == 11
    assert "hunter2" not in (tmp_path / "backup.jsonl").read_text("utf-8")
