"""What one agent is told, the next one knows."""

import json

import pytest
from support.world import context_of, write

RULE = "We always use pnpm in this repo, never npm."
PROBLEM = "The checkout tests time out when they run in parallel."
FIX = "They shared one cart. Each test now takes its own from the freshCart fixture."
RELATED = "Remind me: why do the checkout tests time out in parallel again?"


@pytest.fixture
def taught(world):
    world.forks = None  # Only a fresh hook loads SQLite and the offers' code as a host's does.
    chat = world.chat()
    chat.start()
    chat.turn(RULE)
    chat.turn(PROBLEM, FIX, command="pnpm test checkout")
    world.run("sync")
    return world


@pytest.mark.parametrize("host", ["cursor", "claude", "grok"])
def test_a_new_chat_gets_the_rule_and_the_fix_in_this_project_only(taught, host):
    def given(project):
        chat = taught.chat(host, project=project)
        return chat.start() + chat.prompt(RELATED) + chat.tool()

    here = given(taught.project)
    assert RULE in here
    assert "freshCart" in here
    assert given(taught.repo("other/shop")) == ""
    assert taught.errors() == []


def test_the_cursor_samples_tell_the_same_story(world):
    stop = json.loads(world.sample("cursor", "stop.json"))
    write(world.home / stop["transcript_path"], world.sample("cursor", "transcript.jsonl"))
    for name in (
        "sessionStart",
        "beforeSubmitPrompt",
        "postToolUse",
        "afterAgentResponse",
        "stop",
        "sessionEnd",
    ):
        world.hook(json.loads(world.sample("cursor", f"{name}.json")))
    world.run("sync")
    assert len(world.turns()) == 2
    chat = world.chat("cursor")
    assert "we always use uv in this repo, never pip" in chat.start()
    assert "integer cents" in chat.prompt(
        "Remind me: the café receipts are off by a cent, is money in floats?"
    )
    other = world.chat("cursor", project=world.repo("blog"))
    assert (
        other.start()
        + other.prompt("Remind me: the café receipts are off by a cent, is money in floats?")
        == ""
    )


def test_the_detached_worker_does_it_without_sync(world):
    world.with_worker().chat().turn(RULE)
    world.settle()
    assert world.texts("list") == [RULE]


def test_an_unrelated_prompt_gets_nothing_and_a_hit_is_shown_once(taught):
    chat = taught.chat()
    chat.start()
    assert chat.prompt("Make the footer logo a bit smaller.") == ""
    assert "freshCart" in chat.prompt(RELATED)
    assert chat.prompt(RELATED + " Please look.") == ""


def test_recall_prints_what_the_hook_adds(taught):
    chat = taught.chat()
    chat.start()
    assert taught.run("recall", RELATED).stdout.strip() == chat.prompt(RELATED)
    assert taught.json("recall", "Make the footer logo smaller") == []


def test_a_rule_is_announced_once_with_its_undo(taught):
    (rule,) = taught.json("list")
    reply = taught.hook(taught.chat().payload("SessionStart"))
    assert f"cuecard.pyz forget {rule['id']}" in context_of(reply)
    assert RULE in reply["systemMessage"]
    assert "New standing rule" not in taught.chat().start()


def test_a_one_off_request_is_no_rule(world):
    world.chat().turn("Rename the cart module, and don't touch the tests for now.")
    world.run("sync")
    assert world.json("list") == []


def test_status_names_the_rules_over_the_budget(world):
    lines = [json.dumps({"text": f"Rule {n}: " + "keep it tidy " * 20}) for n in range(30)]
    world.run("remember", "--stdin", "--always", text="\n".join(lines))
    given, left_out = world.chat().start(), world.json("status")["rules_over_budget"]
    assert "Rule 29:" in given
    assert len(left_out) + given.count("keep it tidy " * 19) == 30
    assert not any(rule["id"] in given for rule in left_out)


def test_global_notes_reach_every_project_and_clones_share(world):
    world.run("remember", "--global", "--always", "Answer briefly")
    world.run("remember", "--always", "Use tabs")
    clone = world.repo("elsewhere", "https://example.com/acme/shop")
    assert world.texts("list", cwd=clone) == ["Answer briefly", "Use tabs"]
    assert world.texts("list", cwd=world.repo("blog")) == ["Answer briefly"]


def test_a_checkout_keeps_its_memory_when_its_remote_changes(world):
    project = world.repo("fresh", remote="")
    world.chat(project=project).turn(f"{PROBLEM} {RULE}", FIX)
    world.run("sync")
    world.git(project, "remote", "add", "origin", "git@example.com:acme/renamed.git")
    assert world.texts("list", cwd=project) == [RULE]
    assert "freshCart" in world.run("recall", RELATED, cwd=project).stdout


def test_hand_edits_take_effect_at_the_next_hook(taught):
    path = taught.store / "MEMORY.md"
    edited = path.read_text("utf-8").replace("use pnpm", "use bun")
    write(
        path,
        edited.replace("## preferences", "## preferences\n* **[always]** Write in British English"),
    )
    given = taught.chat().start()
    assert "use bun" in given
    assert "British English" in given
    assert "pnpm" not in given


def test_only_the_users_own_prompts_make_rules(world):
    helper = world.chat("cursor")
    helper.transcript = helper.transcript.parent / "subagents/helper.jsonl"
    helper.turn(RULE)
    world.chat("cursor").turn(RULE, loop_count=1)
    world.chat().turn(f"What does this mean?\n```\n{RULE}\n```\n> {RULE}", RULE)
    world.run("sync")
    assert world.json("list") == []
