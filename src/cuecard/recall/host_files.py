"""What a host tells its agent by itself, from AGENTS.md and its like."""

from __future__ import annotations

import os

from cuecard.base import files, paths
from cuecard.base.errors import CuecardError
from cuecard.base.limits import MB
from cuecard.base.text import gist
from cuecard.config.projects import Project
from cuecard.hosts.host import Host
from cuecard.model.agents_marks import SHARED_END, SHARED_HEADING, SHARED_START
from cuecard.model.notes import Note

_MOST_MENTIONS = 10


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


def _stated(text: str) -> set[str]:
    """Return the bullets that stand with nothing to qualify them.

    A heading or a sentence may retire or narrow the list below it, and code cannot read that. So
    only a file that is a bare list counts, or the section that `share` wrote.
    """
    before, _, rest = text.partition(SHARED_START)
    section, is_closed, _ = rest.partition(SHARED_END)
    is_aside = before.count("```") % 2 or before.count("~~~") % 2
    is_aside = is_aside or before.rfind("<!--") > before.rfind("-->")
    if is_closed and not is_aside:
        text = section.replace(SHARED_HEADING, "", 1)
    lines = [line for line in text.split("\n") if line.strip()]
    if not all(line.startswith(("- ", "* ")) and not line.rstrip().endswith(":") for line in lines):
        return set()
    return {gist(line[2:].partition(" <!-- from ")[0].replace("\\<", "<")) for line in lines}


def stated(host: Host, project: Project) -> set[str]:
    """Return the gist of each rule that the host gives by itself."""
    texts = []
    for path in _paths(host, project):
        texts.append(text := _read(path))
        if host.follows_mentions and "@" in text:
            texts += map(_read, _mentioned(path, text))
    return {rule for text in texts for rule in _stated(text)}


def without_known(rules: list[Note], host: Host, project: Project) -> list[Note]:
    known = stated(host, project)
    return [rule for rule in rules if gist(rule.text) not in known]
