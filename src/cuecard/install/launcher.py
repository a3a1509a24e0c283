"""The commands that hosts run."""

from __future__ import annotations

import os

from cuecard.base import paths
from cuecard.base.shell import quote
from cuecard.hosts.hook_entries import MOMENT, Commands

INSTALL_FOLDER = ".local/share/cuecard"
SCRIPT = "launch.sh"
WINDOWS_SCRIPT = "launch.cmd"
# Unquoted, this is the same program to every shell, whatever the home folder's name is.
_INSTALLED = f"~/{INSTALL_FOLDER}/dist/"
# Where hosts keep their plugins.
PLUGIN_FOLDERS = (".cursor/plugins", ".grok/installed-plugins", ".grok/plugins", ".claude/plugins")
_GLOBBED = (".cursor/plugins", ".grok/*plugins", ".claude/plugins", INSTALL_FOLDER)
# How skills and commands name us. A host fills the variable in, or else `install` does.
IN_SKILLS = 'python3 "${CLAUDE_PLUGIN_ROOT}/dist/cuecard.pyz"'

# For a plugin's JSON, which cannot know its own path. It finds the copies, and `start.py` takes the
# newest. With no `$`, `!`, backslash or double quote, every shell passes it on unchanged.
_DISCOVERY = (
    "import os,sys",
    "roots=sys.argv[2:]+[os.getenv(h+'_PLUGIN_ROOT','') for h in('CURSOR','CLAUDE','GROK')]",
    "zips=[r+'/dist/cuecard.pyz' for r in roots if os.path.isfile(r+'/dist/cuecard.pyz')][:1] or "
    f"[z for d in{repr(_GLOBBED).replace(' ', '')} for n in range(5) for z in "
    "__import__('glob').glob(os.path.expanduser('~/'+d)+'/*'*n+'/dist/cuecard.pyz')]",
    "zips or sys.exit(0 if 'hook' in sys.argv else 'cuecard: no plugin folder was found')",
    # Last, so that the standard library wins. A lone zipapp has `start.py` inside it.
    "sys.path+=[*map(os.path.dirname,zips),*zips]",
    "import start",
    "start.newest(zips)",
)
DISCOVERY_ARGUMENTS = ["-I", "-S", "-B", "-c", ";".join(_DISCOVERY)]


def discovering_hook() -> str:
    *flags, code = DISCOVERY_ARGUMENTS
    return f'python3 {" ".join(flags)} "{code}" hook'


def in_plugin(host: str, *, is_run_by_sh: bool) -> Commands:
    """A POSIX shell goes to the launcher. PowerShell has no `eval`, and goes on to the discovery.

    So does Cursor, which runs others' plugins, and may feed only a line's last command.
    """
    folder = "$CLAUDE_PLUGIN_ROOT/dist"
    script = f'"{folder}/{SCRIPT}"'
    arguments = f"hook {host} {MOMENT}"
    run = f"exec sh {script} {arguments}"
    if is_run_by_sh:  # A second shell would double the time of most hooks.
        run = f'{{ set -- {arguments}; cuecard_dist="{folder}"; . {script}; }}'
    posix = f'test -n "$CURSOR_VERSION" || test ! -f {script} || {run}'
    gated = f"eval '{posix}'; {discovering_hook()}"
    return Commands(always=discovering_hook(), gated=gated)


def plain(python: str, script: str, *args: str) -> str:
    words = (python, "-I", "-S", script, *args)
    return " ".join(quote(word.replace(os.sep, "/")) for word in words)


def installed(host: str, *, posix: bool, has_key: bool = False) -> Commands:
    if not posix:
        return Commands(always=f"{_INSTALLED}{WINDOWS_SCRIPT} hook --host {host}")
    script = _INSTALLED + SCRIPT
    # To some hosts, a hook that is gone means "block the prompt".
    command = f"test ! -x {script} || {script} hook {host} {MOMENT}"
    return Commands(always=command, gated=command, awaits_searches=has_key)


def windows_script(python: str, target: str) -> bytes:
    """`cmd` reads a script in the console's code page, so the user's name must not be in it."""
    python, target = (path.replace(paths.home(), "%USERPROFILE%") for path in (python, target))
    return f'@"{python}" -I -S "{target}" %*\r\n'.encode()
