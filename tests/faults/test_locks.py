"""Locks shut each other out, and are taken in one order."""

import re
import shutil

from support.world import ROOT

from cuecard.store import layout, locks


def test_a_lock_is_busy_only_while_it_is_held():
    with locks.lane("notes"):
        assert locks.is_busy("notes")
    assert not locks.is_busy("notes")


def test_a_hook_goes_on_without_a_busy_lock_and_leaves_it_held():
    with locks.lane("projects"):
        with locks.Brief("projects"):
            pass
        assert locks.is_busy("projects")


def test_a_wait_out_of_order_is_an_error(world):
    with locks.lane("capture"), locks.lane("notes"):
        assert world.errors() == []
    with locks.lane("notes"), locks.lane("capture"):
        (error,) = world.errors()
    assert "capture was taken out of order, after notes" in error


def test_a_hook_that_migrates_the_store_keeps_the_order(world):
    shutil.copytree(ROOT / "tests/data/store-format-1", world.store)
    world.chat().start()
    assert layout.MIGRATED.listing()
    assert world.errors() == []


def test_every_lock_has_its_place_in_the_order():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("src/**/*.py"))
    kinds = re.findall(r'locks\.(?:lane|Brief)\(f?"([a-z]+)', source)
    assert set(kinds) == set(locks.ORDER)
