"""What gets installed: the zipapp, the plugin's files inside it, and a Python to run it."""

from __future__ import annotations

import functools
import os
import subprocess
import sys
import zipfile

from cuecard.base import jsontext, paths, process
from cuecard.base.errors import CuecardError
from cuecard.install import launcher

_PLUGIN_MEMBERS = "plugin/"
_STEADY_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin", "/usr/bin")
_PROBE = (
    "import sys,sqlite3,ssl;assert sys.version_info>=(3,9);"
    "sqlite3.connect(':memory:').execute('create virtual table t using fts5(x)')"
)


def home(*parts: str) -> str:
    """Return a path in the installed copy of the plugin."""
    return paths.home(*launcher.INSTALL_FOLDER.split("/"), *parts)


def bundle() -> str:
    """Return the zipapp that we run from, or the one in the wheel, or the checkout's."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    in_checkout = os.path.join(package, os.pardir, os.pardir, "dist", "cuecard.pyz")
    for path in (process.running_bundle(), os.path.join(package, "cuecard.pyz"), in_checkout):
        if os.path.isfile(path):
            return os.path.abspath(path)
    raise CuecardError("dist/cuecard.pyz is missing: run build.py")


def version_of(zipapp: str) -> str:
    """Read the version of another copy, without running it."""
    try:
        with zipfile.ZipFile(zipapp) as archive:
            manifest = archive.read(_PLUGIN_MEMBERS + ".cursor-plugin/plugin.json")
    except (OSError, KeyError, zipfile.BadZipFile):
        return ""
    return jsontext.first_str(jsontext.object_in(manifest), "version")


@functools.cache
def _own_files() -> dict[str, bytes]:
    """Read all but the packages at once: opening the zipapp is slow, and each host needs it."""
    with zipfile.ZipFile(bundle()) as archive:
        names = (name for name in archive.namelist() if not name.startswith("site-packages/"))
        return {name: archive.read(name) for name in names}


def script(name: str) -> bytes:
    """Return a script from the top of the zipapp."""
    return _own_files()[name]


def plugin_files() -> dict[str, bytes]:
    """Return the commands, skills, rules, agents and Cursor's manifest, by relative path."""
    return {
        name.removeprefix(_PLUGIN_MEMBERS): content
        for name, content in _own_files().items()
        if name.startswith(_PLUGIN_MEMBERS)
    }


def interpreter() -> str:
    """Choose a Python that is no version manager's shim, and whose path outlives an upgrade."""
    for path in (os.path.join(folder, "python3") for folder in _STEADY_FOLDERS):
        if sys.platform != "win32" and _is_real(path) and _is_capable(path):
            return path
    return os.path.abspath(getattr(sys, "_base_executable", "") or sys.executable)


def _is_real(path: str) -> bool:
    # On macOS this one only asks `xcrun` for a Python, or offers to install the developer tools.
    if sys.platform == "darwin" and path == "/usr/bin/python3":
        return False
    if not os.path.isfile(path) or "shims" in os.path.realpath(path):
        return False
    with open(path, "rb") as file:
        return file.read(2) != b"#!"


def _is_capable(path: str) -> bool:
    try:
        command = [path, "-I", "-S", "-c", _PROBE]
        return not subprocess.run(command, capture_output=True, timeout=20, check=False).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False
