"""The release, and the version of everything we store."""

from __future__ import annotations

VERSION = "0.2.0"
FORMAT = 1
