"""Choosing the model for a chat, and calling it within the daily cap."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cuecard.core import notices, project
from cuecard.core.errors import CuecardError
from cuecard.core.redact import redact
from cuecard.core.settings import Settings, global_path
from cuecard.hosts import HOSTS
from cuecard.learn import host_cli, route, usage

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Host


class Waiting(CuecardError):
    """Work cannot be done yet. That is no failure."""


class OutOfCalls(Waiting):
    """Nothing more can be done today."""


@dataclass
class Run:
    """One round of learning: who asked for it, and how it went."""

    # Reaches the user, when there is one at the terminal.
    tell: Callable[[str], None] | None = None
    done: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    errors: list[Exception] = field(default_factory=list)


@dataclass
class Model:
    settings: Settings
    # None stands for the endpoint.
    host: Host | None

    @property
    def account(self) -> str:
        return route.host_account(self.host) if self.host else route.endpoint_account(self.settings)

    @property
    def mark(self) -> str:
        return route.OWN_HOST if self.host else route.chosen(self.settings)

    @property
    def room(self) -> int:
        """Return how many characters of chat a call may hold. An endpoint may be a small model."""
        return 48_000 if self.host else 12_000

    def ask(self, run: Run, instructions: str, text: str, schema: Json) -> str:
        key, notice = route.notice(self.account)
        if not notices.was_told(key):
            if not run.tell:
                notices.post(key, notice)
                raise Waiting(
                    f"you have yet to be told that it uses {self.account}: start a chat, or run "
                    "`cuecard sync`"
                )
            run.tell(notice)
            notices.mark_told(key)
        if usage.today()["calls"] >= self.settings["dailyCalls"]:
            raise OutOfCalls(
                f"the daily cap of {self.settings['dailyCalls']} model calls is reached "
                "(dailyCalls)"
            )
        usage.add(calls=1)
        if self.host:
            answer, tokens = host_cli.ask(
                self.host, self.settings, f"{instructions}\n\n{redact(text)}"
            )
        else:
            from cuecard.learn import endpoint

            answer, tokens = endpoint.ask(self.settings, instructions, redact(text), schema)
        usage.add(tokens=tokens)
        return answer


def choose(workspace: str, host_name: str, mark: str, *, attended: bool = False) -> Model:
    """Return the model that may read a chat, or raise Waiting with the reason."""
    settings, place = Settings(workspace), project.find(workspace)
    if not route.chosen(settings) or place.matches(settings["exclude"]):
        raise Waiting(
            settings.problems[0] if settings.is_unreadable else "model learning is turned off"
        )
    # In the background, a variable holds only for the chats that ran with it.
    for_all = attended or settings.sources["modelUrl"] == global_path()
    if settings["modelUrl"] and (for_all or mark in ("", route.chosen(settings))):
        model = Model(settings, None)
    elif mark not in ("", route.OWN_HOST):
        raise Waiting(
            "these chats are for a model endpoint that is not set here (CUECARD_MODEL_URL)"
        )
    elif host_name in HOSTS and HOSTS[host_name].model_program():
        model = Model(settings, HOSTS[host_name])
    else:
        label = HOSTS[host_name].LABEL if host_name in HOSTS else "these"
        raise Waiting(
            f"no model for {label} chats: no tool-less CLI was found, and CUECARD_MODEL_URL is "
            "not set"
        )
    if place.matches(settings["localOnly"]):
        from cuecard.core import http

        if model.host or not http.is_loopback(settings["modelUrl"]):
            raise Waiting("a localOnly project is read only by a model endpoint on this machine")
    return model
