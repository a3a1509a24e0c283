"""`search --since` and `--host`."""

from datetime import date, timedelta

import pytest
from support.remarks import past_chat


def sessions(world, *flags):
    return [hit["session"] for hit in world.json("search", "walrus importer", *flags)]


@pytest.fixture
def weak(world):
    """Return a recent chat of Codex's, which many older and better matches outrank."""
    for number in range(8):
        past_chat(world, *[f"The walrus importer fails on page {number}.{n}" for n in range(3)])
    world.run("import")
    chat = world.chat("codex")
    chat.turn("Draw a walrus on the start page")
    world.run("sync")
    return chat.session


def test_filters_come_before_the_limit(world, weak):
    assert weak not in sessions(world, "--limit", "1")
    assert sessions(world, "--limit", "1", "--host", "codex") == [weak]
    assert sessions(world, "--limit", "1", "--since", "3d") == [weak]
    assert sessions(world, "--all-projects", "--host", "codex", "--host", "grok") == [weak]
    assert sessions(world, "--since", "3d", "--host", "claude") == []


def test_since_takes_a_span_a_named_day_or_a_date(world, weak):
    days_ago = [str(date.today() - timedelta(days=days)) for days in (7, 11)]
    for recent in ("12h", "1w", "yesterday", days_ago[0]):
        assert sessions(world, "--since", recent) == [weak]
    for early in ("2w", days_ago[1]):
        assert len(sessions(world, "--since", early)) == 10


def test_a_note_has_its_own_date_and_the_host_of_its_chat(world):
    world.chat("codex").turn("From now on, always feed the walrus.")
    world.run("sync")
    world.run("remember", "The walrus sleeps at noon")

    def notes(*flags):
        hits = world.json("search", "walrus", *flags)
        return [hit["text"] for hit in hits if hit["kind"] == "note"]

    assert notes("--host", "codex") == ["From now on, always feed the walrus."]
    assert notes("--host", "claude") == []
    assert len(notes("--since", "1h")) == 2
    assert notes("--since", str(date.today() + timedelta(days=2))) == []


def test_an_empty_result_names_the_filters(world):
    assert "Without --since and --host" in world.run("search", "x", "--host", "grok").stderr


@pytest.mark.parametrize(
    ("flag", "value", "said"),
    [
        ("--since", "soon", "'soon' is no time: give today, yesterday, 12h"),
        ("--since", "2026-13-01", "YYYY-MM-DD"),
        ("--since", "3", "is no time"),
        ("--since", "", "is no time"),
        ("--host", "emacs", "codex"),
    ],
)
def test_a_bad_value_is_refused_with_the_good_ones(world, flag, value, said):
    assert said in world.run("search", "walrus", flag, value, status=1).stderr.splitlines()[-1]
