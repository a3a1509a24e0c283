"""Every tag that a project's memories may be under. Other agents wrote some, quirks and all."""

from __future__ import annotations

import getpass
import socket

from cuecard.core import git, paths, tags
from cuecard.core.digest import sha
from cuecard.core.project import NOWHERE, Project
from cuecard.core.settings import Settings
from cuecard.remote import account, rest


def _machine_user() -> str:
    try:
        return f"{socket.gethostname()}_{getpass.getuser()}"
    except (KeyError, OSError, ImportError):
        return f"{socket.gethostname()}_"


def for_project(
    settings: Settings, project: Project, canonical: str, email_hash: str = ""
) -> list[str]:
    if project.tag == NOWHERE:
        return [canonical]
    agents, base = account.other_agents(project), sha(project.base, 16)
    claude, codex, opencode = agents["claude"], agents["codex"], agents["opencode"]
    email = git.ask(project.base, "config", "user.email") or ""
    person = email or paths.env("USER") or paths.env("USERNAME")
    user_tag, project_tag = settings["userContainerTag"], settings["projectContainerTag"]
    named = user_tag or paths.env("CURSOR_USER_EMAIL")
    cursor_user = sha(named, 16) if named else email_hash or sha(email or _machine_user(), 16)

    def of_agent(name: str, config: dict[str, str], kind: str, *hashes: str) -> list[str]:
        prefixes = filter(None, (config.get("containerTagPrefix"), name))
        spelled = [[f"{prefix}_{kind}_{digest}" for digest in hashes] for prefix in prefixes]
        return [
            config.get(f"{kind}ContainerTag", ""),
            *(tag for row in zip(*spelled) for tag in row),
        ]

    found = [
        project.tag,
        "cursor_user_" + cursor_user,
        user_tag,
        claude.get("personalContainerTag", ""),
        f"user_project_{base}",
        f"claudecode_project_{base}",
        *of_agent("codex", codex, "user", sha(person or socket.gethostname(), 16)),
        *of_agent("opencode", opencode, "user", sha(person or "anonymous", 16)),
        "cursor_project_" + sha(project_tag or project.base, 16),
        project_tag,
        claude.get("repoContainerTag", ""),
        "repo_" + tags.slug(project.name),
        *of_agent("codex", codex, "project", base),
        *of_agent("opencode", opencode, "project", sha(project.workspace, 16), base),
        *project.tags,
    ]
    return list(dict.fromkeys([canonical, *filter(rest.is_valid_tag, found)]))
