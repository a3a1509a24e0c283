"""What in a note has the form of a file, a symbol or a script.

Form alone proves nothing: a name counts only once the repository is seen to have it.
"""

from __future__ import annotations

import re

from cuecard.base import paths
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.model.notes import Note

# By the program that runs a script, the file that defines it.
MANIFESTS = {
    "npm": "package.json",
    "pnpm": "package.json",
    "yarn": "package.json",
    "bun": "package.json",
    "composer": "composer.json",
    "make": "makefile",
    "just": "justfile",
}
_URL = re.compile(r"\b\w+://\S+")
_PATH = re.compile(r"[\w.@~/\\-]+")
_ASCII_PATH = re.compile(_PATH.pattern, re.ASCII)  # Chinese and Japanese put no space round it.
_FILE = re.compile(r".*\w/.*|.*\.[A-Za-z]\w*|[A-Z]\w+file")
_WORD = re.compile(r"\b[A-Za-z_]\w{3,}", re.ASCII)
# Two humps are too few in prose, where they are mostly a product's name.
_SYMBOL = re.compile(r"\w*[^_]_[^_]\w*|_?[a-z]{2,}\d*[A-Z][a-z]\w*|(?:[A-Z][a-z\d]+){3,}")
_HUMP = re.compile(r"[a-z\d][A-Z]")
_SCRIPT = re.compile(
    rf"\b({'|'.join(MANIFESTS)})(?: (?:--filter|-F|-C|--prefix|workspace) \S+| -\S+)*"
    r"(?: run(?:-script)?)? (\w(?:[\w:./-]*\w)?)",
    re.ASCII,
)


class Name(Record):
    written: str  # As the note has it.
    kind: str  # "file", "symbol", or the manifest of a script.
    sought: str

    @property
    def key(self) -> str:
        return f"{self.kind} {self.sought}"


def cited_by(note: Note) -> list[Name]:
    text = _URL.sub(" ", redact(note.text))
    files = [name for name in _files(text) if not _is_banned(name, note)]
    return list({name.key: name for name in files + _symbols(text) + _scripts(text)}.values())


def _is_banned(name: Name, note: Note) -> bool:
    return any(paths.matches(pattern, name.sought) for pattern in note.guard_paths)


def _files(text: str) -> list[Name]:
    found = []
    for word in _PATH.findall(text) + _ASCII_PATH.findall(text):
        written = word.rstrip(".")
        path = written.replace("\\", "/").removeprefix("./")
        if _FILE.fullmatch(path) and not path.startswith(("/", "~", "../")):
            found.append(Name(written=written, kind="file", sought=path.rstrip("/")))
    return found


def _symbols(text: str) -> list[Name]:
    found = []
    for place, part in enumerate(text.split("`")):
        is_code = place % 2 == 1
        for path in _ASCII_PATH.finditer(part):
            if "/" in path[0] or "\\" in path[0]:
                continue
            for word in _WORD.finditer(part, path.start(), path.end()):
                if _is_symbol(word[0], part[word.end() : word.end() + 2], is_code=is_code):
                    found.append(Name(written=word[0], kind="symbol", sought=word[0]))
    return found


def _is_symbol(word: str, after: str, *, is_code: bool) -> bool:
    if after.startswith(".") and after[1:].isalpha():
        return False  # It may be a file's stem, which no code need mention.
    return after == "()" or bool(_SYMBOL.fullmatch(word) or (is_code and _HUMP.search(word)))


def _scripts(text: str) -> list[Name]:
    return [
        Name(written=call[0], kind=MANIFESTS[call[1]], sought=call[2])
        for call in _SCRIPT.finditer(text)
    ]
