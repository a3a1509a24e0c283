"""The release, and the version of everything we store."""

from __future__ import annotations

VERSION = "0.1.0"
FORMAT = 1
