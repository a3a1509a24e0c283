"""Dismissing and correcting pitfalls, and what agents are told afterwards."""

import shutil

import pytest
from playwright.sync_api import expect
from support.viewing import row_of, show
from support.world import World

pytestmark = pytest.mark.real

FAILING = "forge check --all"
ERROR = "Exit code 2\nerror: unexpected argument '--all' found"
FOUND = "forge check --workspace"
FIX = "make check"


def meet(world, failing=FAILING, error=ERROR, working=FOUND):
    """Have two chats meet an error, so that it opens later ones."""
    chats = [world.chat(), world.chat()]
    for chat in chats:
        chat.work("Check the build", [(failing, error), working])
    world.run("sync")
    return chats


def told(world):
    """Return what an agent hears at its start, and when it meets the error."""
    chat = world.chat()
    return chat.start(), chat.ran(FAILING, ERROR)


def rebuild_indexes(world):
    shutil.rmtree(world.store / "index")
    world.run("sync")


def save_fix(page, command):
    page.get_by_label("The way round").fill(command)
    page.get_by_role("button", name="Save as my fix").click()


@pytest.fixture
def chats(world):
    return meet(world)


@pytest.fixture
def page(chats, open_page):
    page = open_page()
    show(page, "Pitfalls", FAILING)
    return page


@pytest.fixture
def corrected(page):
    save_fix(page, FIX)
    expect(row_of(page, FAILING)).to_contain_text("your fix")


def test_a_fix_replaces_what_was_found_through_a_rebuild_and_later_chats(world, corrected):
    meet(world)
    rebuild_indexes(world)
    at_start, at_failure = told(world)
    assert FIX in at_start
    assert FIX in at_failure
    assert FOUND not in at_start + at_failure


def test_removing_a_fix_brings_back_what_was_found_and_can_be_undone(world, page, corrected):
    page.get_by_role("button", name="Remove my fix").click()
    expect(page.get_by_label("The way round")).to_have_value(FOUND)
    assert FOUND in world.chat().start()
    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(page.get_by_label("The way round")).to_have_value(FIX)


def test_a_fix_is_exported_and_is_erased_only_with_its_last_chat(world, chats, corrected, tmp_path):
    world.run("export", str(tmp_path / "all.zip"))
    other = World(tmp_path / "other", world.env["XDG_CACHE_HOME"])
    other.run("import", str(tmp_path / "all.zip"))
    assert other.json("pitfalls")[0]["worked"] == FIX
    world.run("forget", "--chat", chats[1].session)
    assert world.json("pitfalls")[0]["worked"] == FIX
    world.run("forget", "--chat", chats[0].session)
    assert FIX.encode() not in world.everything_stored()


def test_a_fix_reaches_another_machine(world, corrected, tmp_path, cache):
    world.git(tmp_path, "init", "-q", "--bare", "remote.git")
    other = World(tmp_path.resolve() / "other", cache)
    for machine in (world, other):
        machine.run("sync", "--remote", tmp_path / "remote.git")
    assert FIX in other.chat().start()


def test_forgetting_a_pitfall_erases_its_fix(world, corrected):
    assert FIX in "".join(told(world))
    world.run("forget", world.json("pitfalls")[0]["id"])
    assert FIX.encode() not in world.everything_stored()


def test_a_fix_that_cannot_be_told_as_typed_is_refused_and_stays_in_the_form(world, page):
    refusals = {
        " ": "type the command",
        "cd web\nmake check": "one line",
        "echo " + "x" * 150: "at most 150",
        "grep 'a  b' notes": "single spaces",
        "forge check password=hunter2Xy9": "secret",
    }
    for typed, reason in refusals.items():
        save_fix(page, typed)
        expect(page.get_by_role("alert")).to_contain_text(reason)
        expect(page.get_by_label("The way round")).to_have_value(typed)
    assert FOUND in world.chat().start()


def test_a_fix_that_is_not_saved_yet_outlives_a_reload_until_it_is_discarded(page):
    page.get_by_label("The way round").fill(FIX)
    page.reload()
    expect(page.get_by_label("The way round")).to_have_value(FIX)
    page.get_by_role("button", name="Discard my changes").click()
    expect(page.get_by_label("The way round")).to_have_value(FOUND)


def test_a_dismissed_one_is_not_told_until_it_is_given_again(world, page):
    page.get_by_role("button", name="Dismiss this pitfall").click()
    expect(row_of(page, FAILING)).to_contain_text("dismissed")
    rebuild_indexes(world)
    assert FOUND not in "".join(told(world))
    assert "You dismissed it" in world.run("pitfalls").stdout
    show(page, "Not useful")
    expect(page.locator(".item")).to_contain_text(FAILING)
    page.get_by_role("button", name="Give it again").click()
    expect(page.locator(".item")).to_have_count(0)
    assert FOUND in world.chat().start()


def test_a_dismissed_one_leaves_its_room_in_the_opening_to_another(world, open_page):
    chats = [world.chat(), world.chat()]
    runs = []
    for name in ("anvil", "bellows", "chisel", "drill", "easel", "forge"):
        error = f"Exit code 2\nerror: unexpected argument '--all' found for {name}"
        runs += [(f"{name} check --all", error), f"{name} check --workspace"]
    for chat in chats:
        chat.work("Check the build", runs)
    world.run("sync")
    before = world.chat().start()
    assert before.count("failed; then") < 6
    page = open_page()
    page.get_by_role("button", name="Not useful here").first.click()
    expect(page.locator("#toast")).to_contain_text("will not be given")
    after = world.chat().start()
    assert after != before
    assert after.count("failed; then") == before.count("failed; then")


def test_an_unsafe_one_is_marked_and_waits_for_the_user(world, open_page):
    meet(world, "git commit -m x", "pre-commit hook failed badly", "git commit -m x --no-verify")
    page = open_page()
    expect(page.locator(".card", has_text="Waiting for you")).to_contain_text("unsafe")
    page.get_by_role("link", name="pre-commit hook failed").click()
    expect(row_of(page, "git commit").locator(".badge")).to_have_text("unsafe")
    expect(page.locator("#detail")).to_contain_text("no agent is told of it")
