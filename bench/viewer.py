"""How long the viewer takes to answer, and a command to change a note, in a large store."""

import os
import time
from statistics import median

import httpx
from support.viewing import viewer

from bench import stores
from bench.public_sets import Session

NOTES, CHATS, TURNS_EACH = 10_000, 2000, 10
READS = {
    "the overview": ("overview", ""),
    "notes": ("notes", ""),
    "notes, searched": ("notes", "checko"),
    "chats": ("chats", ""),
    "chats, searched": ("chats", "checko test"),
    "chats, for a letter": ("chats", "e"),
    "not useful": ("muted", ""),
}


def seconds(request, *arguments, **options):
    start = time.perf_counter()
    request(*arguments, **options).raise_for_status()
    return time.perf_counter() - start


def cpu_seconds(world, *command):
    before = os.times()
    world.run(*command)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def main():
    print(f"\nThe viewer at {NOTES:,} notes and {CHATS:,} chats")
    prose = stores.prose_of(stores.PROJECTS)
    with stores.scratch() as world:
        ids = list(stores.add_notes(world, prose.notes(NOTES)))
        day = "2026-01-01T00:00:00Z"
        chats = (Session(f"s{n}", day, prose.messages(TURNS_EACH)) for n in range(CHATS))
        stores.add_sessions(world, chats)
        world.run("sync")
        with viewer(world) as url, httpx.Client(trust_env=False, timeout=60) as client:
            for name, (route, words) in READS.items():
                address = url.replace("/?", f"/api/{route}?") + f"&q={words}"
                print(f"  {name:20}{median(seconds(client.get, address) for _ in range(5)):.2f} s")
            address = url.replace("/?", "/api/why?")
            taken = median(seconds(client.get, f"{address}&id={one}") for one in ids[:5])
            print(f"  {'opening a note':20}{taken:.2f} s")
            address = url.replace("/?", "/api/forget?")
            taken = median(seconds(client.post, address, json={"id": one}) for one in ids[:5])
            print(f"  {'forgetting a note':20}{taken:.2f} s")
            address = url.replace("/?", "/api/standing?")
            rules = [{"id": one, "standing": "rule"} for one in ids[5:10]]
            taken = median(seconds(client.post, address, json=rule) for rule in rules)
            print(f"  {'making it a rule':20}{taken:.2f} s")
        commands = {
            "remember": [[prose.text(25)] for _ in range(5)],
            "forget": [[one] for one in ids[10:15]],
            "rule": [[one] for one in ids[15:20]],
            "edit": [[one, prose.text(25)] for one in ids[20:25]],
        }
        for command, runs in commands.items():
            taken = median(cpu_seconds(world, command, *arguments) for arguments in runs)
            print(f"  cuecard {command:12}{taken:.2f} s of CPU")
