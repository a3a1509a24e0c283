"""A scratch machine on which one project's chats are played as Claude Code."""

import json
import lzma
import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

from bench import stores
from cuecard import hosts
from cuecard.base import clock
from cuecard.hooks.main import reply_to
from cuecard.worker import intake

KINDS = {"shell": ("Bash", "command"), "edit": ("Edit", "file_path"), "read": ("Read", "file_path")}


def hook(payload):
    host = hosts.sender_of(payload)
    event = host.dialect.parse(payload)
    return (event and host.dialect.render(event, reply_to(host, event))) or {}


@contextmanager
def machine():
    with stores.scratch() as world:
        world.hook = hook
        yield world


def call_of(world, project, tool):
    """Describe a recorded call, with its file moved into the scratch repository."""
    name, key = KINDS.get(tool["kind"], ("Grep", "pattern"))
    text = str(tool.get("input") or "")
    inside = text.partition(f"/{project['repo'].split('/')[1]}/")[2]
    if key == "file_path" and re.fullmatch(r"[\w/-]+\.\w+", inside) and ".md" not in inside:
        path = world.project / inside
        if not any(parent.is_file() for parent in path.parents):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        text = str(path)
    return name, {key: text}


def error_of(tool):
    if tool.get("ok") is not False:
        return ""
    return tool.get("output") or "Exit code 1"


def finish(chat, project, turn, *, is_last):
    """Write a turn to the transcript. Only a chat's last one is reported, to save time."""
    chat.record(turn["user"] or "Go ahead.", at=clock.iso())
    for tool in turn.get("tools", []):
        chat.record_call(*call_of(chat.world, project, tool), error_of(tool))
    chat.record_reply(turn["reply"] or "Done.")
    if is_last:
        chat.stop(turn["reply"] or "Done."), chat.send("SessionEnd")
        intake.drain()


def _play_file(play, path):
    return play(json.loads(lzma.decompress(path.read_bytes())))


def each(play, folder):
    """Return each project's counts, by its name."""
    paths = sorted(folder.glob("*.json.xz"), key=lambda path: -path.stat().st_size)
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(_play_file, play), paths)
        return {path.name.partition(".")[0]: counts for path, counts in zip(paths, found)}


def total(play, folder):
    return sum(each(play, folder).values(), Counter())


def share(counts, part, whole):
    return f"{counts[part] / max(1, counts[whole]):.2f} ({counts[part]}/{counts[whole]})"
