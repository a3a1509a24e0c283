"""The release, and the version of everything we store."""

VERSION = "0.1.0"
FORMAT = 1
