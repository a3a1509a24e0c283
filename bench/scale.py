"""Import throughput, and how costs grow with size."""

import json
import os
import time
from statistics import median

from support.fakes import Model
from support.world import SAMPLES, write

from bench import stores
from bench.speed import peak_megabytes
from cuecard.chats import chat_files
from cuecard.learn import backlog


def agent_rows(prose, session, project, turns):
    """Yield a Claude Code transcript in which, as in real ones, tools make most of the bytes."""
    sample = (SAMPLES / "claude-code/transcript.jsonl").read_text("utf-8").splitlines()
    attachment = max((line for line in sample if '"type":"attachment"' in line), key=len)
    facts, output = {"sessionId": session, "cwd": str(project)}, prose.text(600)
    for _ in range(turns):
        said = [("user", prose.text(25))]
        for _ in range(5):
            said.append(
                (
                    "assistant",
                    [{"type": "tool_use", "name": "Bash", "input": {"command": prose.text(6)}}],
                )
            )
            said.append(("user", [{"type": "tool_result", "content": output}]))
        said.append(("assistant", prose.text(90)))
        yield from (
            json.dumps({"type": role, "message": {"content": text}, **facts}) + "\n"
            for role, text in said
        )
        yield attachment + "\n"


def write_chat(world, prose, megabytes):
    chat = world.chat()
    chat.transcript.parent.mkdir(parents=True, exist_ok=True)
    with chat.transcript.open("w") as file:
        while file.tell() < megabytes * 1e6:
            file.writelines(agent_rows(prose, chat.session, world.project, 2))
    return chat


def measured(world, *args, **options):
    start = time.perf_counter()
    peak = peak_megabytes(world, [*world.command, *args], **options)
    return time.perf_counter() - start, peak


def cpu_seconds():
    """Return what the programs that we ran have used, which a busy machine changes less."""
    used = os.times()
    return used.children_user + used.children_system


def report_import(name, fill):
    with stores.scratch() as world:
        fill(world)
        size = sum(path.stat().st_size for path in world.home.glob(".claude/projects/*/*")) / 1e6
        start = cpu_seconds()
        seconds, peak = measured(world, "import")
        used = cpu_seconds() - start
        rates = f"{size / seconds:5.1f} MB/s, {size / used:5.1f} MB a second of CPU"
        print(f"  {name:28}{size:5.0f} MB at {rates}, peak {peak:.0f} MB", flush=True)


def usual_turn(world, chat, prose):
    """Return the worker's usual time for a turn. The first may have to catch up."""
    times = []
    for _ in range(10):
        chat.turn(prose.text(25), prose.text(90))
        start = cpu_seconds()
        world.run("worker")
        times.append(cpu_seconds() - start)
    return median(times[1:])


def one_more_turn(prose, turns):
    """Return its time as it is, once a turn was forgotten, and with a round of learning too."""
    with stores.scratch() as world, Model() as model:
        world.env |= model.env() | {"CUECARD_QUIET_MS": "0", "CUECARD_DAILY_CALLS": "100"}
        world.run("config", "captureMinTurns", "1000")
        chat = world.chat()
        write(chat.transcript, "".join(agent_rows(prose, chat.session, world.project, turns)))
        plain = usual_turn(world, chat, prose)
        [stored] = chat_files.every()
        world.run("forget", stored.turns()[0].id)
        after_forgetting = usual_turn(world, chat, prose)
        # As if the model had kept up with the chat.
        pieces = backlog.unread()
        backlog.mark_heard(pieces)
        backlog.mark_read(stored, pieces)
        world.run("config", "captureMinTurns", "1")
        world.run("config", "captureMinMinutes", "0.0001")  # 0 means the default.
        chat.turn(prose.text(25), prose.text(90))
        world.run("sync")  # It names the model to the user, which the worker waits for.
        model.requests.clear()
        with_learning = usual_turn(world, chat, prose)
        assert len(model.fact_prompts()) == 10, "each turn should have had its round"
        return plain, after_forgetting, with_learning


def report_turns(prose):
    print("The worker's CPU time for one more turn: as it is, after a `forget`, and learning too")
    for turns in (2, 220, 2200, 8800):
        times = "  ".join(f"{seconds:.2f} s" for seconds in one_more_turn(prose, turns))
        print(f"  after {turns:5,} turns  {times}", flush=True)


def growth(prose, factor):
    """Measure inputs of `factor` times a large but usual size."""
    with stores.scratch() as world:
        payload = world.chat().payload("PostToolUse", tool_response=prose.text(150_000 * factor))
        message = {"id": 1, "method": "ping", "params": {"text": prose.text(75_000 * factor)}}
        lines = "\n".join(map(json.dumps, prose.notes(1000 * factor)))
        chat = world.chat()
        chat.record("a long line", prose.text(150_000 * factor))
        return {
            "hook payload, 1 MB": measured(world, "hook", text=json.dumps(payload)),
            "MCP message, 0.5 MB": measured(world, "mcp", text=json.dumps(message)),
            "transcript line, 1 MB": measured(world, "import"),
            "1,000 notes": measured(world, "remember", "--stdin", text=lines),
        }


def main():
    prose = stores.prose_of(stores.PROJECTS)
    print("\nImport, indexing included")
    report_import(
        "200 agent transcripts", lambda world: [write_chat(world, prose, 1) for _ in range(200)]
    )
    report_import("one agent transcript", lambda world: write_chat(world, prose, 200))
    report_import(
        "talk only, no tool output",
        lambda world: [
            stores.write_transcript(world, f"s{n}", None, prose.messages(500)) for n in range(60)
        ],
    )
    report_turns(prose)
    print("At ten times the size")
    for (name, usual), tenfold in zip(growth(prose, 1).items(), growth(prose, 10).values()):
        print(
            f"  {name:28}{usual[0]:.2f} s, {usual[1]:.0f} MB -> {tenfold[0]:.2f} s, "
            f"{tenfold[1]:.0f} MB"
        )
