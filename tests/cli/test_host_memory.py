"""`import` finds Claude Code's own memory."""

import re

import pytest
from support.world import write

TOPIC = "---\nname: deploy\n---\nDeploy the walrus with `make {}`.\n"
BULLET = "The narwhal cache lives in redis"


@pytest.fixture
def folder(world):
    name = re.sub("[^A-Za-z0-9]", "-", str(world.project))
    folder = world.home / ".claude/projects" / name / "memory"
    write(folder / "MEMORY.md", f"- [Deploy](deploy.md) — how we deploy\n- {BULLET}\n")
    write(folder / "deploy.md", TOPIC.format("ship"))
    return folder


def test_each_topic_is_taken_once_and_follows_its_file(world, folder):
    assert "2 new notes" in world.run("import").stdout
    write(folder / "deploy.md", TOPIC.format("tusk"))
    assert "0 new notes" in world.run("import").stdout
    assert sorted(world.texts("list")) == ["Deploy: Deploy the walrus with `make tusk`.", BULLET]


def test_a_forgotten_topic_stays_forgotten(world, folder):
    world.run("import")
    world.run("forget", *(note["id"] for note in world.json("list")))
    world.run("import")
    assert world.texts("list") == []


def test_it_goes_to_its_own_project_and_a_bad_file_is_named(world):
    other = world.repo("other")
    chat = world.chat(project=other)
    chat.record("hello", "Hi.")
    write(chat.transcript.parent / "memory/deploy.md", TOPIC.format("ship"))
    write(chat.transcript.parent / "memory/long.md", "word " * 1000)
    assert "long.md" in world.run("import").stderr
    assert world.texts("list") == []
    assert len(world.texts("list", cwd=other)) == 1


def test_what_claude_loads_is_given_only_to_other_hosts(world, folder):
    world.run("import")
    question = "does the narwhal cache live in redis?"
    assert BULLET in world.chat("codex").prompt(question)
    assert BULLET not in world.chat().prompt(question)
    assert "make ship" in world.chat().prompt("deploy the walrus with make")
