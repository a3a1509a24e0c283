"""What an exchange costs beyond git's own time, between two machines with many notes."""

import os
from unittest import mock

from support.world import World

from bench import stores
from cuecard.notes import markdown, notebook, skimming
from cuecard.userdata.sync import exchange, lineage

NOTES = 10_000


def timed(label):
    # A worker is a new process, which has read nothing yet.
    markdown._read_bullet.cache_clear()
    skimming.glance.cache_clear()
    lineage._decoded.cache_clear()
    before = os.times()
    done = exchange.run()
    after = os.times()
    own = after.user + after.system - before.user - before.system
    in_git = after.children_user + after.children_system
    in_git -= before.children_user + before.children_system
    assert done.problems == []
    pushed = "pushed" if done.has_sent else "pushed nothing"
    print(f"  {label:22} {own:5.2f} s of CPU, and {in_git:.2f} s in git; {pushed}")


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
