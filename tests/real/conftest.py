import json
import shutil
import sys
from pathlib import Path

import pytest
from support.installed import dist
from support.world import PYTHON, REAL_ENV, ROOT, write


@pytest.fixture
def lab():
    """Return the folder of the agent CLIs that `scripts/test-real` installed for these tests."""
    return Path(REAL_ENV["CUECARD_TEST_LAB"]) / "node_modules/.bin"


@pytest.fixture(autouse=True)
def isolated(request):
    if request.node.get_closest_marker("hosts"):
        assert "HOSTLAB_OUTER_NETNS" in REAL_ENV, "run these through scripts/test-real"


@pytest.fixture
def host_env(lab):
    return {
        "PATH": f"{lab}:/usr/bin:/bin:{shutil.which('node').rpartition('/')[0]}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "GROK_DISABLE_AUTOUPDATER": "1",
        "GROK_TELEMETRY_ENABLED": "0",
    }


@pytest.fixture
def plugin(tmp_path):
    ignored = shutil.ignore_patterns(".git", ".venv", "tests", "src", ".*_cache")
    return shutil.copytree(ROOT, tmp_path / "my plugin", ignore=ignored)


@pytest.fixture
def hold_stops(world):
    """Make each stop that the host does not wait for stand still until the next hook starts.

    The function returns a file, with a line for each stop that was still alive then.
    """
    script = f"""#!/bin/sh
    case $* in
    *--unawaited)
        for _ in $(seq 2000); do rm ~/next 2>/dev/null && break; sleep 0.02; done
        echo alive >>~/stops ;;
    *" hook "*) [ -e {world.store}/state/unawaited.running ] && touch ~/next ;;
    esac
    exec {PYTHON} "$@"
    """

    def hold():
        python = write(world.home / "held", script)
        python.chmod(0o755)
        write(dist(world) / "python", f"{python}\n")
        return write(world.home / "stops", "")

    return hold


@pytest.fixture
def turn(world, lab):
    """Run one turn of a real host, with no network but loopback. Return all its model was sent."""
    world.with_worker()

    def run(host, prompt, *flags, script=(), project=None, home=world.home, env=None):
        dump = world.home.parent / "requests.json"
        ours = {
            k: v
            for k, v in (world.env | (env or {})).items()
            if k.startswith(("SUPERMEMORY", "CUECARD", "MEMORY", "XDG"))
        }
        command = [
            sys.executable,
            ROOT / "tests/hostlab/run_turn.py",
            host,
            "--bin",
            lab / host,
            "--home",
            home,
        ]
        command += [
            "--cwd",
            project or world.project,
            "--prompt",
            prompt,
            "--script",
            json.dumps(script),
            "--dump",
            dump,
        ]
        command += [word for pair in ours.items() for word in ("--env", "=".join(pair))]
        outer = {name: REAL_ENV.get(name) for name in ("PATH", "HOSTLAB_OUTER_NETNS")}
        done = world.spawn([*command, *flags], env=outer)
        assert "never played" not in done.stderr
        world.settle()
        if host == "copilot":
            # It may write a quick turn's rows only after its last hook. A sweep finds them.
            world.run("sync")
        return dump.read_text()

    return run
