"""The worker reads only the end of a long chat, and comes to what a reading of all of it gives."""

import shutil
from pathlib import Path

import pytest
from support.world import read_json

from cuecard.chats import chat_files, tombstones
from cuecard.config import projects
from cuecard.learn import backlog
from cuecard.model.runs import ToolRun
from cuecard.model.turns import Turn
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall.handoff import state_keeping
from cuecard.userdata import put_back

TURNS = 120


def turn(number):
    runs = [ToolRun(id="1", kind="edit", paths=[f"part{number % 7}.py"], outcome="ok")]
    if number == 20:
        runs.append(ToolRun(id="2", kind="shell", command="make", outcome="failed", error="no"))
    return Turn(
        id=f"t{number:011x}",
        at=f"2026-01-01T{number // 60:02}:{number % 60:02}:00.000Z",
        user=f"Rework part {number} of the quokka page",
        replies=[f"Part {number} is reworked."],
        runs=runs,
        learn="host",
    )


@pytest.fixture
def project(world):
    world.run("sync")
    return projects.find(str(world.project))


@pytest.fixture
def chat(project):
    stored = chat_files.of_session(project, "claude", "long")
    for start in range(0, TURNS, 30):
        stored.append([turn(number) for number in range(start, start + 30)])
        worked_out(project)
    return stored


def worked_out(project):
    pitfall_keeping.catch_up(project)
    return state_keeping.current(project), backlog.take_stock()


def test_one_more_turn_parses_none_of_the_early_ones(project, chat, monkeypatch):
    parsed = []
    parse = chat_files.parse
    monkeypatch.setattr(chat_files, "parse", lambda raw: parsed.append(raw) or parse(raw))
    chat.append([turn(TURNS)])
    [state], stock = worked_out(project)
    assert [raw for raw in parsed if b"part 5 of" in raw] == []
    assert state.asked == "Rework part 0 of the quokka page"
    assert state.last_asked == f"Rework part {TURNS} of the quokka page"
    assert state.failure == "`make`: no"
    assert stock.turns == TURNS + 1


@pytest.mark.parametrize(
    "line",
    [
        pytest.param(turn(TURNS), id="new-turn"),
        pytest.param(Turn(id=turn(TURNS - 1).id, replies=["And it is tested."]), id="late-reply"),
        pytest.param(Turn(id=turn(TURNS - 1).id, fate="rewound"), id="last-turn-rewound"),
        pytest.param(Turn(id=turn(0).id, fate="rewound"), id="first-turn-rewound"),
        pytest.param(
            Turn(id=turn(20).id, runs=[ToolRun(id="2", kind="shell", outcome="ok")]),
            id="early-run-settled",
        ),
    ],
)
def test_reading_on_gives_what_reading_it_all_does(world, project, chat, line):
    before = worked_out(project)
    chat.append([line])
    read_on = worked_out(project)
    shutil.rmtree(world.store / "state/outlines")
    shutil.rmtree(world.store / "state/recent")
    (world.store / "state/backlog.chats").unlink()
    assert read_on != before
    assert read_on == worked_out(project)


def test_a_forgotten_turn_leaves_the_saved_outline(world, project, chat):
    [outline] = world.store.glob("state/outlines/*")
    assert turn(0).id in read_json(outline)["outline"]["messages"]
    world.run("forget", turn(0).id)
    assert b"Rework part 0 of" not in world.everything_stored()


def test_a_forgotten_chat_leaves_no_outline(world, chat):
    world.run("forget", "--chat", "long", "--purge")
    assert b"quokka" not in world.everything_stored()


def learn(chat):
    """Do to the backlog what a round of learning does, and return what the model would read."""
    pieces = backlog.unread()
    backlog.mark_read(chat, pieces)
    backlog.settle()
    return pieces


def test_a_round_of_learning_parses_none_of_the_early_turns(chat, monkeypatch):
    learn(chat)
    parsed = []
    parse = chat_files.parse
    monkeypatch.setattr(chat_files, "parse", lambda raw: parsed.append(raw) or parse(raw))
    chat.append([turn(TURNS)])
    assert backlog.take_stock().turns == 1
    [piece] = learn(chat)
    assert piece.answered == f"Part {TURNS - 1} is reworked."
    assert backlog.take_stock().turns == 0
    assert [raw for raw in parsed if b"part 5 of" in raw] == []


@pytest.mark.parametrize(
    ("line", "answered"),
    [
        pytest.param(Turn(id=turn(TURNS - 1).id, replies=["Tested."]), "Tested.", id="late-reply"),
        pytest.param(
            Turn(id=turn(TURNS - 1).id, fate="rewound"),
            f"Part {TURNS - 2} is reworked.",
            id="last-turn-rewound",
        ),
        pytest.param(
            Turn(id=turn(3).id, replies=["Tested."]),
            f"Part {TURNS - 1} is reworked.",
            id="early-turn-grown",
        ),
    ],
)
def test_a_new_turn_is_read_with_the_reply_that_it_answers(chat, line, answered):
    learn(chat)
    chat.append([line, turn(TURNS)])
    assert [piece.answered for piece in learn(chat)] == [answered]


def test_an_early_turn_that_is_typed_again_is_read_then(chat):
    chat.append([Turn(id=turn(3).id, fate="rewound")])
    learn(chat)
    chat.append([turn(TURNS)])
    learn(chat)
    chat.append([Turn(id=turn(3).id, fate="retyped")])
    assert [piece.turn.id for piece in learn(chat)] == [turn(3).id]


def test_a_turn_that_is_no_longer_hidden_is_read_then(chat, monkeypatch):
    with monkeypatch.context() as patch:
        said = [turn(3).user, *turn(3).replies]
        patch.setattr(backlog.note_index, "hidden", lambda: {turn(TURNS).id: said})
        chat.append([turn(3).replace(id=turn(TURNS).id, runs=[]), turn(TURNS + 1)])
        learn(chat)
    chat.append([turn(TURNS + 2)])
    assert [piece.turn.id for piece in learn(chat)] == [turn(TURNS).id, turn(TURNS + 2).id]


def test_a_turn_that_was_passed_over_is_still_unread(chat):
    pieces = backlog.unread()
    backlog.mark_read(chat, pieces[:3] + pieces[4:])
    backlog.settle()
    assert [piece.turn.id for piece in learn(chat)] == [turn(3).id]


def test_a_turn_that_is_put_into_the_middle_of_the_file_is_read(chat):
    learn(chat)
    chat.append([turn(TURNS)])
    header, *lines, last = Path(chat.path).read_bytes().splitlines(keepends=True)
    Path(chat.path).write_bytes(b"".join([header, last, *lines]))
    assert [piece.turn.id for piece in learn(chat)] == [turn(TURNS).id]


def test_only_new_turns_are_checked_for_having_been_erased(world, chat, monkeypatch):
    world.run("forget", turn(0).id)
    put_back.erase()
    asked = []
    id_of = tombstones.id_of
    monkeypatch.setattr(tombstones, "id_of", lambda name: asked.append(name) or id_of(name))
    chat.append([turn(TURNS)])
    put_back.erase()
    assert set(asked) == {"long", turn(TURNS).id}


@pytest.mark.parametrize("more", [[], [turn(TURNS)]], ids=["as-long", "longer"])
def test_a_copy_that_is_written_over_a_checked_chat_is_erased_again(world, chat, more):
    copy = Path(chat.path).read_bytes()
    world.run("forget", turn(0).id)
    world.run("sync")
    Path(chat.path).write_bytes(copy)
    chat.append(more)
    world.run("sync")
    assert b"Rework part 0 of" not in world.everything_stored()


def test_an_erased_turn_that_is_added_to_a_checked_chat_is_erased_again(world, chat):
    world.run("forget", turn(0).id)
    world.run("sync")
    chat.append([turn(0)])
    world.run("sync")
    assert b"Rework part 0 of" not in world.everything_stored()


def test_a_checked_chat_is_checked_again_for_a_new_tombstone(world, chat):
    world.run("forget", turn(0).id)
    world.run("sync")
    tombstones.add("turn", [turn(1).id])
    chat.append([turn(TURNS)])
    world.run("sync")
    assert b"Rework part 1 of" not in world.everything_stored()
