"""The command that `show` prints carries a chat on, in each real host."""

import shlex

import pytest

pytestmark = [pytest.mark.real, pytest.mark.hosts]


@pytest.mark.parametrize("host", ["claude", "grok", "codex", "gemini", "copilot", "opencode"])
def test_the_host_resumes_the_chat_that_was_named(world, turn, host):
    world.run("install", "--host", host)
    turn(host, "Feed the walrus")
    turn(host, "Count the quokkas")
    (fed,) = [stored for stored in world.turns() if stored["user"] == "Feed the walrus"]
    chat = world.json("show", fed["id"])["chat"]
    program, *arguments = shlex.split(chat["resume"]["command"])
    assert program == host
    assert chat["resume"]["caveats"] == []
    turn(host, "Carry on", "--", *arguments)
    resumed = world.json("show", chat["session"])["chat"]
    assert [one["user"] for one in resumed["turns"]] == ["Feed the walrus", "Carry on"]
