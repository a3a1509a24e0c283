"""A sample of the kills that `python -m bench.kills` makes in full, and a crowd of chats."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import crashes
from support.fakes import diligent

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs SIGKILL and /proc")


@pytest.mark.parametrize("scenario", crashes.SCENARIOS, ids=lambda scenario: scenario.__name__)
def test_the_next_run_makes_all_whole(scenario, tmp_path, cache):
    assert crashes.run(scenario, tmp_path / "crash", cache, seed=1, most=6) >= 3


def test_32_chats_at_once_with_doubled_events_hand_edits_and_a_consolidation(world, service, model):
    world.log_in(service)
    world.configure(requestTimeoutMs=60_000)  # The fake shares this crowded machine.
    world.chat().turn("Note: the session cache lives in redis")
    world.run("extract"), world.run("remember", "first")
    model.reply = lambda text: time.sleep(5) or diligent(text)
    world.with_worker()

    def converse(number):
        chat = world.chat(("cursor", "claude", "grok")[number % 3])
        for turn, prompt in enumerate(
            (f"We always use tool{number} in this repo.", f"task {number}")
        ):
            chat.key = f"key{turn}"
            events = [
                ("UserPromptSubmit", {"prompt": prompt}),
                ("Stop", {"last_assistant_message": "Done."}),
            ]
            for name, fields in events:
                for _ in range(2):
                    assert (
                        world.run("hook", text=json.dumps(chat.payload(name, **fields))).stderr
                        == ""
                    )
                if name != "Stop":
                    chat.record(prompt, "Done.")

    with ThreadPoolExecutor(33) as pool:
        running = [
            pool.submit(world.run, "consolidate"),
            *(pool.submit(converse, n) for n in range(32)),
        ]
        for number in range(5):
            time.sleep(1)
            with (world.store / "MEMORY.md").open("a") as file:
                file.write(f"- by hand {number}\n")
        for future in running:
            future.result()
    world.settle()
    prompts, notes = [turn["user"] for turn in world.turns()], world.texts("list")
    assert len(prompts) == len(set(prompts)) == 65
    assert len(notes) == len(set(notes)) == 32 + 5 + 2
    assert sorted(said for said in service.said() if said != "Done.") == sorted(prompts)
    assert world.errors() == []


@pytest.mark.parametrize("transcript_lags", [False, True])
def test_a_job_that_is_taken_late_leaves_the_next_turn_to_its_own(world, service, transcript_lags):
    world.log_in(service)
    first = "Why do the checkout tests time out when they are run in parallel?"
    second = "And why does the exporter drop the last row of every file that it writes?"
    chat = world.chat("cursor")
    chat.prompt(first)
    if transcript_lags:
        chat.stop("Done.")
        chat.record(first, "Done.")
    else:
        chat.record(first, "Done.")
        chat.stop("Done.")
    chat.prompt(second)
    chat.record(second, "Mended.")
    with chat.transcript.open("a") as file:
        file.write('{"type": "turn_ended"}\n')
    world.run("worker")
    chat.stop("Mended.")
    world.run("worker")
    assert service.said() == [first, "Done.", second, "Mended."]
