"""The index of a host's own memory, which it loads into each chat by itself."""

from __future__ import annotations

from cuecard.base import files
from cuecard.base.limits import MB
from cuecard.base.text import gist
from cuecard.config.projects import Project
from cuecard.hosts.host import Host
from cuecard.model.hits import Hit

_LOADED_LINES = 200


def without_loaded(hits: list[Hit], host: Host, project: Project) -> list[Hit]:
    """A topic's own file is not loaded, so its note is still given."""
    index = host.folder(host.memory_index(project.base)) if host.memory_index else ""
    if not 0 < files.size(index) < MB:
        return hits
    lines = files.read_text(index).split("\n")[:_LOADED_LINES]
    loaded = tuple(f": {gist(line[2:])}" for line in lines if line.startswith(("- ", "* ")))
    # An imported bullet stands after its headings.
    return [hit for hit in hits if not f": {gist(hit.text)}".endswith(loaded)]
