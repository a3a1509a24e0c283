"""`feedback`. Only versions, counts and our own fixed words are printed, so nothing can leak."""

from __future__ import annotations

import contextlib
import platform
import re
import sqlite3
from argparse import Namespace
from collections import Counter

from cuecard.cli import checks, output, report
from cuecard.core import files, log, paths
from cuecard.core.errors import CuecardError
from cuecard.core.settings import Settings
from cuecard.core.version import FORMAT, VERSION

_FAULT = re.compile(r"error: .*\((\w+\.py:\d+)\)$", re.MULTILINE)


def run(args: Namespace) -> None:
    system = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    rows = [
        ("cuecard", f"{VERSION}, format {FORMAT}"),
        ("system", f"{system}, SQLite {sqlite3.sqlite_version}"),
    ]
    rows += [("check", f"{finding.status} {finding.check}") for finding in checks.findings()]
    with contextlib.suppress(CuecardError, OSError):  # The checks above say what is wrong.
        settings = Settings(output.here().workspace)
        rows.append(
            (
                "settings changed",
                ", ".join(k for k, s in settings.sources.items() if s != "default") or "none",
            )
        )
        facts = {**report.memory(output.here()), **report.queues(), **report.learning(settings)}
        rows += [(key, str(value)) for key, value in facts.items() if isinstance(value, int)]
        for name in log.NAMES:
            places = Counter(_FAULT.findall(files.read_text(paths.state(name + ".log"))))
            rows += [(f"{name} errors", f"{n} at {place}") for place, n in places.most_common(5)]
    output.table(rows)
    output.tell(
        "Nothing was sent. Reports go to: "
        f"{paths.env('MEMORY_FEEDBACK_REPO') or 'no repository (MEMORY_FEEDBACK_REPO is unset)'}"
    )
