"""`status`: whether it works, what it gave, what that cost, and what waits."""

import json
import re
import time
from datetime import date, timedelta

from support import past_work
from support.remarks import hears, past_chat, remark
from support.world import write

from cuecard.base import clock
from cuecard.store import layout


def row(world, label, **options):
    """Return what stands beside a label."""
    found = re.search(rf"(?m)^  {label}  +(.*)", world.run("status", **options).stdout)
    return found and found[1]


def states(world, **options):
    return {host["name"]: host["state"] for host in world.json("status", **options)["hosts"]}


def test_a_new_user_is_told_what_to_do_next(world):
    shown = world.run("status").stdout
    assert re.findall(r"(?m)^[A-Z]\w+", shown)[1:5] == ["Hosts", "Given", "Learning", "Waiting"]
    assert "`cuecard install`" in shown


def test_a_host_works_only_once_its_hooks_have_run(world):
    past_chat(world, "Tidy the cart")
    world.run("import")
    assert row(world, "Claude Code") == "not wired: run `cuecard install --host claude`"
    world.run("install", "--host", "claude")
    assert states(world) == {"claude": "no chat yet"}
    world.chat().turn("hello")
    assert row(world, "Claude Code").startswith("working, last heard from ")
    world.run("pause")
    assert row(world, "Claude Code").startswith("paused")
    assert "`cuecard resume`" in world.run("status").stdout


def test_codex_waits_for_its_hooks_to_be_approved(world):
    world.run("install", "--host", "codex")
    assert "open /hooks" in row(world, "Codex")
    world.chat("codex").turn("hello")
    assert states(world) == {"codex": "working"}


def test_a_host_that_a_repository_wires_works_only_there(world):
    world.run("install", "--project", "--host", "claude")
    world.chat().turn("hello")
    assert states(world) == {"claude": "working"}
    assert states(world, cwd=world.repo("blog")) == {"claude": "not wired"}


def test_the_week_counts_what_this_project_was_given(world):
    world.run("remember", "--always", "Use pnpm")
    world.run("remember", "The checkout tests time out when they run in parallel")
    world.chat().start()
    chat = world.chat()
    chat.start()
    chat.prompt("Why do the checkout tests time out in parallel?")
    week = world.json("status")["week"]
    assert week["chats"] == 2
    assert week["rules"] == 1
    assert week["recalled"] == 1
    assert row(world, "Guards") is None
    assert world.json("status", cwd=world.repo("blog"))["week"]["chats"] == 0


def test_the_week_counts_recent_work_and_the_teams_lines(world):
    past_work.half_done(world)
    write(world.project / ".cuecard/notes.md", "## Rules\n\n- Use pnpm\n- Use tabs\n")
    world.chat().start()
    world.chat().start()
    status = world.json("status")
    assert status["week"]["chats"] == 2
    assert status["week"]["recalled"] == 0
    assert row(world, "Recent work") == "handed on to 2 chats"
    assert row(world, "Team") == "2 lines of the team's file"


def test_a_chat_that_got_only_supermemorys_facts_was_given_something(world, service):
    world.log_in(service)
    service.profiles[world.run("tag").stdout.strip()] = {"static": ["Uses uv"], "dynamic": []}
    world.chat().start()
    world.run("sync")
    world.chat().start()
    week = world.json("status")["week"]
    assert week["chats"] == 1
    assert week["recalled"] == 0


def test_a_project_that_was_erased_has_no_week(world):
    world.run("remember", "--always", "Use pnpm")
    world.chat().start()
    world.run("forget", "--project", "--yes")
    assert world.json("status")["week"]["chats"] == 0


def test_the_week_leaves_out_older_days_and_owns_up_to_a_short_tally(world):
    world.run("remember", "--always", "Use pnpm")
    world.chat().start()
    tally = world.store / layout.TALLY.path("jsonl")
    entry = json.loads(tally.read_text())
    write(tally, json.dumps(entry | {"at": clock.iso(time.time() - 9 * clock.DAY)}) + "\n")
    status = world.json("status")
    assert status["week"]["rules"] == 0
    assert status["lately"]["rules_given"] == 1
    write(tally.with_name(tally.name + ".1"), json.dumps(entry) + "\n")
    assert "Given here since " in world.run("status").stdout


def test_the_cost_of_learning_is_the_last_weeks_calls(world, model):
    days = [str(date.today() - timedelta(days=ago)) for ago in (9, 2)]
    old, recent = ({"day": day, "answers": 5, "tokens": 1000} for day in days)
    write(world.store / layout.MODEL_USAGE.path(), recent | {"earlier": [old]})
    assert row(world, "Last 7 days") == "5 model calls, 1,000 tokens"
    past_chat(world, "Tidy the cart, and add tests")
    world.run("learn", "--yes")
    assert world.json("status")["learning"]["calls_this_week"] == 5 + len(model.prompts())


def test_what_waits_is_what_review_will_ask_about(world, model):
    assert "`cuecard learn`" in row(world, "Past chats")
    past_chat(world, "Add tests for each fix", "Push straight to main")
    tests = remark("Add tests for each fix", "Add tests for each fix.")
    hears(model, tests, remark("Push straight to main", "Push to main.", risky=True))
    world.run("learn", "--yes")
    world.run("remember", "--always", "Use pnpm")
    assert row(world, "Past chats") is None
    assert row(world, "Unconfirmed") == "1 rule held back until you say yes: `cuecard review`"
    assert row(world, "New rules").startswith("1 rule ")
    assert sum(world.json("status")["waiting"].values()) == len(world.json("review"))
    world.run("review", text="r\nr\n")
    assert "Waiting for you\n  nothing\n" in world.run("status").stdout
