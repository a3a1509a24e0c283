"""Start Cuecard from the zipapp beside this file.

The zipapp is unpacked once into the cache folder, and run from there. Any Python must be able to
parse this file, to say that it is too old.
"""

import os
import sys
import time

BUILD_ID_LENGTH = 16
DAY = 86400


def cache_root():
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA", ""), "cuecard", "Cache")
    default = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(default), "cuecard")


def build_id(bundle):
    """Read the zip's comment, which ends the file."""
    with open(bundle, "rb") as file:
        file.seek(-BUILD_ID_LENGTH, os.SEEK_END)
        found = file.read()
    return found.decode() if found.isalnum() else ""


def is_whole(folder, list_name):
    """Check the unpacked files against a list of their sizes, and keep them from being pruned."""
    try:
        held = os.open(os.path.join(folder, list_name), os.O_RDONLY)
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(held, fcntl.LOCK_SH)  # Until this process ends.
        listed = os.read(held, 1 << 20).decode().split()
        prefix = os.path.join(folder, "site-packages", "")
        for name, size in zip(listed[::2], listed[1::2]):
            if os.stat(prefix + name).st_size != int(size):
                return False
        is_time_to_prune = not 0 <= time.time() - os.fstat(held).st_mtime < DAY
        return listed[-1:] == ["end"] and not is_time_to_prune
    except (OSError, ValueError):
        return False


def unpacked(bundle, build, list_name):
    """Return the folder that holds `site-packages`: the cache, or else the zip itself."""
    folder = os.path.join(cache_root(), build)
    if os.path.isabs(folder) and is_whole(folder, list_name):
        return folder
    sys.path.insert(0, bundle)
    import _unpack

    if not _unpack.prepare(bundle, folder, lambda: is_whole(folder, list_name)):
        return bundle
    sys.path.remove(bundle)
    return folder


def run(bundle, is_hook):
    if sys.version_info < (3, 9):
        found = ".".join(map(str, sys.version_info[:2]))
        sys.stderr.write("Cuecard needs Python 3.9 or newer, and this is " + found + ".\n")
        return 1
    build = build_id(bundle)
    if not build:  # It is from a release that starts itself in its own way.
        import runpy

        sys.argv[0] = bundle
        runpy.run_path(bundle, run_name="__main__")
        return 0
    sys._cuecard_bundle = bundle
    sys.dont_write_bytecode = False
    sys.path[:] = [entry for entry in sys.path if entry and not entry.endswith(".pyz")]
    folder = unpacked(bundle, build, "own" if is_hook else "all")
    sys.path.insert(0, os.path.join(folder, "site-packages"))
    from cuecard.__main__ import main as cuecard

    return cuecard()


def main(bundle):
    bundle = os.path.abspath(bundle)
    if sys.argv[1:2] != ["hook"] or sys.argv[2:] in (["-h"], ["--help"]):
        sys.exit(run(bundle, is_hook=False))
    # Collecting garbage, and tearing the interpreter down, take longer than most hooks.
    import gc

    gc.disable()
    try:
        run(bundle, is_hook=True)
        sys.stderr.flush()
    finally:
        os._exit(0)  # Whatever happened, the agent goes on.


def newest(bundles):
    """Run the newest of the copies that a plugin's JSON has found."""
    del sys.argv[2:]  # Those were places to look in.
    folders = [os.path.dirname(bundle) for bundle in bundles]
    sys.path[:] = [entry for entry in sys.path if entry not in folders]
    main(max(bundles, key=age_rank) if bundles[1:] else bundles[0])


def age_rank(bundle):
    """Rank a copy by its manifest's version, then its folder's, then its date."""
    import glob
    import re

    root = os.path.dirname(os.path.dirname(bundle))
    versions = []
    for manifest in glob.glob(glob.escape(root) + "/.c*-plugin/plugin.json"):
        with open(manifest, errors="replace") as file:
            versions += re.findall(r'"version": *"([0-9.]+)', file.read())
    in_name = re.findall(r"^v?[0-9]+\.[0-9.]+", os.path.basename(root))
    numbers = [
        list(map(int, re.findall("[0-9]+", "".join(found[:1])))) for found in (versions, in_name)
    ]
    return numbers, os.path.getmtime(bundle)


if __name__ == "__main__":
    main(os.path.join(os.path.dirname(__file__), "cuecard.pyz"))
