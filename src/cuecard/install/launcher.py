"""The commands that hosts run."""

from __future__ import annotations

import os

from cuecard.base.shell import quote

INSTALL_FOLDER = ".local/share/cuecard"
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


def plain(python: str, script: str, *args: str) -> str:
    words = (python, "-I", "-S", script, *args)
    return " ".join(quote(word.replace(os.sep, "/")) for word in words)


def hook(python: str, script: str, host: str, *, posix: bool) -> str:
    command = plain(python, script, "hook", "--host", host)
    if not posix:
        return command
    # Python exits with 2 if its script is gone, and to a host that means "block the prompt".
    return f"test ! -f {quote(script)} || {command}"
