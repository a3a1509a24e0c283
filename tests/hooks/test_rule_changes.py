"""An open chat hears of rules that change elsewhere."""

import pytest

TICKET = "Start every commit message with the ticket id"
TABS = "From now on, always use tabs in this repo."


def add(world, text):
    world.run("remember", "--always", text)
    return next(note["id"] for note in world.json("list") if note["text"] == text)


def opened(world, *host, **options):
    chat = world.chat(*host, **options)
    chat.start()
    chat.turn("Add a cart page")
    return chat


@pytest.mark.parametrize("host", ["claude", "cursor", "grok"])
def test_a_new_rule_is_told_once(world, host):
    chat = opened(world, host)
    add(world, TICKET)
    assert TICKET in chat.prompt("Tidy the footer") + chat.tool()
    chat.stop()
    assert TICKET not in chat.prompt("Tidy the header") + chat.tool()


def test_a_reworded_rule_is_told(world):
    name = add(world, TICKET)
    chat = opened(world)
    notes = world.store / "MEMORY.md"
    notes.write_text(notes.read_text().replace("Start every", "End every"))
    given = chat.turn("Tidy the footer")
    assert "End every commit message" in given
    assert name in given


@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_dropped_rule_is_named_once_without_its_words(world, is_resumed):
    name = add(world, TICKET)
    chat = opened(world)
    world.run("forget", name)
    if is_resumed:
        chat.start(source="resume")
    given = chat.turn("Tidy the footer")
    assert f"stop following them: {name}" in given
    assert TICKET not in given
    assert chat.turn("Tidy the header") == ""


def test_a_note_is_no_news(world):
    add(world, TICKET)
    chat = opened(world)
    world.run("remember", "The staging database is called birch")
    assert chat.turn("Tidy the footer") == ""


def test_a_rule_is_announced_where_it_was_said_and_is_news_elsewhere(world):
    other = opened(world)
    chat = opened(world)
    chat.turn(TABS)
    world.run("sync")
    elsewhere = other.turn("Tidy the footer")
    assert "always use tabs" in elsewhere
    assert "New standing rule" not in elsewhere
    here = chat.turn("Tidy the header")
    assert "New standing rule" in here
    assert "rules have changed" not in here


def test_what_a_chats_own_tools_changed_is_no_news(world):
    name = add(world, TICKET)
    chat = opened(world)
    chat.prompt("Change my rules")
    world.call("forget", id=name)
    world.call("remember", text="Sign every commit", always=True)
    chat.stop()
    assert "rules have changed" not in chat.turn("Tidy the footer")


def test_many_changes_keep_within_a_kilobyte(world):
    chat = opened(world)
    for name in ("alder", "birch", "cedar", "damson"):
        add(world, f"Keep {' and '.join(f'{name}{number}' for number in range(25))} apart")
    news = chat.turn("Tidy the footer").partition("</cuecard-memory>")[0]
    assert "no room for 2 more changes" in news
    assert len(news.encode()) <= 1024
    assert "rules have changed" not in chat.turn("Tidy the header")
