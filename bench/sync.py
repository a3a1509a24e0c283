"""What an exchange costs beyond git's own time, between two machines with many notes."""

import os
import time
from unittest import mock

from support.world import World

from bench import stores
from cuecard.notes import notebook
from cuecard.userdata.sync import branches, exchange

NOTES = 10_000


def timed(label):
    in_git = 0.0
    real = branches._git

    def git(*args, **options):
        nonlocal in_git
        began = time.perf_counter()
        output = real(*args, **options)
        in_git += time.perf_counter() - began
        return output

    start = time.perf_counter()
    with mock.patch.object(branches, "_git", git):
        done = exchange.run()
    own = time.perf_counter() - start - in_git
    assert done.problems == []
    pushed = "pushed" if done.has_sent else "pushed nothing"
    print(f"  {label:22} {own:6.3f} s, and {in_git:.3f} s in git; {pushed}")


def main():
    print(f"\nAn exchange, at {NOTES:,} notes")
    with stores.scratch() as world:
        remote = world.home.parent / "memory.git"
        world.git(world.home, "init", "-q", "--bare", remote)
        other = World(world.home.parent / "other")
        for machine in (world, other):
            machine.run("sync", "--remote", remote)
        stores.add_notes(world, stores.prose_of(stores.PROJECTS).notes(NOTES))
        timed("sending them all")
        with mock.patch.dict(os.environ, other.env):
            timed("taking them all")
        timed("seeing that they came")
        timed("nothing to do")
        notebook.rewrite(notebook.load()[0].id, "Use bun for installs")
        timed("sending one edit")
