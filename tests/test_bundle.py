"""The zipapp, its cache, the launcher, and the check against drift."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import zipapp
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.world import PYTHON, PYZ, REAL_ENV, ROOT, read_json, write

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell or flock")
HOOK = read_json(ROOT / "hooks.json")["hooks"]["sessionStart"][0]["command"]
CLAUDE_HOOK = read_json(ROOT / ".claude-plugin/hooks.json")["hooks"]["Stop"][0]["hooks"][0][
    "command"
]
SERVER = read_json(ROOT / "mcp.json")["mcpServers"]["cuecard"]


def place_plugin(folder):
    shutil.copytree(PYZ.parent, folder / "dist")
    return str(folder)


def test_it_is_small_and_pure():
    with zipfile.ZipFile(PYZ) as archive:
        names = archive.namelist()
    assert PYZ.stat().st_size < 2_000_000
    assert not [name for name in names if name.endswith((".so", ".pyd", ".dll", ".dylib"))]
    assert {
        f"site-packages/{name}/__init__.py" for name in ("httpx", "supermemory", "platformdirs")
    } <= set(names)


def test_twenty_first_runs_then_a_damaged_and_a_deleted_cache(world):
    cache = world.home / "fresh"
    world.env |= {"XDG_CACHE_HOME": str(cache), "LOCALAPPDATA": str(cache)}
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda n: world.run("remember", "--always", f"rule {n}"), range(20)))
    (unpacked,) = cache.rglob("site-packages")
    shutil.rmtree(unpacked / "cuecard/notes")
    write(unpacked / "cuecard/hooks/main.py", "")
    assert world.chat().start().count("- rule") == 20
    shutil.rmtree(unpacked / "platformdirs")
    world.run("remember", "more")
    shutil.rmtree(cache)
    assert len(world.json("list")) == 21


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:20_000].ljust(len(data), b"\0"),
    ],
    ids=["empty", "cut", "zeroed"],
)
def test_a_hook_mends_its_compiled_code(world, damage):
    world.run("remember", "--always", "Use tabs")
    world.env |= dict.fromkeys(("XDG_CACHE_HOME", "LOCALAPPDATA"), str(world.home / "fresh"))
    world.chat().start()
    (path,) = (world.home / "fresh").rglob("hooks.*-*[0-9a-f]")
    damaged = write(path, damage(path.read_bytes())).read_bytes()
    assert "Use tabs" in world.chat().start()
    mended = path.read_bytes()
    assert "Use tabs" in world.chat().start()
    assert damaged != mended == path.read_bytes()


def test_the_cache_is_used_though_its_disk_keeps_another_time(world):
    code = "import runpy, sys, time; now = time.time; time.time = lambda: now() - 600; "
    code += "del sys.argv[0]; runpy.run_path(sys.argv[0], run_name='__main__')"
    world.command[3:3] = ["-c", code]
    world.env |= dict.fromkeys(("XDG_CACHE_HOME", "LOCALAPPDATA"), str(world.home / "fresh"))
    world.run("--version")
    assert list((world.home / "fresh").rglob("*.pyc"))


def another_build(world, number):
    data = PYZ.read_bytes()
    return write(
        world.home / f"{number}.pyz", data.replace(data[-38:-22], str(number).encode() * 16)
    )


def empty_build(world, number):
    """Return a zipapp with the real start-up, and next to nothing to unpack."""
    path = world.home / f"{number}.pyz"
    with zipfile.ZipFile(PYZ) as real, zipfile.ZipFile(path, "w") as archive:
        for name in real.namelist():
            if not name.startswith("site-packages/"):
                archive.writestr(name, real.read(name))
        archive.writestr("site-packages/cuecard/__main__.py", "def main(): return 0")
        archive.infolist()[-1].comment = str(number).encode() * 16
    return path


def test_hosts_on_different_builds_leave_each_other_their_caches(world):
    world.env |= dict.fromkeys(("XDG_CACHE_HOME", "LOCALAPPDATA"), str(world.home / "fresh"))
    for number in range(9):
        world.spawn([*world.command[:3], empty_build(world, number)])
    kept = {path.parent.name[0] for path in (world.home / "fresh").rglob("all")}
    assert kept == set("12345678")


def test_it_runs_where_no_cache_can_be_written(world, service):
    blocked = str(write(world.home / "a-file", ""))
    world.env |= {
        "XDG_CACHE_HOME": blocked,
        "LOCALAPPDATA": blocked,
        "SUPERMEMORY_API_VERSION": "v5",
    }
    world.log_in(service)
    assert "connected" in world.run("status").stdout
    world.run("remember", "Prettier formats everything.")
    assert "Prettier" in world.chat().prompt("does prettier format the docs too?")


@posix
def test_old_caches_are_pruned_but_never_under_a_running_process(world):
    world.env["XDG_CACHE_HOME"] = str(world.home / "fresh")
    build = PYZ.read_bytes()[-38:-22]
    older = [another_build(world, number) for number in (1, 2)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*world.command[:3], older[0], "mcp"], env=world.env, **pipes) as running:
        running.stdin.write(b'{"id": 1, "method": "ping"}\n')
        running.stdin.flush()
        running.stdout.readline()
        world.spawn([*world.command[:3], older[1], "--version"])
        for path in world.home.glob("fresh/cuecard/*/all"):
            os.utime(path, (1e9, 1e9))
        world.run("--version")
        assert {path.parent.name for path in world.home.glob("fresh/cuecard/*/all")} == {
            "1" * 16,
            build.decode(),
        }


@posix
@pytest.mark.parametrize(
    "shell",
    ["sh", "bash", *(pytest.param(name, marks=pytest.mark.real) for name in ("zsh", "fish"))],
)
@pytest.mark.parametrize(
    "where",
    [
        "text",
        "CURSOR_PLUGIN_ROOT",
        "CLAUDE_PLUGIN_ROOT",
        "GROK_PLUGIN_ROOT",
        ".cursor/plugins/cache/m/x/abc",
        ".grok/installed-plugins/x",
        ".grok/plugins/x",
        ".claude/plugins/cache/m/x/1.0.0",
    ],
)
def test_the_committed_command_finds_the_plugin(world, shell, where):
    world.run("remember", "--always", "Use tabs")
    for module in ("json", "os", "glob", "zipimport"):
        write(world.project / f"{module}.py", "raise SystemExit('the repository ran')")
    root = place_plugin(world.home / (where if where[0] == "." else "my plugins/cué card"))
    env = {
        "CURSOR_PLUGIN_ROOT": "${CURSOR_PLUGIN_ROOT}",
        **({where: root} if where.isupper() else {}),
    }
    # Fish cannot parse `${...}`, so it gets the command as Cursor leaves it.
    filled = HOOK.replace("${CURSOR_PLUGIN_ROOT}", root if where == "text" else "")
    for command in (
        [filled] if where == "text" else [filled if shell == "fish" else HOOK, CLAUDE_HOOK]
    ):
        payload = json.dumps(world.chat("cursor").payload("SessionStart"))
        assert "Use tabs" in world.spawn([shell, "-c", command], text=payload, env=env).stdout


@posix
def test_a_here_document_feeds_the_hook(world):
    payload = json.dumps(world.chat("cursor").payload("UserPromptSubmit", prompt="it's $HOME"))
    command = f"{HOOK} <<'CURSOR_HOOK_EOF'\n{payload}\nCURSOR_HOOK_EOF"
    assert (
        world.spawn(["sh", "-c", command], env={"CURSOR_PLUGIN_ROOT": str(ROOT)}).stdout
        == '{"continue":true}\n'
    )


@posix
def test_the_newest_version_wins(world):
    for version, folder in (
        ("0.10.0", ".claude/plugins/cache/m/x/a"),
        ("0.9.0", ".cursor/plugins/local/x"),
    ):
        root = world.home / folder
        write(root / ".claude-plugin/plugin.json", {"version": version})
        write(root / "dist/start.py", PYZ.with_name("start.py").read_bytes())
        write(root / "dist/source/__main__.py", f"print({version!r}, flush=True)")
        shutil.copy(ROOT / "bundle/_newest.py", root / "dist/source")
        zipapp.create_archive(root / "dist/source", root / "dist/cuecard.pyz")
    assert world.spawn(["sh", "-c", HOOK]).stdout == "0.10.0\n"


@posix
def test_with_no_root_or_a_broken_one_a_hook_is_silent_and_the_server_says_why(world):
    done = world.spawn(["sh", "-c", HOOK])
    assert done.stdout + done.stderr == ""
    assert "no plugin folder" in world.spawn([SERVER["command"], *SERVER["args"]], status=1).stderr
    place_plugin(world.home / ".grok/plugins/x")
    write(world.home / ".grok/plugins/x/dist/cuecard.pyz", "broken")
    assert world.spawn(["sh", "-c", HOOK]).stdout == ""


@posix
def test_every_command_line_that_the_agent_reads_runs_from_any_folder(world, service, model):
    from bundle import host_files

    env = {"CLAUDE_PLUGIN_ROOT": place_plugin(world.home / ".cursor/plugins/local/renamed")}
    texts = [
        path.read_text("utf-8") for path in [ROOT / "README.md", *host_files.agent_files(ROOT)]
    ]
    lines = [line for text in texts for line in re.findall(r"python3 (?:-I -c|\"\$)[^`\n]*", text)]
    assert len(lines) >= 8
    for line in lines:
        world.log_in(service, inherited=True)
        status = int("--answer" in line)  # No request waits for it here.
        done = world.spawn(["sh", "-c", line], cwd=world.home, env=env, status=status)
        assert done.stdout or done.stderr


def test_check_dist_names_what_drifted(world, tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(
        ROOT, clone, ignore=shutil.ignore_patterns(".git", ".venv", "tests", ".*_cache")
    )
    for name in ("src/cuecard/base/clock.py", "bundle/requirements.lock", "hooks.json"):
        write(clone / name, (clone / name).read_bytes() + b"\n")
    with zipfile.ZipFile(clone / "dist/cuecard.pyz", "a") as archive:
        archive.writestr("site-packages/extra.py", "")
    done = subprocess.run(
        [sys.executable, "check_dist.py"], cwd=clone, env=REAL_ENV, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stdout.splitlines()[:-1] == [
        "unexpected: site-packages/extra.py", "changed: requirements.lock",
        "changed: site-packages/cuecard/base/clock.py", "changed: hooks.json (generated)",
    ]  # fmt: skip


def test_the_zipapp_alone_runs_the_demo(world):
    lone = shutil.copy(PYZ, world.home / "lone.pyz")
    assert world.spawn([PYTHON, lone, "demo"]).stdout.count("freshCart") >= 2
    assert not world.store.exists()


@posix
def test_nothing_is_written_to_the_plugin_folder(world):
    root = world.home / "plugin"
    env = {"CURSOR_PLUGIN_ROOT": place_plugin(root), "XDG_CACHE_HOME": str(world.home / "fresh")}
    for path in (root / "dist/cuecard.pyz", root / "dist", root):
        path.chmod(0o555)
    payload = json.dumps(world.chat("cursor").payload("UserPromptSubmit", prompt="hi"))
    assert world.spawn(["sh", "-c", HOOK], text=payload, env=env).stdout == '{"continue":true}\n'
    left = {path.name for path in root.rglob("*")}
    assert left == {"dist", "cuecard.pyz", "launch.sh", "start.py"}


@pytest.mark.parametrize(
    "change",
    [
        "import _json; _json.make_scanner = None",
        "import _json; _json.make_encoder = None",
        "sys.modules['_json'] = None",
        "import _sqlite3, sqlite3; del _sqlite3.connect",
        "sys.modules['_sha256'] = sys.modules['_sha2'] = sys.modules['_blake2'] = None",
    ],
)
def test_hooks_work_when_a_private_module_changes(world, change):
    world.run("remember", "--always", "Use tabs")
    world.run("remember", "Prettier formats everything.")
    code = f"import runpy, sys; {change}; del sys.argv[0]; "
    code += "runpy.run_path(sys.argv[0], run_name='__main__')"
    world.command[3:3] = ["-c", code]
    assert "Use tabs" in world.chat().start()
    assert "Prettier" in world.chat().prompt("does prettier format the docs too?")
    assert world.errors() == []


def test_an_old_python_can_get_as_far_as_the_message():
    # Before 3.8, Python looks for a zip's closing record in the last 22 bytes alone.
    assert PYZ.read_bytes()[-22:].startswith(b"PK\x05\x06")
    with zipfile.ZipFile(PYZ) as archive:
        for name in ("__main__.py", "start.py", "_newest.py"):
            ast.parse(archive.read(name), feature_version=(3, 5))
