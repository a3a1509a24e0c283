"""Usage: fork_server.py PYZ commands|hooks. Loads the zipapp once, and forks for each run.

It reads a request from each line of standard input, and answers with the exit status.
"""

import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import sys
from pathlib import Path

# The libraries that a command imports only as it makes a request.
LOADED_ON_USE = ("supermemory", "httpcore", "encodings.idna")
# What most hooks use. A fork loads the rest as any hook does.
HOOK_MODULES = (
    "config/[a-z]*",
    "hooks/[a-z]*",
    "hosts/*/dialect",
    "notes/index/[a-z]*",
    "recall/**/[a-z]*",
    "team/[a-z]*",
)


def load_commands(bundle, folder):
    """Import the zipapp as its `_boot.main` does. Return what runs a command."""
    sys.path[0] = os.path.join(folder, "site-packages")
    sys._cuecard_bundle = bundle
    package = importlib.import_module("cuecard")
    for module in pkgutil.walk_packages(package.__path__, "cuecard."):
        importlib.import_module(module.name)
    for name in LOADED_ON_USE:
        importlib.import_module(name)
    # This compiles argparse's patterns, which every fork would otherwise do.
    sys.modules["cuecard.cli.parsing"].parser("list").parse_args(["list", "--json"])
    return sys.modules["cuecard.__main__"].main


def load_hooks(bundle, folder):
    """Use the hooks' own importer, whose modules have no `__file__`, asserts or docstrings."""
    start = importlib.import_module("start")
    importer = importlib.import_module("_hook").Importer(bundle, {})
    sys.meta_path.insert(0, importer)
    site = Path(folder, "site-packages")
    for pattern in HOOK_MODULES:
        for path in sorted(site.glob(f"cuecard/{pattern}.py")):
            importlib.import_module(".".join(path.relative_to(site).with_suffix("").parts))
    importer.save(start.code_file(folder))
    return lambda: start.main(bundle)


def serve():
    """Return a request in each fork, and None in the server once its input ends."""
    for line in sys.stdin:
        child = os.fork()
        if not child:
            return json.loads(line)
        _, status = os.waitpid(child, 0)
        os.write(1, b"%d\n" % os.waitstatus_to_exitcode(status))
    return None


def become(request):
    for descriptor, path in enumerate(request["streams"]):
        opened = os.open(path, os.O_WRONLY | os.O_APPEND if descriptor else os.O_RDONLY)
        os.dup2(opened, descriptor)
        os.close(opened)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    sys.argv[:] = request["words"]
    signal.alarm(request["timeout"])


def run_wrapper():
    """Run a script that starts the zipapp by itself."""
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        return stop.code


if __name__ == "__main__":
    del sys.argv[0]
    bundle, kind = sys.argv
    sys.path.insert(0, bundle)
    load = load_hooks if kind == "hooks" else load_commands
    main = load(bundle, importlib.import_module("_boot").unpacked(bundle))
    gc.freeze()  # Or each fork would copy all of this as it collects garbage.
    if request := serve():
        become(request)
        status = run_wrapper() if sys.argv[0].endswith("kill_at.py") else main()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)  # Tearing down every module takes longer than most commands.
