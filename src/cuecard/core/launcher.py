"""The one line that hosts run to find the plugin and start it in the same process.

It has no `$`, `!`, backslash or double quote, so that every shell passes it on unchanged.
"""

from __future__ import annotations

INSTALL_FOLDER = ".local/share/cuecard"
SEARCHED = (
    ".cursor/plugins",
    ".grok/installed-plugins",
    ".grok/plugins",
    ".claude/plugins",
    INSTALL_FOLDER,
)

_STATEMENTS = (
    "import os,sys",
    "A=sys.argv;P=os.path;Z='/dist/cuecard.pyz';H=A[1:2]==['hook']",
    # Exit status 2 would block the user's prompt, so nothing may fail a hook.
    "H and setattr(sys,'excepthook',lambda*e:os._exit(0))",
    "S=H or A[1:2]==['mcp']",
    "G=[os.getenv(h+'_PLUGIN_ROOT','') for h in('CURSOR','CLAUDE','GROK')]",
    "R=[r.replace(Z,'') for r in A[2:]*S+G if r and chr(36)+'{' not in r]",
    "R=[r for r in R if P.isfile(r+Z)]",
    # `glob` and `re` are slow to import, so only a search pays for them.
    "g=R or __import__('glob');x=R or __import__('re')",
    "N=lambda t:[int(n) for n in x.findall('[0-9]+',t)]",
    "M=lambda r:''.join(open(m,errors='replace').read() "
    "for m in g.glob(g.escape(r)+'/.c*-plugin/plugin.json'))",
    "K=lambda r:(N(''.join(x.findall('.version.: *.([0-9.]+)',M(r))[:1])),"
    "N(''.join(x.findall('^v?[0-9]+[.][0-9.]+',P.basename(r)))),P.getmtime(r+Z))",
    f"R=R or sorted([p[:-len(Z)] for d in{SEARCHED!r} for n in range(5) "
    "for p in g.glob(g.escape(P.expanduser('~/'+d))+'/*'*n+Z)],key=K,reverse=True)",
    "R or sys.exit(0 if H else 'cuecard: no plugin folder with dist/cuecard.pyz was found. "
    "Run python3 dist/cuecard.pyz install from the plugin folder.')",
    "A[0]=R[0]+Z;S and A.__delitem__(slice(2,None))",
    # Listing the zip takes a quarter of a hook's time, so the build stores `__main__` first.
    "B=open(A[0],'rb').read(65536)",
    "exec(B[64:64+B[41]+256*B[42]] if B[53:64]==b'__main__.py' and not B[31] else "
    "__import__('zipimport').zipimporter(A[0]).get_code('__main__'),{'__name__':'__main__'})",
)
LINE = ";".join(_STATEMENTS)
ARGUMENTS = ["-I", "-S", "-c", LINE]


def shell_command(*args: str, python: str = "python3") -> str:
    """Return the command as one simple shell command."""
    return " ".join([quote(python), "-I -S -c", f'"{LINE}"', *map(quote, args)])


def quote(word: str) -> str:
    """Quote a word so that POSIX shells and PowerShell read it alike, where they can."""
    if word.isascii() and all(c.isalnum() or c in "/._-:+" for c in word):
        return word
    if "'" not in word:
        return f"'{word}'"
    return '"' + "".join("\\" + c if c in '"$`\\' else c for c in word) + '"'
