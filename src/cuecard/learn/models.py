"""Choosing the model for a chat, and calling it within the daily cap."""

from __future__ import annotations

from collections.abc import Callable

from cuecard import hosts
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.config import policy
from cuecard.config.settings import Settings, global_path
from cuecard.hosts.host import Host
from cuecard.hosts.model_calls import OutOfReach
from cuecard.learn import host_cli, providers, readers, usage
from cuecard.learn.answers import TooLong
from cuecard.learn.readers import Provider
from cuecard.store import notices

# Ollama silently cuts a prompt to its context, which is 4,096 tokens unless that was raised.
_OLLAMAS_PORT = ":11434"
_OLLAMAS_CHARS = 7_000
_LEAST_ROOM = 1_500
_MOST_FAILURES = 2  # In one round. More would only spend the day's calls.


class Waiting(CuecardError):
    """Work cannot be done yet. That is no failure."""


class OutOfCalls(Waiting):
    """Nothing more can be done today."""


class Run(Record):
    """One round of learning: who asked for it, and how it went."""

    tell: Callable[[str], None] | None = None  # Reaches the user, if one is at the terminal.
    is_capped: bool = True  # Its calls count against the day's.
    on_progress: Callable[[int], None] | None = None  # It gets the number of prompts just heard.
    done: list[str] = []
    waiting: list[str] = []
    out_of_reach: list[str] = []  # Those reasons to wait that only a call could show.
    errors: list[Exception] = []

    def note_progress(self, prompts: int) -> None:
        if self.on_progress:
            self.on_progress(prompts)

    @property
    def should_give_up(self) -> bool:
        return len(self.errors) >= _MOST_FAILURES


class Model(Record):
    settings: Settings
    host: Host | None = None  # None stands for the endpoint.
    provider: Provider | None = None  # Where that host sent the chats,
    workspace: str = ""  # and where they ran.

    @property
    def account(self) -> str:
        return (
            readers.host_account(self.host)
            if self.host
            else readers.endpoint_account(self.settings)
        )

    @property
    def name(self) -> str:
        """Say which model it is, as far as that is known before the call."""
        chosen = self.settings.model_for(self.host.name if self.host else "endpoint")
        return f"{self.account} ({chosen})" if chosen else self.account

    @property
    def mark(self) -> str:
        if self.provider:
            return readers.joined(readers.OWN_HOST, self.provider)
        return readers.chosen(self.settings)

    @property
    def _room_key(self) -> str:
        return f"{self.mark} {self.settings.model} {self.settings.call_chars}"

    @property
    def room(self) -> int:
        """Return how many characters of chat a call may hold."""
        if found := usage.today().rooms.get(self._room_key):
            return found
        is_ollama = not self.host and _OLLAMAS_PORT in self.settings.model_url
        if is_ollama and not self.settings.is_set("callChars"):
            return _OLLAMAS_CHARS
        return self.settings.call_chars

    def ask(self, run: Run, instructions: str, text: str, schema: Json) -> str:
        self.tell_first(run)
        cap = self.settings.daily_calls
        spent = int(run.is_capped)
        if spent and usage.today().calls >= cap:
            raise OutOfCalls(f"the daily cap of {cap} model calls is reached (dailyCalls)")
        usage.add(calls=spent)
        try:
            answer, tokens = self._call(instructions, redact(text), schema)
        except OutOfReach as error:
            usage.add(calls=-spent)
            run.out_of_reach.append(str(error))
            raise Waiting(str(error)) from error
        except TooLong as error:
            if self.room <= _LEAST_ROOM:
                raise CuecardError(f"{error}; give the model a larger context") from error
            usage.add(calls=-spent)
            usage.note_room(self._room_key, max(min(self.room, len(text)) // 2, _LEAST_ROOM))
            raise
        usage.add(answers=1, tokens=tokens)
        return answer

    def _call(self, instructions: str, text: str, schema: Json) -> tuple[str, int]:
        if not self.host:
            from cuecard.learn import endpoint

            return endpoint.ask(self.settings, instructions, text, schema)
        command = self.host.model
        if not (command and self.provider):
            raise OutOfReach(f"{self.host.label}'s CLI is gone")
        prompt = f"{instructions}\n\n{text}"
        return host_cli.ask(
            self.host,
            command,
            self.settings,
            prompt,
            provider=self.provider,
            workspace=self.workspace,
        )

    def tell_first(self, run: Run) -> None:
        key, notice = readers.notice(self.account)
        if notices.was_told(key):
            return
        if not run.tell:
            notices.post(key, notice)
            raise Waiting(
                f"you have yet to be told that it uses {self.account}: start a chat, or run "
                "`cuecard sync`"
            )
        run.tell(notice)
        notices.mark_told(key)


def choose(workspace: str, host_name: str, mark: str, *, attended: bool = False) -> Model:
    """Return the model that may read a chat, or raise Waiting with the reason."""
    permits = policy.for_workspace(workspace)
    if not permits.may_learn:
        raise Waiting(permits.may_learn.reason)
    reader, provider = readers.parted(mark)
    model = _model_for(permits.settings, host_name, reader, attended=attended)
    verdict = permits.may_learn_with("" if model.host else permits.settings.model_url)
    if not verdict:
        raise Waiting(verdict.reason)
    if model.host and (command := model.host.model):
        try:
            providers.environment(model.host, command, provider, workspace)
        except CuecardError as error:
            raise Waiting(str(error)) from error
        return model.replace(provider=provider, workspace=workspace)
    return model


def _model_for(settings: Settings, host_name: str, mark: str, *, attended: bool) -> Model:
    # In the background, a variable holds only for the chats that ran with it.
    is_for_all = attended or settings.sources["modelUrl"] == global_path()
    if settings.model_url and (is_for_all or mark in ("", readers.chosen(settings))):
        return Model(settings=settings)
    if mark not in ("", readers.OWN_HOST):
        raise Waiting(
            "these chats are for a model endpoint that is not set here (CUECARD_MODEL_URL)"
        )
    host = hosts.load(host_name) if host_name in hosts.NAMES else None
    if host and host.model:
        return Model(settings=settings, host=host)
    raise Waiting(
        f"no model for {host.label if host else 'these'} chats: their host has no CLI on PATH "
        "that can run without tools, and CUECARD_MODEL_URL is not set"
    )
