"""The Supermemory account in force, and the tag that a project writes to. Hooks import this."""

from __future__ import annotations

import os

from cuecard import hosts
from cuecard.base import config_files, paths
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import first_str
from cuecard.base.record import Record
from cuecard.config.policy import Policy
from cuecard.config.projects import Project
from cuecard.config.settings import Settings
from cuecard.model.chats import Sharing
from cuecard.model.scopes import NOWHERE
from cuecard.store import layout

# The older plugin's login was for this host alone, so it is not taken as consent for the others.
_INHERITED_HOSTS = ["cursor"]


def credentials_path() -> str:
    return paths.home(".supermemory-cursor", "credentials.json")


def own_login_path(key: str) -> str:
    """Return the file which shows that a key came through our `login`, not the old plugin's."""
    return layout.LOGINS.path(sha(key, 16))


def upload_hosts(settings: Settings) -> list[str]:
    if settings.is_set("uploadHosts"):
        return settings.upload_hosts
    return list(hosts.NAMES)


class Account:
    def __init__(self, settings: Settings) -> None:
        self.key = settings.api_key
        self.source = settings.sources["apiKey"]
        self.created = ""
        self.hosts = upload_hosts(settings)
        if not self.key:
            self._read_saved_key(settings)
        self.url = settings.base_url.rstrip("/")
        self.version = settings.api_version
        self.timeout = settings.request_timeout_ms / 1000
        self.fingerprint = sha(f"{self.key}\n{self.url}", 16)

    def _read_saved_key(self, settings: Settings) -> None:
        saved = config_files.read_or_empty(credentials_path())
        self.key = first_str(saved, "apiKey").strip()
        self.source = credentials_path()
        self.created = first_str(saved, "createdAt")
        is_inherited = self.key and not os.path.exists(own_login_path(self.key))
        if is_inherited and not settings.is_set("uploadHosts"):
            self.hosts = _INHERITED_HOSTS


class Link(Record):
    """A project's way to Supermemory."""

    account: Account
    settings: Settings
    tag: str

    def sharing(self, host: str) -> Sharing | None:
        """Return the terms on which a host's chats are uploaded, if they are."""
        if host not in self.account.hosts:
            return None
        return Sharing(
            account=self.account.fingerprint,
            tag=self.tag,
            since=self.account.created,
            signal_extraction=self.settings.signal_extraction,
            signal_keywords=self.settings.signal_keywords,
            signal_turns_before=self.settings.signal_turns_before,
        )


def current(settings: Settings) -> Account | None:
    account = Account(settings)
    if account.key and not settings.is_unreadable:
        return account
    return None


def has_key(settings: Settings) -> bool:
    """Say whether there is a key, even if a broken config file keeps it from use."""
    return bool(Account(settings).key)


def for_sending(permits: Policy) -> Account | None:
    account = current(permits.settings)
    return account if account and permits.may_send else None


def link(permits: Policy) -> Link | None:
    account = for_sending(permits)
    if account and (tag := canonical_tag(permits.settings, permits.project)):
        return Link(account=account, settings=permits.settings, tag=tag)
    return None


def problems(settings: Settings) -> list[str]:
    """List what is wrong in the settings and the credentials file."""
    try:
        config_files.read(credentials_path())
    except CuecardError as error:
        return [*settings.problems, str(error)]
    return settings.problems


def canonical_tag(settings: Settings, project: Project) -> str:
    """Return the one tag that is written to. With no project and no override there is none."""
    from cuecard.remote import sister_plugins

    if chosen := settings.repo_container_tag or sister_plugins.read(project).chosen_tag:
        return chosen
    return "" if project.tag == NOWHERE else project.tag
