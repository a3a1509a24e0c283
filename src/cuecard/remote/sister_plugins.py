"""The tags that Supermemory's own plugins for other agents were given."""

from __future__ import annotations

import os

from cuecard.base import config_files, paths
from cuecard.base.jsontext import Json, as_str
from cuecard.base.record import Record
from cuecard.config import trust
from cuecard.config.projects import Project


class PluginTags(Record, camel_case=True):
    repo_container_tag: str = ""
    project_container_tag: str = ""
    user_container_tag: str = ""
    personal_container_tag: str = ""
    container_tag_prefix: str = ""


class Sisters(Record):
    claude: PluginTags
    codex: PluginTags
    opencode: PluginTags

    @property
    def chosen_tag(self) -> str:
        return (
            self.claude.repo_container_tag
            or self.codex.project_container_tag
            or self.opencode.project_container_tag
        )


def _tags_in(path: str) -> PluginTags:
    found = config_files.read_or_empty(path)
    return PluginTags.from_json({key: as_str(value).strip() for key, value in found.items()})


def project_file(project: Project) -> str:
    """Return the one of their files that a repository can bring along."""
    if not project.base:
        return ""
    return os.path.join(project.base, ".claude", ".supermemory-claude", "config.json")


def needing_trust(project: Project) -> Json:
    """Return that file's tags, under the names of our own settings."""
    found = _tags_in(project_file(project))
    return {
        "repoContainerTag": found.repo_container_tag,
        "userContainerTag": found.personal_container_tag,
    }


def read(project: Project) -> Sisters:
    opencode = paths.home(".config", "opencode", "supermemory.jsonc")
    if not os.path.exists(opencode):
        opencode = opencode.removesuffix("c")
    is_withheld = trust.withheld(project_file(project), needing_trust(project))
    return Sisters(
        claude=PluginTags() if is_withheld else _tags_in(project_file(project)),
        codex=_tags_in(paths.home(".codex", "supermemory.json")),
        opencode=_tags_in(opencode),
    )
