"""Which model may read a chat. A turn keeps the choice that was in force when it was said."""

from __future__ import annotations

import os

from cuecard.base import jsontext
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.config.settings import Settings
from cuecard.hosts.host import Host

OWN_HOST = "host"


class Provider(Record):
    """Where a host sent a turn. It follows a `|` in the mark, and holds no URL or key."""

    is_recorded: bool = False  # A hook saw the chat's variables, so any others were not set.
    variables: dict[str, str] = {}  # A digest of each that picks a provider.
    endpoint: str = ""  # A digest too.
    model: str = ""

    def has_endpoint(self, url: str) -> bool:
        return self.endpoint in ("", digest(url))


def digest(value: str) -> str:
    return sha(value.rstrip("/"), 8)


def joined(reader: str, provider: Provider) -> str:
    known = {key: value for key, value in provider.to_json().items() if value}
    return f"{reader}|{jsontext.dumps(known)}" if known else reader


def parted(mark: str) -> tuple[str, Provider]:
    reader, _, known = mark.partition("|")
    return reader, Provider.from_json(jsontext.object_in(known))


def with_model(mark: str, model: str) -> str:
    """Add what only the transcript knew. An endpoint reads the turns of any provider."""
    reader, provider = parted(mark)
    if reader not in ("", OWN_HOST):
        return mark
    return joined(reader, provider.replace(model=model))


def for_chat(settings: Settings, host: Host, endpoint: str) -> str:
    """Return the mark for the turns of the chat whose hook this process is."""
    reader = chosen(settings)
    if reader != OWN_HOST:
        return reader
    names = filter(os.environ.get, host.provider_variables)
    provider = Provider(
        is_recorded=True,
        variables={name: digest(os.environ[name]) for name in names},
        endpoint=digest(endpoint) if endpoint else "",
    )
    return joined(reader, provider)


def chosen(settings: Settings) -> str:
    """Return the mark for new turns: none, their own host, or one particular endpoint."""
    if not settings.learn or settings.is_unreadable:
        return ""
    if settings.model_url:
        return "endpoint:" + digest(settings.model_url)
    return OWN_HOST


def account_of(settings: Settings, host: Host) -> str:
    """Say whose model a host's chats would go to, if there is one."""
    if settings.model_url:
        return endpoint_account(settings)
    return host_account(host) if host.model else ""


def endpoint_account(settings: Settings) -> str:
    address = settings.model_url.partition("://")[2].partition("/")[0].rpartition("@")[2]
    return f"the model endpoint at {address}"


def host_account(host: Host) -> str:
    return f"your {host.label} account"


def notice(account: str) -> tuple[str, str]:
    """Return the key and text of what the user must hear before the first call."""
    return f"model {account}", (
        f"Cuecard learns from finished chats in the background, using {account}, within a daily "
        "cap on calls. To turn this off: `cuecard config learn false`, or CUECARD_LEARN=0."
    )
