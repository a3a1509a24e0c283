"""Commands that must stay quick in a large store."""

import random
import time

from bench import speed, stores
from cuecard.chats import chat_files
from cuecard.model.turns import Turn

CHATS, TURNS_EACH = 20_000, 10


def fill(world):
    prose = stores.prose_of(stores.PROJECTS)
    asked, replies = ([prose.text(length) for _ in range(5000)] for length in (25, 90))
    pick = random.Random(1)
    for number in range(CHATS):
        turns = [
            Turn(
                id=f"t{number * TURNS_EACH + place:011x}",
                at="2026-01-01T00:00:00.000Z",
                user=pick.choice(asked),
                replies=[pick.choice(replies)],
                learn="host",
            )
            for place in range(TURNS_EACH)
        ]
        chat_files.of_session(world.place, "claude", f"s{number}").append(turns, durable=False)
    world.run("sync")


def seconds(world, *command):
    start = time.perf_counter()
    world.run(*command)
    return time.perf_counter() - start


def main():
    print(f"\nAt {CHATS:,} chats and {CHATS * TURNS_EACH:,} turns, in one project")
    with stores.scratch() as world:
        fill(world)
        print(f"  status         {min(seconds(world, 'status') for _ in range(3)):.2f} s")
        print(f"  forget --chat  {seconds(world, 'forget', '--chat', f's{CHATS - 1}'):.2f} s")
        command = [*world.command, "export", world.home / "backup.jsonl"]
        print(f"  export         {speed.peak_megabytes(world, command):.0f} MB")
