"""Whole-process time of the committed hook command over `node -e 0`, interleaved."""

import json
import shutil
import time
from collections import defaultdict, deque
from statistics import median

from support.fakes import Supermemory
from support.world import ROOT, read_json, write

from bench import stores
from bench.public_sets import Session

NODE = f"'{shutil.which('node')}' -e 0"
COMMAND = read_json(ROOT / "hooks.json")["hooks"]["stop"][0]["command"]
PROMPTS = [prompt["text"] for found in stores.PROJECTS for prompt in found["prompts"]]
ROUNDS = 45
EVENTS = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop")
CREDENTIALS = ".supermemory-cursor/credentials.json"
# Reports on a child of its own, as a process inherits the peak of whatever started it.
PEAK = (
    "import os,sys;p=os.fork() or "
    "os.execvp(sys.argv[1],sys.argv[1:]);print(os.wait4(p,0)[2].ru_maxrss/1024)"
)


def timed_output(world, command, payload=None):
    text = json.dumps(payload).encode()
    start = time.perf_counter()
    done = world.spawn(["sh", "-c", command], text=text, env={"CURSOR_PLUGIN_ROOT": str(ROOT)})
    return time.perf_counter() - start, done.stdout


def timed(world, command, payload=None):
    return timed_output(world, command, payload)[0]


def peak_megabytes(world, command, **options):
    return float(
        world.spawn([*world.command[:3], "-c", PEAK, *command], **options).stdout.split()[-1]
    )


def play(world, prompt, paste, times):
    """Time one chat's events. The worker runs, but each timing waits until it has finished."""
    chat = world.chat("cursor")
    chat.key = "one"
    for event in EVENTS:
        fields = {"prompt": f"{prompt}\n{paste}"} if event == "UserPromptSubmit" else {}
        if event == "Stop":
            chat.record(prompt, "Done.")
        times["node"].append(timed(world, NODE))
        times[event].append(timed(world, COMMAND, chat.payload(event, **fields)))
        world.settle()


def compare(world, cases):
    """Print a row for each case: its paste and credentials. They take turns, to share any drift."""
    times = {name: defaultdict(list) for name in cases}
    order = deque(cases.items())
    for prompt in PROMPTS[:: len(PROMPTS) // ROUNDS]:
        order.rotate()  # Whichever goes later also recalls the turn of the one before.
        for name, (paste, credentials) in order:
            write(world.home / CREDENTIALS, credentials)
            play(world, prompt, paste, times[name])
    floor = median(seconds for found in times.values() for seconds in found["node"])
    for name, found in times.items():
        ratios = "".join(f"{median(found[event]) / floor:8.2f}" for event in EVENTS)
        print(f"  {name:34}{ratios}   (node: {floor * 1000:.0f} ms)", flush=True)


def main():
    prose = stores.prose_of(stores.PROJECTS)
    print(f"\n{'Hook time over node -e 0':36}   start  prompt    tool    stop")
    with stores.scratch() as world, Supermemory() as service:
        stores.add_notes(world, prose.notes(10_000))
        world.with_worker().log_in(service)
        world.configure(requestTimeoutMs=300)
        world.chat().start(), world.settle()
        service.fault = service.hang
        paste = prose.text(20_000)
        cases = {
            "10,000 notes": ("", {}),
            "and 1 KB pasted": (paste[:1000], {}),
            "and 100 KB pasted": (paste[:100_000], {}),
            "logged in, the server hanging": ("", read_json(world.home / CREDENTIALS)),
        }
        compare(world, cases)
        stores.add_sessions(
            world,
            (Session(f"s{n}", "2026-01-01T00:00:00Z", prose.messages(50)) for n in range(2000)),
        )
        compare(world, {"10,000 notes and 100,000 turns": ("", {})})
        world.env["CUECARD_NO_WORKER"] = "1"
        payloads = [
            json.dumps(world.chat().payload("UserPromptSubmit", prompt=p)) for p in PROMPTS[::9]
        ]
        peak = max(peak_megabytes(world, [*world.command, "hook"], text=text) for text in payloads)
        print(f"  the prompt hook's peak memory there: {peak:.0f} MB")
        shutil.rmtree(world.home / ".cache")
        first = timed(world, COMMAND, world.chat("cursor").payload("SessionStart"))
        print(f"  the first hook after an update: {first * 1000:.0f} ms")
