"""`import` and `export`."""

from __future__ import annotations

import os
import sys
import time
from argparse import Namespace
from collections import Counter

import platformdirs

from cuecard.cli import output
from cuecard.core import files, jsontext, store
from cuecard.core.errors import CuecardError, explain
from cuecard.core.text import count
from cuecard.memory import backup, recall, turn_index
from cuecard.work import importing


def take_in(args: Namespace) -> int:
    store.prepare()
    found, totals = importing.discover(args.paths), Counter[str]()
    for number, path in enumerate(found, 1):
        _progress(number, len(found))
        try:
            totals += _take(path, os.getcwd() if args.paths else "")
        except (CuecardError, OSError) as error:
            if isinstance(error, OSError) and error.filename != path:
                raise  # The store is at fault, not the file.
            totals["skipped"] += 1
            output.tell(f"skipped {path}: {explain(error).removeprefix(path).lstrip(': ')}")
    for place in recall.every_project():
        turn_index.refresh(place.tags)
    added = f"{count(totals['turns'], 'new turn')} and {count(totals['notes'], 'new note')}"
    output.say(
        f"Imported {added} from {count(len(found) - totals['skipped'], 'file')}. Nothing was "
        "uploaded."
    )
    if totals["turns"]:
        output.say(
            "They are searchable now. `cuecard extract`, in a project, has a model learn from them."
        )
    return int(bool(args.paths) and totals["skipped"] == len(found) > 0)


def _take(path: str, otherwise: str) -> Counter[str]:
    if backup.is_export(path):
        notes, turns = backup.restore(path)
        return Counter(notes=notes, turns=turns)
    taken = importing.take(path, otherwise=otherwise)
    return Counter(turns=taken[1] if taken else 0)


def _progress(number: int, total: int) -> None:
    if sys.stderr.isatty():
        print(
            f"\rReading {number}/{total}", end="\n" * (number == total), file=sys.stderr, flush=True
        )
    elif number == total or number % max(10, total // 10) == 0:
        output.tell(f"Reading {number}/{total}")


def give_out(args: Namespace) -> None:
    lines = (jsontext.dumps(record) + "\n" for record in backup.records())
    if args.path == "-" or not (args.path or sys.stdout.isatty()):
        sys.stdout.writelines(lines)
        return
    name = time.strftime("cuecard-%Y%m%d-%H%M%S.jsonl")
    path = args.path or platformdirs.user_documents_dir()
    path = os.path.abspath(
        os.path.join(path, name) if os.path.isdir(path) or not args.path else path
    )
    files.write(path, "".join(lines))
    output.say(f"Exported to {path}. `cuecard import` reads it back.")
