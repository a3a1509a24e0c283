"""The `start.py` of an installed copy. Any Python must be able to parse it.

Python compiles a script at every start, but keeps the bytecode of what that imports.
"""

import sys

FOLDER = __file__[: -len("start.py")]

sys.path.append(FOLDER)
try:
    from _start import main, newest
except Exception:  # It is gone, or its bytecode is damaged.
    sys.path[-1] += "cuecard.pyz"
    from _start import main, newest  # noqa: F401
del sys.path[-1]

if __name__ == "__main__":
    main(FOLDER + "cuecard.pyz")
