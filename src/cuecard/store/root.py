"""The store's folder: making it, and refusing one from a newer release."""

from __future__ import annotations

import os

from cuecard.base import files, record_files
from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.base.version import FORMAT
from cuecard.store import layout, redaction_mark


class _Marker(Record):
    v: int = 0


def check() -> None:
    found = record_files.read(_Marker, layout.MARKER.path()).v
    if found > FORMAT:
        raise CuecardError(
            f"{layout.root()} was written by a newer Cuecard (format {found}, this one reads "
            f"{FORMAT}) and is left untouched: update Cuecard"
        )


def prepare() -> None:
    """Make the store ready for writing."""
    check()
    if not os.path.exists(layout.root()):
        redaction_mark.set_current()  # No earlier release has stored anything here.
    for path in layout.ignore_files():
        if not os.path.exists(path):
            files.write(path, "*\n", durable=False)
    if not os.path.exists(layout.MARKER.path()):
        os.chmod(layout.root(), 0o700)
        record_files.write(layout.MARKER.path(), _Marker())
