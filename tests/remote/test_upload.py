"""Capture through the outbox."""

import json

import pytest
from support.world import write


@pytest.fixture(params=["v5", "legacy"])
def online(request, world, service):
    world.env["SUPERMEMORY_API_VERSION"] = request.param
    world.log_in(service)
    return world


def test_a_turn_is_uploaded_once_with_the_contracts_id_and_metadata(online, service):
    chat = online.chat("cursor", session="conv-1")
    chat.key = "gen-1"
    chat.send("UserPromptSubmit", prompt="Fix the cart")
    chat.record("Fix the cart", "Fixed.")
    chat.stop("Fixed.")
    chat.send("SessionEnd")
    online.run("sync"), online.run("sync")
    (document,) = service.documents
    tag = online.run("tag").stdout.strip()
    assert document["id"].startswith("cursor:capture:07ea8984761806a2")
    assert (document["tag"], service.said()) == (tag, ["Fix the cart", "Fixed."])
    assert document["metadata"] | {"timestamp": ""} == {
        "sm_source": "cursor",
        "type": "conversation",
        "project": "shop",
        "sm_project_id": tag[-16:],
        "sm_scope": "personal",
        "sm_capture_mode": "stop",
        "sessionId": "conv-1",
        "timestamp": "",
    }


@pytest.mark.parametrize(
    "answer",
    [
        (429, {}),
        (503, "down"),
        (200, "<html>"),
        (200, {}),
        (200, []),
        (200, {"id": "d", "status": "failed"}),
        (200, {"id": "d", "status": "done", "error": "x"}),
        (307, {}),
    ],
    ids=str,
)
def test_a_failure_loses_nothing_and_keeps_the_order(online, service, answer):
    chat = online.chat()
    chat.turn("first", "A."), chat.turn("second", "B.")
    service.fault = lambda body: answer
    online.run("sync")
    assert service.uploads_tried() == 1
    service.fault = lambda body: None
    online.run("sync")
    assert service.said() == ["first", "A.", "second", "B."]


def test_the_worker_backs_off_but_sync_does_not(world, service):
    world.log_in(service)
    service.fault = lambda body: (500, {})
    world.chat().turn("first")
    world.run("worker"), world.run("worker")
    assert service.uploads_tried() == 1
    world.run("sync")
    assert service.uploads_tried() == 2


def test_what_the_server_will_never_take_is_set_aside(online, service):
    service.fault = lambda body: (400, {}) if "poison" in body.get("content", "") else None
    chat = online.chat()
    chat.turn("poison"), chat.turn("fine")
    online.run("sync")
    assert service.said() == ["fine", "Done."]
    assert "HTTP 400" in online.json("status")["queues"]["set_aside"][0]["why"]


def test_an_entry_waits_for_the_account_it_was_queued_for(world, service):
    world.log_in(service)
    world.chat().turn("mine")
    world.run("sync", env={"SUPERMEMORY_API_KEY": "sm_someone_else_0123456789"})
    world.run("sync", env={"SUPERMEMORY_API_URL": service.url + "/prefix"})
    assert service.requests == []
    world.run("sync")
    assert service.said() == ["mine", "Done."]


@pytest.mark.parametrize("was_seen", [True, False])
def test_nothing_from_before_the_login_is_uploaded(world, service, was_seen):
    chat = world.chat("cursor")
    (chat.turn if was_seen else chat.record)("private past", "Old.")
    world.log_in(service)
    chat.turn("shared now", "New.")
    world.run("import"), world.run("sync")
    assert service.said() == ["shared now", "New."]


def test_the_old_plugins_cursor_is_honoured(world, service):
    world.log_in(service, inherited=True)
    chat = world.chat("cursor", session="conv-1")
    chat.record("sent already", "Yes."), chat.record("never sent", "No.")
    state = {"capturedEntries": 2, "transcriptPath": str(chat.transcript)}
    write(
        world.home / ".supermemory-cursor/hook-state/36524fd8f6747fc2712506d01fee0e18.json", state
    )
    chat.turn("new", "Ok.")
    world.run("sync")
    assert service.said() == ["never sent", "No.", "new", "Ok."]


def test_an_inherited_login_uploads_only_cursor_until_widened(world, service):
    world.log_in(service, inherited=True)
    world.chat("claude").turn("a prompt typed in claude"), world.chat("cursor").turn("from cursor")
    world.run("sync")
    assert "typed in claude" not in json.dumps(service.requests)
    assert "Claude Code" in world.run("login").stdout
    world.chat("claude").turn("widened")
    world.run("sync")
    assert service.said()[::2] == ["from cursor", "widened"]


@pytest.mark.parametrize(
    "pattern", ["example.com/acme/*", "git@example.com:acme/shop.git", "~/shop"]
)
def test_a_local_only_project_stays_off_the_network(world, service, pattern):
    world.log_in(service)
    world.configure(localOnly=[pattern])
    chat = world.chat()
    chat.start(), chat.turn("We always use tabs in this repo.")
    world.run("sync"), world.run("status")
    assert service.requests == []
    assert len(world.json("list")) == 1


def test_each_signal_is_sent_with_its_window(world, service):
    world.log_in(service)
    world.configure(signalExtraction=True, signalTurnsBefore=2)
    chat = world.chat()
    for prompt in ("a", "b", "a BUG", "c", "d", "the decision", "e"):
        chat.turn(prompt)
    world.run("sync")
    assert service.said()[::2] == ["b", "a BUG", "d", "the decision"]


def test_an_aborted_turn_waits_for_the_next_and_a_huge_one_is_split(world, service):
    world.log_in(service)
    chat = world.chat("cursor")
    chat.turn("stopped early", "Half.", status="aborted")
    world.run("sync")
    assert service.documents == []
    chat.turn("a " * 45_000, "b " * 45_000)
    world.run("sync")
    assert service.said()[0] == "stopped early"
    assert [len(d["content"]) <= 100_000 for d in service.documents] == [True, True]
    assert "".join(service.said()).count("b") == 45_000


@pytest.mark.parametrize(("status", "words"), [(401, "rejected the key"), (402, "quota")])
def test_a_rejected_key_or_quota_is_told_once(world, service, status, words):
    world.log_in(service)
    service.fault = lambda body: (status, {})
    chat = world.chat()
    chat.turn("one"), world.run("sync")
    assert words in chat.turn("two")
    world.run("sync")
    assert words not in chat.turn("three")


def test_a_forgotten_rule_is_not_uploaded(world, service):
    world.log_in(service)
    world.chat().turn("We always use tabs in this repo.")
    world.run("sync", env={"SUPERMEMORY_API_KEY": "sm_other_0123456789abcdefg"})
    world.run("forget", world.json("list")[0]["id"])
    world.run("sync")
    assert service.documents == []


def test_a_cloud_agent_uploads_before_its_stop_hook_returns(world, service):
    world.env |= {"SUPERMEMORY_API_URL": service.url, "SUPERMEMORY_API_KEY": service.key}
    world.chat("cursor", saved=False).turn("in the cloud", "Done there.")
    assert service.said() == ["in the cloud", "Done there."]


def test_a_tag_that_the_key_lacks_holds_up_no_other_project(world, service):
    world.log_in(service)
    answer = service.answer
    service.answer = lambda path, headers, body: (
        (403, {}) if "repo_shop" in path + str(body) else answer(path, headers, body)
    )
    for project in (world.project, world.repo("blog")):
        world.chat("cursor", project=project).turn(f"about {project.name}")
    world.run("sync")
    assert service.said() == ["about blog", "Done."]
    why = world.json("status", status=None)["queues"]["upload_error"]
    assert ("may not use the tag repo_shop" in why, "login" in why) == (True, False)


def test_retry_after_is_honoured(world, service):
    world.log_in(service)
    service.answer, service.retry_after = lambda *_: (429, {}), "600"
    world.chat("cursor").turn("hello there")
    world.run("sync")
    looked_up = len(service.requests)
    world.run("sync"), world.run("status", status=1)
    assert [path for path, _ in service.requests[looked_up:]] == []
