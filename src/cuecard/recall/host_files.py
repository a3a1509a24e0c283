"""What a host tells its agent by itself, from AGENTS.md and its like."""

from __future__ import annotations

import os

from cuecard.base import files, paths
from cuecard.base.errors import CuecardError
from cuecard.base.limits import MB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.config.projects import Project
    from cuecard.hosts.host import Host
    from cuecard.model.notes import Note

_MOST_MENTIONS = 10
_LEADS = ("from now on ", "going forward ", "please ")
_MARKS = str.maketrans(dict.fromkeys("`*_\\\"'’,.!;:", " "))


def _paths(host: Host, project: Project) -> list[str]:
    found = []
    skips = host.skips_file
    for folder in paths.upwards(project.workspace):
        found += [os.path.join(folder, *name.split("/")) for name in host.project_files]
        if folder == project.root:
            break
    read = [path for path in filter(os.path.exists, found) if not (skips and skips(path))]
    return read + [host.folder(name) for name in host.user_files]


def _read(path: str) -> str:
    try:
        return files.read_text(path) if 0 < files.size(path) < MB else ""
    except (OSError, CuecardError):
        return ""  # Saying a rule twice does no harm.


def _mentioned(path: str, text: str) -> list[str]:
    names = [word[1:] for word in text.split() if word[0] == "@" and word.endswith(".md")]
    folder = os.path.dirname(path)
    return [os.path.join(folder, os.path.expanduser(name)) for name in names[:_MOST_MENTIONS]]


def _sentences(text: str) -> set[str]:
    """Whole sentences are compared, as "use npm" is a part of "never use npm"."""
    found = set()
    for sentence in text.lower().split(". "):
        words = " ".join(sentence.translate(_MARKS).split()).lstrip("-+0123456789) ")
        for lead in _LEADS:
            words = words.removeprefix(lead)
        found.add(words)
    return found - {""}


def _passages(text: str) -> list[str]:
    """Return each line, and each bullet or paragraph with its wrapped lines joined."""
    lines = [line.strip() for line in text.split("\n")]
    joined = [""]
    for line in lines:
        if line[:1].isalpha() or line[:1] in ("`", "("):
            joined[-1] += " " + line
        else:
            joined.append(line)
    return lines + joined


def without_known(rules: list[Note], host: Host, project: Project) -> list[Note]:
    if not rules:
        return []
    texts = []
    for path in _paths(host, project):
        texts.append(text := _read(path))
        if host.follows_mentions and "@" in text:
            texts += map(_read, _mentioned(path, text))
    known = _sentences(". ".join(_passages("\n\n".join(texts))))
    if not known:
        return rules
    return [rule for rule in rules if not _sentences(rule.text) <= known]
