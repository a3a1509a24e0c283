"""Usage: fork_server.py PYZ commands|hooks. Loads the zipapp, and runs it in a fork.

It reads a request from each line of standard input, and answers with the exit status.
"""

import functools
import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import sys
import threading
from pathlib import Path

# The libraries that a command imports only as it makes a request.
LOADED_ON_USE = ("supermemory", "httpcore", "encodings.idna")
# These change their process for good.
LAST_IN_A_FORK = ("worker", "mcp")


def load_commands(bundle, folder):
    """Import the zipapp as its `_boot.main` does. Return what runs a command."""
    sys.path[0] = os.path.join(folder, "site-packages")
    sys._cuecard_bundle = bundle
    package = importlib.import_module("cuecard")
    for module in pkgutil.walk_packages(package.__path__, "cuecard."):
        importlib.import_module(module.name)
    for name in LOADED_ON_USE:
        importlib.import_module(name)
    return sys.modules["cuecard.__main__"].main


def load_hooks(bundle, folder):
    """Import it as `_hook.run` does: the modules have no `__file__`, asserts or docstrings."""
    importer = importlib.import_module("_hook").Importer(bundle, {})
    site = Path(folder, "site-packages")
    for path in site.glob("cuecard/**/*.py"):
        name = ".".join(path.relative_to(site).with_suffix("").parts)
        importer.add(name.removesuffix(".__init__"))
    sys.meta_path.insert(0, importer)
    importer.save(importlib.import_module("start").code_file(folder))  # For the fresh hooks.
    sys.path[:] = [*sys.path[1:], str(site)]
    sys._cuecard_bundle = bundle
    run_hook = importlib.import_module("cuecard.hooks.main").run_hook
    return lambda: run_hook(sys.argv[2:])


def serve(requests, answers):
    """Return a request in each fork, and None in the server once its input ends."""
    for line in requests:
        child = os.fork()
        if not child:
            return line
        _, status = os.waitpid(child, 0)
        os.write(answers, b"%d\n" % os.waitstatus_to_exitcode(status))
    return None


def go_on_serving(line, requests, answers, main):
    """Run commands in this fork for as long as each leaves it as it was. Return the last status.

    Half of a command's time in a new fork goes on copying pages.
    """
    while line:
        become(json.loads(line))
        is_wrapped = sys.argv[0].endswith("kill_at.py")
        status = run_wrapper() if is_wrapped else main()
        sys.stdout.flush()
        sys.stderr.flush()
        signal.alarm(0)
        if is_wrapped or threading.active_count() > 1 or set(sys.argv[1:2]) & set(LAST_IN_A_FORK):
            return status
        clear_caches()
        os.write(answers, b"%d\n" % status)
        line = requests.readline()
    return 0


def clear_caches():
    for cached in caches_among(len(sys.modules)):
        cached.cache_clear()


@functools.lru_cache(1)
def caches_among(module_count):
    """Find the product's caches. The count says when to look again."""
    modules = [module for name, module in sys.modules.items() if name.startswith("cuecard.")]
    values = (value for module in modules for value in vars(module).values())
    return [value for value in values if hasattr(value, "cache_clear")]


def become(request):
    for descriptor, path in enumerate(request["streams"]):
        opened = os.open(path, os.O_WRONLY | os.O_APPEND if descriptor else os.O_RDONLY)
        os.dup2(opened, descriptor)
        os.close(opened)
    like = sys.__stdin__
    sys.stdin = open(0, encoding=like.encoding, errors=like.errors, newline="\n", closefd=False)  # noqa: SIM115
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
    _, bundle, kind = sys.argv
    sys.path.insert(0, bundle)
    load = load_hooks if kind == "hooks" else load_commands
    main = load(bundle, importlib.import_module("_boot").unpacked(bundle))
    os.fsync = os.fstat  # No test cuts the power, and a kill loses nothing that was written.
    # Each run gets standard streams of its own.
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.dup(1)
    gc.freeze()  # Or each fork would copy all of this as it collects garbage.
    if line := serve(requests, answers):
        # Tearing down every module takes longer than most commands.
        os._exit(go_on_serving(line, requests, answers, main))
