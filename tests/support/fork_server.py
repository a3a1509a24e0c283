"""Usage: fork_server.py PYZ. Loads the zipapp's modules once, and forks for each command.

It reads a request from each line of standard input, and answers with the exit status.
"""

import gc
import importlib
import json
import os
import pkgutil
import signal
import sys

# The libraries that a command imports only as it makes a request.
LOADED_ON_USE = ("supermemory", "httpcore")


def load(bundle):
    """Unpack and import the zipapp as its `_boot.main` does."""
    sys.path.insert(0, bundle)
    folder = importlib.import_module("_boot").unpacked(bundle)
    sys.path[0] = os.path.join(folder, "site-packages")
    sys._cuecard_bundle = bundle
    package = importlib.import_module("cuecard")
    for module in pkgutil.walk_packages(package.__path__, "cuecard."):
        importlib.import_module(module.name)
    for name in LOADED_ON_USE:
        importlib.import_module(name)
    gc.freeze()  # Or each fork would copy all of this as it collects garbage.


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
    sys.argv[1:] = request["args"]
    signal.alarm(request["timeout"])


if __name__ == "__main__":
    del sys.argv[0]
    load(sys.argv[0])
    if request := serve():
        become(request)
        status = sys.modules["cuecard.__main__"].main()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)  # Tearing down every module takes longer than most commands.
