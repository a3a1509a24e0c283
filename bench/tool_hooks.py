"""Hooks around a tool, when Python does start, among many pitfalls and guards."""

import json
from collections import defaultdict
from statistics import median

from bench import speed, stores
from bench.real import stage
from cuecard.worker import intake

PITFALLS, GUARDS = 1000, 100
PITFALLS_A_CHAT = 50  # With fewer, the first would have lapsed by the last chat.
ROUNDS = 45


def failure_of(program):
    return f"{program} build --fast", f"Exit code 2\n{program}: unknown option '--fast'"


def fill(world, programs):
    for first in range(0, PITFALLS, PITFALLS_A_CHAT):
        chat = world.chat()
        for program in programs[first : first + PITFALLS_A_CHAT]:
            chat.work(f"Build with {program}", [failure_of(program), f"{program} build --quick"])
        intake.drain()
    for program in programs[-GUARDS:]:
        world.run("remember", "--always", f"Never run {program}.", "--guard", f"{program} *")
    world.run("sync")


def cases(chat, known, guarded):
    """Return each case's payload, and whether the hook has something to say."""

    def before(command):
        return chat.payload("PreToolUse", **chat.call(command))

    def after(command, error):
        return chat.payload("PostToolUseFailure", error=error, **chat.call(command))

    return {
        "before a command, no guard": (before("cd app && make test"), False),
        "before one that is refused": (before(f"cd app && {guarded} run"), True),
        "after one that worked": (chat.payload("PostToolUse", **chat.call("make")), False),
        "after a new failure": (after("make", "Exit code 2\nmake: no rule for 'all'"), False),
        "after a known failure": (after(*failure_of(known)), True),
    }


def main():
    programs = list(dict.fromkeys(reversed(stores.prose_of(stores.PROJECTS).words)))
    programs = programs[: PITFALLS + GUARDS]
    times = defaultdict(list)
    with stage.machine() as world:
        fill(world, programs)
        found = len(world.json("pitfalls"))
        for number in range(ROUNDS):
            chat = world.chat()
            chat.start(), chat.prompt("hello")
            played = cases(chat, programs[PITFALLS - 1 - number], programs[-1 - number])
            for name, (payload, speaks) in played.items():
                times["node"].append(speed.timed(world, speed.NODE))
                seconds, output = speed.timed_output(world, speed.COMMAND, payload)
                assert bool(json.loads(output or "{}")) == speaks, f"{name}: {output}"
                times[name].append(seconds)
    node = median(times.pop("node"))
    print(f"\nTool hooks over node -e 0, at {found:,} pitfalls and {GUARDS} guards")
    for name, seconds in times.items():
        print(f"  {name:30}{median(seconds) / node:6.2f}")
