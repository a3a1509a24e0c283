"""Killing Cuecard at each durable step, and checking that the next run makes all whole."""

import json
import random
import re
import shutil
from pathlib import Path

from support.fakes import Model, Supermemory
from support.world import PYZ, World, read_json, write

RULE, FACT = "We always use pnpm in this repo.", "the session cache lives in redis"


def stop_hook(world, service):
    chat = world.chat()
    chat.prompt(RULE), chat.record(RULE, "Understood.")

    def check():
        chat.turn("next")
        world.run("sync")
        assert [turn["user"] for turn in world.turns()] == [RULE, "next"]
        assert world.texts("list") == [RULE]

    return ["hook"], json.dumps(chat.payload("Stop", last_assistant_message="Understood.")), check


def capture_and_upload(world, service):
    world.log_in(service)
    world.configure(injectProfile=False)
    chat = world.chat("cursor", saved=False)
    chat.turn(RULE, "One."), chat.turn("next", "Two.")
    for path in world.store.glob("state/remote/*"):
        path.unlink()

    def check():
        world.run("sync")
        assert [(turn["user"], turn["replies"]) for turn in world.turns()] == [
            (RULE, ["One."]),
            ("next", ["Two."]),
        ]
        assert world.texts("list") == [RULE]
        assert sorted(hit["kind"] for hit in world.json("search", "pnpm")) == ["note", "turn"]
        # A kill between acceptance and our note of it sends the same document again.
        assert len({(found["id"], found["content"]) for found in service.documents}) == 2
        assert list(dict.fromkeys(service.said())) == [RULE, "One.", "next", "Two."]
        assert len(service.documents) <= 3

    return ["worker"], "", check


def note_write(world, service):
    world.run("remember", "acknowledged")

    def check():
        world.run("remember", "interrupted")
        assert world.texts("list") == ["acknowledged", "interrupted"]
        world.run("undo")
        assert world.texts("list") == ["acknowledged"]

    return ["remember", "interrupted"], "", check


def _learned(world):
    world.run("extract"), world.run("consolidate")
    assert world.texts("list") == [FACT]
    assert list(world.store.glob("raw/stage1/*.json")) == []
    assert len(list(world.store.glob("raw/processed/*/*.json"))) == 1
    assert "Notes exist on: work" in world.chat().start()
    assert FACT in world.git(world.store, "show", "HEAD:MEMORY.md")


def extraction(world, service):
    world.chat().turn(f"Note: {FACT}")
    world.run("sync")
    return ["extract"], "", lambda: _learned(world)


def consolidation(world, service):
    world.chat().turn(f"Note: {FACT}")
    world.run("extract")
    return ["consolidate"], "", lambda: _learned(world)


def install(world, service):
    theirs = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
    path = write(world.home / ".claude/settings.json", theirs)

    def check():
        assert read_json(path)["hooks"]["Stop"][0] == theirs["hooks"]["Stop"][0]
        assert "warning" not in world.run("install", "--host", "claude").stdout
        assert len(read_json(path)["hooks"]["Stop"]) == 3
        world.run("uninstall")
        assert read_json(path) == theirs
        assert list(world.home.glob(".claude/**/*.md")) == []

    return ["install", "--host", "claude"], "", check


SCENARIOS = (stop_hook, capture_and_upload, note_write, extraction, consolidation, install)


def run(scenario, folder, cache, seed, most=None):
    """Kill one scenario at a seeded sample of its steps, or at all. Return the number of kills."""
    world = World(folder / "home", cache)
    with Supermemory() as service, Model() as model:
        world.env |= model.env()
        args, text, check = scenario(world, service)
        shutil.copytree(world.home, folder / "before", symlinks=True)

        def play(step):
            shutil.rmtree(world.home)
            shutil.copytree(folder / "before", world.home, symlinks=True)
            service.documents.clear()
            command = [*world.command[:3], Path(__file__).with_name("kill_at.py"), step, PYZ, *args]
            return world.spawn(command, text=text, status=None)

        play(0)  # The first run may also compile and cache.
        total = int(re.findall(r"steps=(\d+)", play(0).stderr)[-1])
        kills = 0
        for step in random.Random(seed).sample(range(1, total + 1), min(total, most or total)):
            kills += play(step).returncode == -9
            try:
                check()
                assert world.errors() == []
            except AssertionError as error:
                raise AssertionError(
                    f"{scenario.__name__}, killed at step {step}: {error}"
                ) from error
    return kills
