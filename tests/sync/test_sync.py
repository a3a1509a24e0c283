"""Two machines and a bare repository, through the zipapp."""

import json
import shutil

import pytest
from support.remarks import hears, ledger, past_chat, remark
from support.world import World, write

RULE = "Use bun for installs"
PITFALL = [
    ("git status --brief", "Exit code 129\nerror: unknown option `brief'"),
    "git status --short",
]


@pytest.fixture
def remote(world, tmp_path):
    world.git(tmp_path, "init", "-q", "--bare", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def other(world, remote, tmp_path, cache):
    """A second machine, which has the project under another folder name."""
    second = World(tmp_path.resolve() / "second", cache)
    second.project = second.repo("work", "https://example.com/acme/shop")
    for machine in (world, second):
        machine.run("sync", "--remote", remote)
    return second


def sync(*machines):
    for machine in machines:
        machine.run("sync")


def sent(world, remote):
    return world.git(remote, "log", "--all", "--patch")


def teach(world, text=RULE, *flags):
    world.run("remember", "--always", text, *flags)
    return next(note["id"] for note in world.json("list") if note["text"] == text)


def reword(world, old, new):
    notes = world.store / "MEMORY.md"
    notes.write_text(notes.read_text().replace(old, new))


def plant(world, remote, text):
    blob = world.spawn(["git", "hash-object", "-w", "--stdin"], text=text, cwd=remote).stdout
    entry = f"100644 blob {blob.strip()}\tsnapshot.json\n"
    tree = world.spawn(["git", "mktree"], text=entry, cwd=remote).stdout.strip()
    commit = world.git(remote, "commit-tree", "-m", "x", tree)
    world.git(remote, "update-ref", "refs/heads/cuecard/000000000000", commit)


def test_nothing_is_sent_before_the_user_asks_or_after_off(world, remote):
    teach(world)
    sync(world)
    assert sent(world, remote) == ""
    said = world.run("sync", "--remote", remote).stdout
    assert "private repository" in said
    assert RULE in sent(world, remote)
    world.run("sync", "--remote", "off")
    teach(world, "Deploy on Mondays")
    sync(world)
    assert "Mondays" not in sent(world, remote)


def test_a_rule_and_its_guard_travel_and_an_idle_exchange_pushes_nothing(world, other, remote):
    teach(world, RULE, "--guard", "npm *")
    sync(world, other, world)
    assert RULE in other.chat().start()
    assert other.json("list")[0]["guards"] == ["npm *"]
    sync(other)
    before = world.git(remote, "for-each-ref")
    sync(world, other)
    assert world.git(remote, "for-each-ref") == before
    assert world.errors() + other.errors() == []


def test_two_edits_wait_in_review_and_are_settled_once(world, other):
    teach(world)
    sync(world, other)
    reword(world, "bun", "pnpm")
    reword(other, "bun", "yarn")
    sync(world, other, world)
    (waiting,) = [note for note in world.json("review") if note["against"]]
    both = {waiting["text"], waiting["against"][0]["text"]}
    assert both == {"Use pnpm for installs", "Use yarn for installs"}
    assert "1 note changed on two machines: `cuecard review`" in world.run("status").stdout
    assert "Two of your machines changed" in world.run("review", text="i\n").stdout
    sync(world, other)
    assert other.texts("list") == [waiting["text"]]
    assert other.json("review") == []


def test_new_words_in_review_are_saved_before_the_note_is_settled(world, other):
    teach(world)
    sync(world, other)
    reword(world, "bun", "pnpm")
    reword(other, "bun", "yarn")
    sync(world, other, world)
    assert "Saved." in world.run("review", text="e\nUse either\n").stdout
    assert world.texts("review") == ["Use either"]


def test_an_edit_against_a_forget_waits_and_is_not_in_force(world, other):
    name = teach(world)
    sync(world, other)
    world.run("forget", name)
    reword(other, "bun", "yarn")
    sync(world, other, world)
    assert world.texts("review") == ["Use yarn for installs"]
    assert "yarn" not in world.chat().start()


def test_a_purge_leaves_every_branch_at_once_and_can_be_taught_again(world, other, remote):
    name = teach(world, "Feed the quokka first")
    sync(world, other)
    world.run("forget", name, "--purge")
    sync(world)
    assert "quokka" not in sent(world, remote)
    sync(other)
    assert b"quokka" not in other.everything_stored()
    teach(other, "Feed the quokka first")
    sync(other, world)
    assert world.texts("list") == ["Feed the quokka first"]


def test_work_and_pitfalls_travel_without_their_chat(world, other, remote):
    chat = world.chat()
    chat.work("Move the cart to redis", PITFALL, "The cart is moved.")
    sync(world, other)
    assert other.turns() == []
    later = other.chat()
    assert "Move the cart to redis" in later.start()
    later.prompt("Go on")
    assert "git status --short" in later.ran(*PITFALL[0])
    other.run("forget", other.json("pitfalls")[0]["id"])
    sync(other, world)
    assert world.json("pitfalls") == []
    world.run("forget", "--chat", chat.session)
    sync(world, other)
    assert b"redis" not in other.everything_stored()
    assert "redis" not in sent(world, remote)
    assert world.errors() + other.errors() == []


def test_whole_chats_travel_when_asked_and_count_once(world, other, remote):
    for machine in (world, other):
        machine.configure(syncChats=True)
    chat = world.chat()
    chat.work("Move the cart to redis", PITFALL)
    sync(world, other, world)
    assert len(other.turns()) == 1
    assert other.json("pitfalls")[0]["chats"] == 1
    assert world.json("pitfalls")[0]["times"] == 1
    other.run("forget", "--chat", chat.session)
    sync(other)
    assert "redis" not in sent(world, remote)
    sync(world)
    assert b"redis" not in world.everything_stored()


def test_a_remark_heard_once_on_each_machine_becomes_a_rule(world, other, model):
    other.env |= model.env()
    hears(model, remark("add tests", "Add tests.", lasts="no"))
    for machine, days in ((world, 9), (other, 5)):
        past_chat(machine, "Fix the cart and add tests", days_ago=days)
        machine.run("learn", "--yes")
    assert ledger(world) == {"Add tests.": ("heard", 1)}
    sync(world, other, world, other)
    assert ledger(world) == {"Add tests.": ("rule", 2)}
    assert other.texts("list") == ["Add tests."]
    world.run("forget", "--project", "--purge")
    sync(world, other, world)
    assert ledger(other) == {}
    assert world.texts("list") == []


@pytest.mark.parametrize(
    "how", ["localOnly", "exclude", "subfolder", "own file", "deleted", "paused", "broken"]
)
def test_what_must_stay_is_not_sent(world, remote, how):
    world.configure(syncChats=True)
    teach(world, "Feed the quokka first")
    world.chat().work("Move the quokka to redis", PITFALL)
    sync(world)
    if how in ("localOnly", "exclude"):
        world.configure(syncChats=True, **{how: ["acme/shop"]})
    elif how == "subfolder":
        world.configure(syncChats=True, localOnly=[str(world.project / "private")])
    elif how == "paused":
        world.run("pause")
    elif how == "broken":
        write(world.home / ".config/cursor/supermemory.json", '{"localOnly": [')
    else:
        write(world.project / ".cursor/.supermemory/config.json", {"localOnly": True})
    if how == "deleted":
        shutil.rmtree(world.project)
    status = int(how in ("paused", "broken"))
    world.run("sync", "--remote", remote, cwd=world.home, status=status)
    assert "quokka" not in sent(world, remote)
    assert "shop" not in sent(world, remote)


def test_a_secret_typed_into_the_file_stays_here(world, other, remote):
    secret = "ghp_" + "a1B2" * 9
    write(world.store / "MEMORY.md", f"## preferences\n\n- The token is {secret}\n")
    sync(world, other, world)
    assert secret not in sent(world, remote)
    assert other.texts("list") == ["The token is [REDACTED_SECRET]"]
    assert secret in (world.store / "MEMORY.md").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"kind": "cuecard-snapshot", "v": 1, "not', "damaged"),
        ("[" * 100_000, "damaged"),
        ('{"kind":"cuecard-snapshot","v":1,"notes":{"versions":{"n1":{"digest":"a"}}}}', "damaged"),
        ('{"kind": "cuecard-snapshot", "v": 2}', "update Cuecard"),
        (None, "over 64 MB"),
    ],
    ids=["cut", "deep", "no-note", "newer", "large"],
)
def test_a_bad_snapshot_is_named_and_the_others_go_on(world, other, remote, text, cause):
    plant(world, remote, text or " " * (2**26 + 1))
    teach(world)
    world.run("sync", status=1)
    other.run("sync", status=1)
    assert other.texts("list") == [RULE]
    assert cause in other.run("status").stdout


@pytest.mark.parametrize("fault", ["offline", "refused"])
def test_a_failed_exchange_is_reported_and_made_up_for(world, other, remote, fault):
    teach(world)
    hook = remote / "hooks/pre-receive"
    if fault == "offline":
        remote.rename(remote.with_name("away"))
    else:
        write(hook, "#!/bin/sh\nexit 1\n").chmod(0o700)
    world.run("sync", status=1)
    report = world.json("status")["sync"]
    assert report["last_exchange"].startswith("20")
    assert "failed" in report["problems"][0]
    assert "warn sync" in world.run("doctor", status=None).stdout
    if fault == "offline":
        remote.with_name("away").rename(remote)
    else:
        hook.unlink()
    sync(world, other)
    assert other.texts("list") == [RULE]
    assert world.json("status")["sync"]["problems"] == []


def test_a_url_is_never_an_option(world):
    refused = world.run("sync", "--remote=--quiet", status=1)
    assert "takes a git URL" in refused.stderr
    assert world.json("status")["sync"]["remote"] == ""


def test_git_is_given_no_way_to_ask(world):
    seen = world.home / "seen"
    ssh = write(world.home / "ssh", f"#!/bin/sh\nenv > {seen}\nexit 1\n")
    ssh.chmod(0o700)
    env = {"GIT_SSH_COMMAND": str(ssh), "GIT_ASKPASS": "ask"}
    world.run("sync", "--remote", "ssh://127.0.0.1:9/memory", env=env, status=1)
    wanted = {"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never"}
    assert wanted <= set(seen.read_text().splitlines())


def test_a_lost_file_forgets_nothing(world, other):
    teach(world)
    sync(world, other)
    (world.store / "MEMORY.md").unlink()
    sync(world, other)
    assert other.texts("list") == [RULE]
    assert world.texts("list") == [RULE]


def test_a_copied_store_shares_a_branch_and_loses_nothing(world, other):
    shutil.rmtree(other.store)
    shutil.copytree(world.store, other.store)
    teach(world)
    teach(other, "Deploy on Mondays")
    sync(world, other, world)
    assert sorted(world.texts("list")) == ["Deploy on Mondays", RULE]


def test_the_worker_exchanges_when_a_chat_starts(world, other):
    teach(world)
    sync(world)
    other.with_worker().chat().start()
    other.settle()
    assert other.texts("list") == [RULE]


def test_import_brings_back_edits_and_an_old_export_undoes_none(world, tmp_path, cache):
    second = World(tmp_path.resolve() / "second", cache)
    teach(world)
    name = teach(world, "Feed the quokka first")
    there = write(tmp_path / "there.jsonl", world.run("export").stdout)
    second.run("import", there)
    reword(second, "bun", "pnpm")
    second.run("forget", name, "--purge")
    world.run("import", write(tmp_path / "back.jsonl", second.run("export").stdout))
    world.run("import", there)
    assert world.texts("list") == ["Use pnpm for installs"]
    assert "quokka" not in world.run("export").stdout


def test_an_export_of_one_project_holds_no_other(world, tmp_path, cache):
    zoo = world.repo("zoo")
    teach(world)
    world.chat().turn("Move the cart to redis")
    world.run("remember", "Feed the quokka first", cwd=zoo)
    world.run("remember", "--global", "I like walruses")
    world.chat(project=zoo).turn("Where is the quokka?")
    sync(world)
    text = world.run("export", "--project").stdout
    assert [word for word in ("quokka", "walrus", "zoo") if word in text] == []
    assert json.loads(text.splitlines()[-1])["kind"] == "end"
    second = World(tmp_path.resolve() / "second", cache)
    second.run("import", write(tmp_path / "shop.jsonl", text))
    assert second.texts("list") == [RULE]
    assert len(second.turns()) == 1
