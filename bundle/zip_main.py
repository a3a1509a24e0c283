"""The zipapp's `__main__`. Any Python must be able to parse it, to say that it is too old."""

import os
import sys

sys.modules.pop("start", None)  # Another copy of the plugin may have started this one.
import start  # noqa: E402

BUNDLE = os.path.abspath(sys.argv[0])

if sys.version_info < (3, 9):
    found = ".".join(map(str, sys.version_info[:2]))
    sys.stderr.write("Cuecard needs Python 3.9 or newer, and this is " + found + ".\n")
    sys.stderr.flush()  # A hook leaves without doing so.
    sys.exit(0 if start.is_hook() else 1)
if start.is_hook():
    start.run_cached_hook(BUNDLE)

import _boot  # noqa: E402

_boot.main(BUNDLE)
