"""`import` and `export`."""

from __future__ import annotations

import os
import sys
import time
from argparse import Namespace
from collections import Counter

import platformdirs

from cuecard import hosts
from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError, explain
from cuecard.base.limits import NOTE_CHARS
from cuecard.base.redact import redact
from cuecard.base.text import clip, count
from cuecard.cli import output
from cuecard.hosts import specstory
from cuecard.notes import agents_file, notebook
from cuecard.store import root
from cuecard.userdata import export as exporting
from cuecard.userdata import migrations, restore
from cuecard.worker import catching_up, host_memory, importing


def import_(args: Namespace) -> int:
    root.prepare()
    found = importing.discover(args.paths, output.here().root)
    if args.paths:
        importing.mark_erased(found)
    outcomes = Counter[tuple[str, str]]()
    with catching_up.while_reading(found):
        totals = _take_each(found, os.getcwd() if args.paths else "", outcomes)
    if not args.paths:
        remembered = host_memory.take_all(output.here())
        totals["notes"] += remembered.notes
        found += remembered.read
        outcomes.update((_owner(path), "of its own memory read") for path in remembered.read)
        for path, cause in remembered.skipped.items():
            output.tell(f"skipped {path}: {cause}")
        for path in importing.unread():
            outcomes[_owner(path), "not read: in an older form that Cuecard does not know"] += 1
    pitfalls = catching_up.everywhere()
    added = f"{count(totals['turns'], 'new turn')} and {count(totals['notes'], 'new note')}"
    output.say(
        f"Imported {added} from {count(len(found) - totals['skipped'], 'file')}. Nothing was "
        "uploaded."
    )
    for (owner, outcome), number in sorted(outcomes.items()):
        output.say(f"  {owner}: {count(number, 'file')} {outcome}")
    if totals["turns"]:
        output.say("They are searchable now. `cuecard learn`, in a project, has a model read them.")
    if pitfalls and totals["turns"]:
        times = count(sum(pitfall.times for pitfall in pitfalls), "time")
        output.say(
            f"Your agents hit {count(len(pitfalls), 'known pitfall')} {times}. "
            "`cuecard pitfalls`, in a project, shows each with its way round."
        )
    return int(bool(args.paths) and totals["skipped"] == len(found) > 0)


def _take_each(
    found: list[str], otherwise: str, outcomes: Counter[tuple[str, str]]
) -> Counter[str]:
    totals = Counter[str]()
    for number, path in enumerate(found, 1):
        _progress(number, len(found))
        try:
            totals += _take(path, otherwise, outcomes)
        except (CuecardError, OSError) as error:
            if isinstance(error, OSError) and error.filename != path:
                raise  # The store is at fault, not the file.
            totals["skipped"] += 1
            cause = explain(error).removeprefix(path).lstrip(": ")
            outcomes[_owner(path), f"skipped: {cause}"] += 1
            output.tell(f"skipped {path}: {cause}")
    return totals


def _owner(path: str) -> str:
    if specstory.is_chat(path):
        return "SpecStory"
    labels = (host.label for host in hosts.every() if path.startswith(host.folder("")))
    return next(labels, "Other")


def _take(path: str, otherwise: str, outcomes: Counter[tuple[str, str]]) -> Counter[str]:
    is_specstory = specstory.is_chat(path)
    if path.lower().endswith((".md", ".mdc")) and not is_specstory:
        return Counter(notes=_take_bullets(path))
    if os.path.isfile(path) and restore.is_export(path):
        notes, turns = restore.restore(path)
        migrations.run_all()  # An earlier release may have written it.
        return Counter(notes=notes, turns=turns)
    taken = importing.take(path, otherwise=otherwise)
    if not taken:
        outcomes[_owner(path), "left out: empty, or of an excluded project"] += 1
        return Counter()
    owner = "SpecStory" if is_specstory else hosts.load(taken.chat.host).label
    unread = "with no turn of yours: unused, a subagent's, or in a shape that is not known"
    outcomes[owner, unread if taken.is_empty else "read"] += 1
    return Counter(turns=taken.added)


def _take_bullets(path: str) -> int:
    project = output.here()
    texts = agents_file.texts_in(path)
    if not texts:
        raise CuecardError("it has no bullets to take as notes")
    before = len(notebook.load())
    notes = []
    for text in texts:
        # Cutting it short could cut off its limit or its exception.
        if len(text) > NOTE_CHARS:
            start = clip(redact(text), 60)
            output.tell(f'skipped "{start}" in {path}: over {NOTE_CHARS:,} characters, so split it')
        else:
            notes.append(notebook.new(text, project.tag, "import"))
    notebook.remember(notes, project)
    return len(notebook.load()) - before


def _progress(number: int, total: int) -> None:
    if sys.stderr.isatty():
        ending = "\n" if number == total else ""
        print(f"\rReading {number}/{total}", end=ending, file=sys.stderr, flush=True)
    elif number == total or number % max(10, total // 10) == 0:
        output.tell(f"Reading {number}/{total}")


def export(args: Namespace) -> None:
    project = output.here() if args.project else None
    lines = (jsontext.dumps(line) + "\n" for line in exporting.lines(project))
    if args.path == "-" or not (args.path or sys.stdout.isatty()):
        sys.stdout.writelines(lines)
        return
    path = os.path.abspath(args.path or platformdirs.user_documents_dir())
    if os.path.isdir(path) or not args.path:
        path = os.path.join(path, time.strftime("cuecard-%Y%m%d-%H%M%S.jsonl"))
    files.write(path, lines)
    output.say(f"Exported to {path}. `cuecard import` reads it back.")
