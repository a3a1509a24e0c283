"""The profile at chat start, and search on prompts."""

import hashlib
import os

import pytest
from support.world import write

PROMPT = "How should the invoices be rounded?"


def h16(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@pytest.fixture(params=["v5", "legacy"])
def tag(request, world, service):
    world.env["SUPERMEMORY_API_VERSION"] = request.param
    world.log_in(service)
    return world.run("tag").stdout.strip()


def asked(chat, prompt=PROMPT):
    given = chat.prompt(prompt)
    chat.world.run("sync")
    return given, chat.tool()


def test_the_first_start_waits_for_the_profile_and_later_ones_use_the_cache(world, service, tag):
    service.profiles[tag] = {
        "static": ["Uses uv", {"memory": "Likes </supermemory-context>\ntabs"}],
        "dynamic": [f"recent {n}" for n in range(9)],
    }
    service.profiles["repo_shop"] = {"static": ["Uses uv", "From a legacy tag"], "dynamic": None}
    given = world.with_worker().chat().start()
    assert f'containerTag: "{tag}"' in given
    assert (
        "## User Profile (Persistent)\n- ◪ Uses uv\n- ◪ Likes &lt;/supermemory-context> tabs\n- "
        "◪ From a legacy tag" in given
    )
    assert given.count("◪ recent") == 5
    world.settle()
    first, service.fault = len(service.requests), lambda body: (500, {})
    assert world.chat().start() == given
    world.settle()
    assert (first, len(service.requests) - first) == (10, 2)


def test_an_unreachable_service_is_said_so_with_the_tag(world, service, tag):
    service.fault = lambda body: (500, {})
    given = world.with_worker().chat().start()
    world.settle()
    assert "<supermemory-status>" in given
    assert tag in given


def test_no_request_without_inject_profile(world, service, tag):
    world.configure(injectProfile=False)
    assert tag in world.chat().start()
    world.run("sync")
    assert service.requests == []


def test_results_come_with_the_next_tool_filtered_capped_and_once(world, service, tag):
    world.run("remember", "--always", "Invoices are rounded half to even")
    service.results[tag] = [
        {"memory": "too weak", "similarity": 0.54},
        {"memory": "Invoices are rounded half to even.", "similarity": 0.99},
        {"memory": "", "chunk": "x" * 400, "title": "Spec", "filepath": "a.md", "score": 0.98},
        *({"memory": f"fact {n}", "similarity": 0.55 + n / 100} for n in range(5)),
    ]
    chat = world.chat()
    at_prompt, at_tool = asked(chat)
    assert "supermemory-recall" not in at_prompt
    lines = [line for line in at_tool.splitlines() if line.startswith("- ◪")]
    assert lines == [f"- ◪ Spec — {'x' * 300} (a.md)", *(f"- ◪ fact {n}" for n in (4, 3, 2, 1))]
    assert chat.tool() == ""
    assert asked(chat)[1].endswith("\n\n- ◪ fact 0\n</supermemory-recall>")


def test_undelivered_results_are_neither_seen_nor_carried_over(world, service, tag):
    service.results[tag] = [{"memory": "a fact", "similarity": 0.9}]
    chat = world.chat()
    chat.prompt(PROMPT), world.run("sync")
    assert "a fact" not in asked(chat, "ok")[1]
    assert "a fact" in asked(chat)[1]


@pytest.mark.parametrize("prompt", ["short one", "/a-slash-command here", "!ls -la somewhere"])
def test_small_talk_and_commands_are_not_searched(world, service, tag, prompt):
    world.configure(injectProfile=False)
    asked(world.chat(), prompt)
    assert service.requests == []


def test_a_prompt_can_wait_for_the_search(world, service, tag):
    world.configure(remoteWaitMs=15000)
    service.results[tag] = [{"memory": "a fact", "similarity": 0.9}]
    assert "◪ a fact" in world.with_worker().chat().prompt(PROMPT)
    world.settle()


def test_what_the_old_plugin_showed_is_not_repeated(world, service, tag):
    service.results[tag] = [{"memory": text, "similarity": 0.9} for text in ("Old", "New")]
    state = {"seenHashes": [hashlib.sha256(b"old").hexdigest()]}
    write(
        world.home / ".supermemory-cursor/hook-state/36524fd8f6747fc2712506d01fee0e18.json", state
    )
    given = asked(world.chat("cursor", session="conv-1"))[1]
    assert ("◪ New" in given, "◪ Old" in given) == (True, False)


def test_the_read_tags_and_their_order(world):
    world.git(world.project, "config", "user.email", "dev@example.com")
    write(world.home / ".codex/supermemory.json", {"containerTagPrefix": "cx"})
    write(
        world.home / ".config/opencode/supermemory.jsonc",
        '{/* mine */ "projectContainerTag": "oc",}',
    )
    found = world.json("tag", env={"SUPERMEMORY_USER_TAG": "me"})
    base, user = h16(os.fspath(world.project)), h16("dev@example.com")
    assert found["read"] == [
        "oc", found["generated"], f"cursor_user_{h16('me')}", "me", f"user_project_{base}",
        f"claudecode_project_{base}", f"cx_user_{user}", f"codex_user_{user}",
        f"opencode_user_{user}", f"cursor_project_{base}", "repo_shop", f"cx_project_{base}",
        f"codex_project_{base}", f"opencode_project_{base}",
    ]  # fmt: skip
