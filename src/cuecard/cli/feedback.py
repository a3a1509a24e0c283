"""`feedback`. Only versions, counts and our own fixed words are printed, so nothing can leak."""

from __future__ import annotations

import contextlib
import os
import platform
import re
import sqlite3
from argparse import Namespace
from collections import Counter

from cuecard.base import files, paths
from cuecard.base.errors import CuecardError
from cuecard.base.version import FORMAT, VERSION
from cuecard.cli import output
from cuecard.config import options
from cuecard.config.projects import Project
from cuecard.config.settings import Settings
from cuecard.doctor import checks, report
from cuecard.store import layout, log

_FAULT = re.compile(r"error: .*\((\w+\.py:\d+)\)$", re.MULTILINE)


def run(args: Namespace) -> None:
    system = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    rows = [
        ("cuecard", f"{VERSION}, format {FORMAT}"),
        ("system", f"{system}, SQLite {sqlite3.sqlite_version}"),
    ]
    rows += [("check", f"{found.status} {found.check}") for found in checks.run_all(os.getcwd())]
    with contextlib.suppress(CuecardError, OSError):  # The checks above say what is wrong.
        rows += _counts(output.here())
    output.table(rows)
    repository = (
        paths.env("MEMORY_FEEDBACK_REPO") or "no repository (MEMORY_FEEDBACK_REPO is unset)"
    )
    output.tell(f"Nothing was sent. Reports go to: {repository}")


def _counts(project: Project) -> list[tuple[str, str]]:
    settings = Settings(project.workspace)
    rows = [("settings changed", ", ".join(filter(settings.is_set, options.KEYS)) or "none")]
    memory = report.memory(project, report.notes_of(project))
    for facts in (memory, report.queues(), report.learning(settings)):
        rows += [
            (key, str(value)) for key, value in facts.to_json().items() if isinstance(value, int)
        ]
    for name in log.NAMES:
        places = Counter(_FAULT.findall(files.read_text(layout.log_path(name))))
        rows += [(f"{name} errors", f"{n} at {place}") for place, n in places.most_common(5)]
    return rows
