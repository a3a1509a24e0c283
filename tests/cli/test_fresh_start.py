"""Each command in a Python of its own. The forks of other tests have every module loaded."""

import pytest

from cuecard.cli.commands import COMMANDS

# Their own tests start these afresh.
ALWAYS_FRESH = ("hook", "view")
ARGUMENTS = {
    "adopt": ["old-name"],
    "completion": ["bash"],
    "edit": ["{note}", "Deploys go through canary"],
    "forget": ["{note}"],
    "install": ["--host", "claude"],
    "learn": ["--yes"],
    "login": ["--stdin"],
    "recall": ["staging"],
    "remember": ["Tests run in parallel"],
    "rule": ["{note}"],
    "search": ["staging"],
    "share": ["{note}"],
    "show": ["{note}"],
    "why": ["{note}"],
}
REFUSALS = {"adopt": "name one other project", "redo": "nothing to redo"}


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ALWAYS_FRESH])
def test_a_command_imports_all_that_it_needs(world, service, model, name):
    world.run("remember", "Deploys go through staging")
    (note,) = world.json("list")
    world.chat().turn("Note: the session cache lives in redis")
    world.log_in(service, inherited=True)
    args = [word.format(note=note["id"]) for word in ARGUMENTS.get(name, [])]
    text = service.key if name == "login" else ""
    world.forks = None
    done = world.run(name, *args, text=text, status=1 if name in REFUSALS else 0)
    assert REFUSALS.get(name, "") in done.stderr
    assert "Traceback" not in done.stderr
    assert world.errors() == []
