"""A bug leaves its traceback in a log, without the user's words, and the user hears where."""

import json
import re
import threading
import urllib.error
import urllib.request

import pytest
from support.world import PYTHON, ROOT, write

from cuecard.config import projects
from cuecard.viewer.server import Viewer

PRIVATE = "the merger closes on Friday"
# Runs an entry point, with a bug in every reading of a file.
WITH_A_BUG = f"""
import sys
sys.path.insert(0, {str(ROOT / "src")!r})
from cuecard.base import files
from cuecard.cli.main import run_command
from cuecard.hooks.main import run_hook
from cuecard.mcp.server import Server
from cuecard.worker.lanes import run_detached

def bug(*_):
    raise KeyError({PRIVATE!r})

files.read_text = bug
"""
PROMPT = {"hook_event_name": "UserPromptSubmit", "session_id": "one", "prompt": "hello"}
CALL = {"jsonrpc": "2.0", "id": 1, "method": "resources/read", "params": {}}


def crash(world, call, given=None, status=0):
    script = write(world.home / "with_a_bug.py", f"{WITH_A_BUG}\nsys.exit({call})")
    return world.spawn([PYTHON, "-B", script], text=json.dumps(given) + "\n", status=status)


def check_log(world, name):
    logged = (world.store / f"state/{name}.log").read_text()
    assert "error: unexpected KeyError" in logged
    assert len(re.findall(r"^ +\S+\.py:\d+ in \S+$", logged, re.MULTILINE)) > 1
    assert PRIVATE not in logged


def test_a_command(world):
    done = crash(world, "run_command(['search', 'redis'])", status=1)
    assert done.stderr.endswith(f"{world.store / 'state/cli.log'}\n")
    assert PRIVATE not in done.stderr
    check_log(world, "cli")


def test_a_hook(world):
    crash(world, "run_hook(['--host', 'claude'])", PROMPT)
    check_log(world, "hook")


def test_the_worker(world):
    crash(world, "run_detached()")
    check_log(world, "capture")


def test_the_mcp_server(world):
    done = crash(world, "Server().serve()", CALL)
    assert json.loads(done.stdout)["error"]["message"].endswith("remote.log")
    check_log(world, "remote")


def test_the_viewer(world, monkeypatch):
    def bug(request):
        raise KeyError(PRIVATE)

    with Viewer(projects.find(str(world.project))) as viewer:
        monkeypatch.setitem(viewer.api.reads, "bug", bug)
        threading.Thread(target=viewer.handle_request).start()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError) as refusal:
            opener.open(viewer.url.replace("/?", "/api/bug?"))
        with refusal.value as reply:
            assert json.load(reply)["error"].endswith("viewer.log")
    check_log(world, "viewer")
