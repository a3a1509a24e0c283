"""Three machines edit, forget, purge and exchange at random, with kills and wrong clocks."""

import contextlib
import os
import random
import time

import pytest
from support.world import REAL_ENV, World

from cuecard.base import files
from cuecard.model.scopes import GLOBAL
from cuecard.notes import notebook
from cuecard.userdata import forget
from cuecard.userdata.sync import branches, exchange, link

SEEDS = range(int(REAL_ENV.get("SYNC_SEEDS", "6")))
STEPS = 45
YEAR = 365 * 86400


class Killed(BaseException):
    pass


class Play:
    """Each text is written once, so it can be followed whatever id it comes to have."""

    def __init__(self, seed, folder, monkeypatch):
        self.random = random.Random(seed)
        self.patch = monkeypatch
        self.machines = [World(folder / name) for name in "abc"]
        self.remote = folder / "remote.git"
        self.machines[0].git(folder, "init", "-q", "--bare", self.remote)
        self.family = {}  # By each text, the first text of the note that it was written in.
        self.given_up = set()  # Someone who had it before them changed or forgot it.
        self.purged = set()
        self.skew = 0
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + self.skew)
        # Bytes repeat from seed to seed, so that a failure can be played again.
        monkeypatch.setattr(os, "urandom", random.Random(seed).randbytes)
        for machine in self.machines:
            self.go_to(machine)
            link.set_remote(str(self.remote))

    def go_to(self, machine):
        self.patch.setenv("HOME", str(machine.home))
        self.patch.setenv("USERPROFILE", str(machine.home))
        self.skew = self.random.choice([-YEAR, 0, YEAR])

    def new_text(self, family=None):
        text = f"Fact zq{len(self.family):03}qz"
        self.family[text] = family or text
        return text

    @contextlib.contextmanager
    def killed_sometime(self, most_steps):
        """Nothing is written after the kill, not even by a `finally`."""
        left = self.random.randrange(most_steps)

        def mortal(real):
            def step(*args, **options):
                nonlocal left
                left -= 1
                if left < 0:
                    raise Killed
                return real(*args, **options)

            return step

        with self.patch.context() as patch, contextlib.suppress(Killed):
            for module, name in ((files, "replace"), (files, "append"), (branches, "replace")):
                patch.setattr(module, name, mortal(getattr(module, name)))
            yield

    def step(self):
        self.go_to(self.random.choice(self.machines))
        notes = notebook.load()
        note = self.random.choice(notes[:3]) if notes else None
        (deed,) = self.random.choices(
            ["add", "edit", "forget", "purge", "sync", "kill"], [2, 7, 1, 1, 7, 3]
        )
        if deed == "sync":
            assert exchange.run().problems == []
        elif deed == "kill":
            with self.killed_sometime(16):
                exchange.run()
        elif deed == "add" or not note:
            new = notebook.new(self.new_text(), GLOBAL, "user", standing="rule")
            notebook.change("remember", lambda draft: notebook.add_once(draft, new, []))
        elif deed == "edit":
            notebook.rewrite(note.id, self.new_text(self.family[note.text]))
            self.given_up.add(note.text)
        elif deed == "forget":
            forget.notes([note.id])
            self.given_up.add(note.text)
        else:
            with self.killed_sometime(16):
                forget.erase(lambda: forget.of_notes([note.id]), purge=True)
            forget.erase(lambda: forget.of_notes([note.id]), purge=True)
            self.purged.add(note.text)

    def settle(self):
        for _ in range(6):
            has_sent = False
            for machine in self.machines:
                self.go_to(machine)
                outcome = exchange.run()
                assert outcome.problems == []
                has_sent |= outcome.has_sent
            if not has_sent:
                return
        pytest.fail("the machines never stop sending")

    def notes_of(self, machine):
        self.go_to(machine)
        return {note.id: (note.text, note.standing) for note in notebook.load()}


@pytest.mark.parametrize("seed", SEEDS)
def test_they_converge_no_edit_is_lost_and_nothing_erased_returns(seed, tmp_path, monkeypatch):
    play = Play(seed, tmp_path, monkeypatch)
    for _ in range(STEPS):
        play.step()
    play.settle()

    first, second, third = map(play.notes_of, play.machines)
    assert first == second
    assert first == third

    # A purge takes the edits that were made to that note meanwhile.
    purged_families = {play.family[text] for text in play.purged}
    due = {text for text, family in play.family.items() if family not in purged_families}
    assert due - play.given_up - {text for text, _ in first.values()} == set()
    in_force = {text for text, standing in first.values() if standing == "rule"}
    assert in_force & play.given_up == set()

    sent = play.machines[0].git(play.remote, "log", "--all", "--patch").encode()
    assert b"cuecard-snapshot" in sent
    for held in [sent, *(machine.everything_stored() for machine in play.machines)]:
        assert [text for text in play.purged if text.split()[1].encode() in held] == []
