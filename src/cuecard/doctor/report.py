"""The facts that `status`, `doctor` and `feedback` all show. Field names are `status --json`'s."""

from __future__ import annotations

import os

from cuecard import hosts
from cuecard.base import clock, files
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import as_str
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.chats import chat_files, spool
from cuecard.config.policy import Policy
from cuecard.config.projects import Project
from cuecard.config.settings import Settings
from cuecard.learn import backlog, cadence, consolidate, models, readers, refusals, schedule, usage
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import notebook
from cuecard.notes.citations import marks
from cuecard.notes.index import note_index, opening_table
from cuecard.recall import opening
from cuecard.remote import accounts, outbox, upload
from cuecard.store import health, notices


class LeftOut(Record):
    id: str
    text: str


class Memory(Record):
    notes: int
    own_notes: int  # Those that are not global.
    rules: int
    unconfirmed: int
    stale: int  # Those that cite something that is gone.
    rules_over_budget: list[LeftOut]
    chats: int


class SetAside(Record):
    file: str
    why: str


class Queues(Record):
    captures: int
    failed_captures: int
    uploads: int
    upload_error: str
    set_aside: list[SetAside]


class Learning(Record):
    models: list[str]
    calls_today: int
    tokens_today: int
    daily_cap: int
    calls_this_week: int  # That were answered, with those of `learn`, which has no cap.
    tokens_this_week: int
    unlearned_turns: int
    pending_extractions: int
    refused: int
    refusals: dict[str, int]  # By reason.
    waiting: list[str]
    error: str


class Login(Record):
    state: str
    ok: bool = True
    detail: str


class KeyedLogin(Login):
    tag: str
    key_source: str
    created_at: str
    upload_hosts: list[str]


def notes_of(project: Project) -> list[Note]:
    scopes = project.scopes
    return [note for note in notebook.load() if note.scope in scopes]


def memory(project: Project, notes: list[Note]) -> Memory:
    note_index.refresh()
    fitting = opening.for_new_chat(project).rules
    rules = opening_table.rules(project.scopes)
    gone = marks.read()
    return Memory(
        notes=len(notes),
        own_notes=sum(note.scope != GLOBAL for note in notes),
        unconfirmed=sum(note.standing == "unconfirmed" for note in notes),
        stale=sum(bool(gone.of(note.id, note.text)) for note in notes),
        rules=len(rules),
        rules_over_budget=[
            LeftOut(id=rule.id, text=rule.text) for rule in rules if rule.id not in fitting
        ],
        chats=len(chat_files.paths_of(project.tags)),
    )


def last_captures() -> dict[str, str]:
    latest: dict[str, float] = {}
    for tag in chat_files.tags():
        with os.scandir(chat_files.folder(tag)) as entries:
            for entry in entries:
                host = entry.name.partition("-")[0]
                latest[host] = max(latest.get(host, 0), files.modified(entry.path))
    return {name: clock.iso(latest[name]) for name in hosts.NAMES if name in latest}


def queues() -> Queues:
    waiting = outbox.waiting()
    names = [name for path in waiting for name in upload.health_names(outbox.read(path))]
    return Queues(
        captures=len(spool.waiting()),
        failed_captures=len(spool.failed()),
        uploads=len(waiting),
        upload_error=as_str(*(health.of(name).why for name in unique(names))),
        set_aside=[
            SetAside(file=path, why=outbox.read(path).why or "its file is damaged")
            for path in outbox.refused()
        ],
    )


def model_accounts(settings: Settings) -> list[str]:
    return sorted(unique(readers.account_of(settings, host) for host in hosts.every()))


def _why_route_waits(workspace: str, host: str, mark: str) -> str:
    try:
        used = models.choose(workspace, host, mark).account
    except models.Waiting as reason:
        return str(reason)
    if notices.was_told(readers.notice(used)[0]):
        return ""
    return f"you have yet to be told that it uses {used}"


def learning(settings: Settings) -> Learning:
    unread = backlog.stock()
    batches = consolidate.batches()
    used = usage.today()
    reasons = [schedule.why_waiting()]
    if not reasons[0]:
        origins = {(one.workspace, one.host, one.mark) for one in unread.origins}
        origins |= {(batch.workspace, batch.host, batch.mark) for batch in batches}
        reasons += [_why_route_waits(*wanted) for wanted in sorted(origins)]
    if used.calls >= settings.daily_calls:
        reasons.append("the daily cap is reached")
    if unread.turns:
        reasons += schedule.last_waits()
        reasons.append(cadence.why_not_due(settings))
    return Learning(
        models=model_accounts(settings),
        calls_today=used.calls,
        tokens_today=used.tokens,
        daily_cap=settings.daily_calls,
        calls_this_week=sum(day.answers for day in used.days),
        tokens_this_week=sum(day.tokens for day in used.days),
        unlearned_turns=unread.turns,
        pending_extractions=sum(len(batch.extractions) for batch in batches),
        refused=sum(refusals.counts().values()),
        refusals=refusals.counts(),
        waiting=unique(reasons),
        error=health.of("learning").why,
    )


def login(permits: Policy) -> Login:
    """Check the login with one live read, if the project may reach the network."""
    if permits.settings.is_unreadable:
        return Login(state="no key", detail="off until the config file is mended")
    account = accounts.current(permits.settings)
    if not account:
        return Login(
            state="no key",
            detail="no key, and local memory needs none; `cuecard login` connects an account",
        )
    found = KeyedLogin(
        state="connected",
        detail="connected",
        tag=accounts.canonical_tag(permits.settings, permits.project),
        key_source=account.source,
        created_at=account.created,
        upload_hosts=account.hosts,
    )
    if permits.may_send.cause == "paused":
        return found.replace(state="paused", detail="not asked while Cuecard is paused")
    if not permits.may_send:
        return found.replace(state="local only", detail="this project stays off the network")
    from cuecard.remote import rest

    try:
        rest.Service(account).profile(found.tag, "connectivity probe")
    except CuecardError as error:
        cause = rest.cause_of(error)
        state = {"slow": "unreachable", "busy": "quota", "forbidden": "rejected"}.get(cause, cause)
        return found.replace(state=state, ok=False, detail=str(error))
    return found
