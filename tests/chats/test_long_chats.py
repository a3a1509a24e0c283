"""The worker reads only the end of a long chat, and comes to what a reading of all of it gives."""

import shutil

import pytest
from support.world import read_json

from cuecard.chats import chat_files
from cuecard.config import projects
from cuecard.learn import backlog
from cuecard.model.runs import ToolRun
from cuecard.model.turns import Turn
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall.handoff import state_keeping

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
