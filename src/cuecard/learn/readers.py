"""Which model may read a chat. A turn keeps the choice that was in force when it was said."""

from __future__ import annotations

from cuecard.base.digest import sha
from cuecard.config.settings import Settings
from cuecard.hosts.host import Host

OWN_HOST = "host"


def chosen(settings: Settings) -> str:
    """Return the mark for new turns: none, their own host, or one particular endpoint."""
    if not settings.learn or settings.is_unreadable:
        return ""
    if settings.model_url:
        return "endpoint:" + sha(settings.model_url.rstrip("/"), 8)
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
