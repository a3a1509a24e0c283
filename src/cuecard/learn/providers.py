"""Reaching the provider that a chat went to, from a process that another chat may have started."""

from __future__ import annotations

import os

from cuecard.hosts.model_calls import OutOfReach
from cuecard.learn import readers
from cuecard.learn.readers import Provider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hosts.host import Host, ModelCommand


def environment(
    host: Host, command: ModelCommand, provider: Provider, workspace: str
) -> dict[str, str]:
    """Return this process's variables, with those that pick a provider as the chat had them."""
    sources = command.variable_sources(workspace)
    if not (provider.is_recorded or os.path.isdir(workspace)):
        raise OutOfReach(f"{workspace} is gone, and with it the choice of provider for its chats")
    env = dict(os.environ)
    for name in host.provider_variables:
        values = [source[name] for source in sources if source.get(name)]
        if name in provider.variables:
            values = [one for one in values if readers.digest(one) == provider.variables[name]]
            if not values:
                raise OutOfReach(_differs(host, name))
        elif provider.is_recorded and name not in host.withheld_variables:
            values = []
        env.pop(name, None)
        if values:
            env[name] = values[0]
    moved = host.folder_variable
    if env.get(moved, "") != os.environ.get(moved, ""):
        raise OutOfReach(_differs(host, moved))  # We would read the wrong folder's settings.
    return env


def _differs(host: Host, name: str) -> str:
    return (
        f"these {host.label} chats ran with another {name}: "
        "run `cuecard sync` where it is as it was"
    )
