"""The Supermemory account in force, and the tag that a project writes to. Hooks import this."""

from __future__ import annotations

import os

from cuecard.core import config_files, paths, trust
from cuecard.core.digest import sha
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_str
from cuecard.core.project import NOWHERE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.core.project import Project
    from cuecard.core.settings import Settings

_SIGNAL_KEYS = ("signalExtraction", "signalKeywords", "signalTurnsBefore")


def credentials_path() -> str:
    return paths.home(".supermemory-cursor", "credentials.json")


def own_login_path(key: str) -> str:
    """Return the file which shows that a key came through our `login`, not the old plugin's."""
    return paths.store("journal", f"login-{sha(key, 16)}")


class Account:
    def __init__(self, settings: Settings) -> None:
        saved = {} if settings["apiKey"] else config_files.read_or_empty(credentials_path())
        self.key: str = as_str(settings["apiKey"], saved.get("apiKey")).strip()
        self.source: str = settings.sources["apiKey"] if settings["apiKey"] else credentials_path()
        self.created = as_str(saved.get("createdAt"))
        self.url: str = settings["baseUrl"].rstrip("/")
        self.version: str = settings["apiVersion"]
        self.timeout: float = settings["requestTimeoutMs"] / 1000
        self.fingerprint = sha(f"{self.key}\n{self.url}", 16)
        self.hosts: list[str] = settings["uploadHosts"]
        is_inherited = saved and not os.path.exists(own_login_path(self.key))
        if is_inherited and settings.sources["uploadHosts"] == "default":
            self.hosts = ["cursor"]

    def terms(self, settings: Settings, tag: str) -> Json:
        """Return what an upload must remember of the settings that it was queued under."""
        if not tag:
            return {}
        signals = {key: settings[key] for key in _SIGNAL_KEYS}
        return {"account": self.fingerprint, "tag": tag, "since": self.created, **signals}


def current(settings: Settings) -> Account | None:
    account = Account(settings)
    return account if account.key and not settings.is_unreadable else None


def for_project(settings: Settings, project: Project) -> Account | None:
    account = current(settings)
    return None if account and project.matches(settings["localOnly"]) else account


def problems(settings: Settings) -> list[str]:
    """List what is wrong in the settings and the credentials file."""
    try:
        config_files.read(credentials_path())
    except CuecardError as error:
        return [*settings.problems, str(error)]
    return settings.problems


def claude_file(project: Project) -> str:
    return os.path.join(project.base, ".claude", ".supermemory-claude", "config.json")


def other_agents(project: Project) -> dict[str, dict[str, str]]:
    """Read the tags that Supermemory's plugins for other agents were given."""
    opencode = [
        paths.home(".config", "opencode", "supermemory." + end) for end in ("jsonc", "json")
    ]
    places = {
        "claude": claude_file(project) if project.base else "",
        "codex": paths.home(".codex", "supermemory.json"),
        "opencode": next(filter(os.path.exists, opencode), ""),
    }
    found = {
        agent: {k: v.strip() for k, v in config_files.read_or_empty(path).items() if as_str(v)}
        for agent, path in places.items()
    }
    if trust.withheld(places["claude"], claude_tags(found["claude"])):
        found["claude"] = {}
    return found


def claude_tags(config: Json) -> Json:
    """Return that file's tags under the names that need trust."""
    return {
        "repoContainerTag": as_str(config.get("repoContainerTag")).strip(),
        "userContainerTag": as_str(config.get("personalContainerTag")).strip(),
    }


def canonical_tag(settings: Settings, project: Project) -> str:
    """Return the one tag that is written to. With no project and no override there is none."""
    if settings["repoContainerTag"]:
        return str(settings["repoContainerTag"])
    agents = other_agents(project)
    return as_str(
        agents["claude"].get("repoContainerTag"),
        agents["codex"].get("projectContainerTag"),
        agents["opencode"].get("projectContainerTag"),
        "" if project.tag == NOWHERE else project.tag,
    )
