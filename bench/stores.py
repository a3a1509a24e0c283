"""Filling scratch stores, with real or made-up text."""

import itertools
import json
import os
import random
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from support.world import World

from bench import ROOT
from cuecard.chats import turn_index
from cuecard.config import projects
from cuecard.notes import notebook
from cuecard.worker import importing

PROJECTS, MORE_PROJECTS = (
    json.loads((ROOT / "tests/data" / name).read_bytes())["projects"]
    for name in ("recall.json", "recall-more.json")
)


@contextmanager
def scratch():
    """Yield a new machine, which is also where the imported product code then works."""
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder).resolve() / "home")
        with mock.patch.dict(os.environ, world.env, clear=True):
            world.run("sync")
            world.place = projects.find(str(world.project))
            yield world


def add_notes(world, memories, *, cues=True):
    """Store notes, and return each one's id in the data by its id in the store."""
    new = [
        notebook.new(m["text"], world.place.tag, "bench").replace(cues=m["cues"] if cues else [])
        for m in memories
    ]
    saved = notebook.remember(new, world.place)
    return {note.id: memory.get("id") for note, memory in zip(saved, memories)}


def write_transcript(world, name, date, messages):
    path = world.home / ".claude/projects/shop" / f"{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    facts = {"sessionId": name, "cwd": str(world.project), "timestamp": date}
    with path.open("w") as file:
        file.writelines(
            json.dumps({"type": role, "message": {"content": text}, **facts}) + "\n"
            for role, text in messages
        )
    os.utime(path, (1e9, 1e9))
    return path


def add_sessions(world, sessions):
    for session in sessions:
        importing.take(str(write_transcript(world, session.id, session.date, session.messages)))
    turn_index.refresh(world.place.tags)


class Prose:
    """Seeded text whose words follow Zipf's law: the commonest real, the long tail made up."""

    def __init__(self, real_text):
        self.random = random.Random(1)
        real = [word for word, _ in Counter(real_text.split()).most_common()]
        syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
        made_up = ["".join(self.random.choices(syllables, k=3)) for _ in range(30_000)]
        self.words = real + made_up
        self.weights = list(
            itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1))
        )

    def text(self, length):
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=length))

    def notes(self, number):
        return [
            {"text": self.text(25), "cues": [self.text(1 + n % 2) for n in range(20)]}
            for _ in range(number)
        ]

    def messages(self, turns):
        return [
            pair
            for _ in range(turns)
            for pair in (("user", self.text(25)), ("assistant", self.text(90)))
        ]


def prose_of(projects):
    return Prose(
        " ".join(" ".join([m["text"], *m["cues"]]) for found in projects for m in found["memories"])
    )
