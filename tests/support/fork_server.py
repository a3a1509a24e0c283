"""Usage: fork_server.py PYZ commands|hooks [--compile]. Loads the zipapp, and forks for each run.

It reads a request from each line of standard input, and answers with the exit status.
With `--compile` it only fills the cache.
"""

import gc
import importlib
import io
import json
import marshal
import os
import pkgutil
import runpy
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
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
REHEARSALS = 8  # Python specialises a function once it has been called so often.


def load_commands(bundle, folder):
    """Import the zipapp as its `_boot.main` does. Return what runs a command."""
    sys.path[0] = os.path.join(folder, "site-packages")
    sys._cuecard_bundle = bundle
    package = importlib.import_module("cuecard")
    for module in pkgutil.walk_packages(package.__path__, "cuecard."):
        importlib.import_module(module.name)
    for name in LOADED_ON_USE:
        importlib.import_module(name)
    sys.modules["cuecard.base.http"].client("http://127.0.0.1", 1).close()  # Starts OpenSSL.
    return sys.modules["cuecard.__main__"].main


def load_hooks(bundle, folder):
    """Use the hooks' own importer, whose modules have no `__file__`, asserts or docstrings."""
    code_file = importlib.import_module("start").code_file(folder)
    hook = importlib.import_module("_hook")
    saved = marshal.loads(Path(code_file).read_bytes())[1] if os.path.exists(code_file) else {}
    importer = hook.Importer(bundle, saved)
    sys.meta_path.insert(0, importer)
    for pattern in HOOK_MODULES:
        for name in module_names(folder, pattern):
            importlib.import_module(name)
    # A fork takes all its code from here, as reading the file would be a quarter of its work.
    for name in set(module_names(folder, "**/*")) - set(saved):
        importer.add(name)
    if importer.has_grown:
        importer.save(code_file)
        importer.has_grown = False
    return lambda: hook.run(bundle, importer.modules, code_file)


def module_names(folder, pattern):
    site = Path(folder, "site-packages")
    for path in sorted(site.glob(f"cuecard/{pattern}.py")):
        yield ".".join(path.relative_to(site).with_suffix("").parts).removesuffix(".__init__")


def rehearse(run_command):
    """Play some chats in a store that no test sees.

    Otherwise each fork would start SQLite, compile patterns and specialise its bytecode anew.
    """
    host = sys.modules["cuecard.hosts"].load("claude")
    reply_to = importlib.import_module("cuecard.hooks.main").reply_to
    said = {"prompt": "Why is the heron slow in cart.py?", "last_assistant_message": "Mended."}
    os.environ["CUECARD_HOME"] = os.path.expanduser(f"~/rehearsal-{os.getpid()}")
    for number in range(REHEARSALS):
        chat = {"session_id": f"chat{number}", "cwd": os.getcwd(), **said}
        for event in ("SessionStart", "UserPromptSubmit", "Stop"):
            reply_to(host, host.dialect.parse({"hook_event_name": event, **chat}))
        if run_command:
            run_command(["remember", f"Heron {number} is slow"])
            run_command(["sync"])
            run_command(["list", "--json"])
            run_command(["search", "heron"])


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
    bundle, kind, *only_compiles = sys.argv
    sys.path.insert(0, bundle)
    load = load_hooks if kind == "hooks" else load_commands
    main = load(bundle, importlib.import_module("_boot").unpacked(bundle))
    if only_compiles:
        os._exit(0)
    os.fsync = os.fstat  # No test cuts the power, and a kill loses nothing that was written.
    # A fault in the product is for the tests to find.
    with suppress(Exception), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        rehearse(main if kind == "commands" else None)
    gc.collect()
    gc.freeze()  # Or each fork would copy all of this as it collects garbage.
    if request := serve():
        become(request)
        status = run_wrapper() if sys.argv[0].endswith("kill_at.py") else main()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)  # Tearing down every module takes longer than most commands.
