"""Every tag that a project's memories may be under. Other agents wrote some, quirks and all."""

from __future__ import annotations

import getpass
import socket

from cuecard.base import git, paths
from cuecard.base.digest import sha
from cuecard.base.text import unique
from cuecard.config import tags
from cuecard.config.projects import Project
from cuecard.config.settings import Settings
from cuecard.model.scopes import NOWHERE
from cuecard.remote import rest, sister_plugins
from cuecard.remote.sister_plugins import PluginTags, Sisters


def _machine_user() -> str:
    try:
        return f"{socket.gethostname()}_{getpass.getuser()}"
    except (KeyError, OSError, ImportError):
        return f"{socket.gethostname()}_"


def _prefixed(agent: str, config: PluginTags, kind: str, *hashes: str) -> list[str]:
    prefixes = unique([config.container_tag_prefix, agent])
    return [f"{prefix}_{kind}_{digest}" for digest in hashes for prefix in prefixes]


def _personal(settings: Settings, project: Project, sisters: Sisters, email_hash: str) -> list[str]:
    email = git.ask(project.base, "config", "user.email") or ""
    person = email or paths.env("USER") or paths.env("USERNAME")
    if named := settings.user_container_tag or paths.env("CURSOR_USER_EMAIL"):
        email_hash = sha(named, 16)
    return [
        "cursor_user_" + (email_hash or sha(email or _machine_user(), 16)),
        settings.user_container_tag,
        sisters.claude.personal_container_tag,
        f"user_project_{sha(project.base, 16)}",
        f"claudecode_project_{sha(project.base, 16)}",
        sisters.codex.user_container_tag,
        *_prefixed("codex", sisters.codex, "user", sha(person or socket.gethostname(), 16)),
        sisters.opencode.user_container_tag,
        *_prefixed("opencode", sisters.opencode, "user", sha(person or "anonymous", 16)),
    ]


def _of_repository(settings: Settings, project: Project, sisters: Sisters) -> list[str]:
    base = sha(project.base, 16)
    return [
        "cursor_project_" + sha(settings.project_container_tag or project.base, 16),
        settings.project_container_tag,
        sisters.claude.repo_container_tag,
        "repo_" + tags.slug(project.name),
        sisters.codex.project_container_tag,
        *_prefixed("codex", sisters.codex, "project", base),
        sisters.opencode.project_container_tag,
        *_prefixed("opencode", sisters.opencode, "project", sha(project.workspace, 16), base),
    ]


def for_project(
    settings: Settings, project: Project, canonical: str, email_hash: str = ""
) -> list[str]:
    if project.tag == NOWHERE:
        return [canonical]
    sisters = sister_plugins.read(project)
    found = [
        project.tag,
        *_personal(settings, project, sisters, email_hash),
        *_of_repository(settings, project, sisters),
        *project.tags,
    ]
    return unique([canonical, *filter(rest.is_valid_tag, found)])
