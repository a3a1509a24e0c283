"""`status`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import clip, count, unique
from cuecard.base.version import VERSION
from cuecard.cli import output
from cuecard.config import policy
from cuecard.doctor import lately, report
from cuecard.doctor.lately import Did
from cuecard.doctor.report import KeyedLogin, Learning, Login, Memory, Queues
from cuecard.remote import accounts
from cuecard.store import layout
from cuecard.userdata import adopting
from cuecard.userdata.sync import link

Rows = list[tuple[str, str]]


class Status(Record):
    version: str
    store: str
    project: str
    tag: str
    paused: bool
    excluded: bool
    privacy: str
    adoptable: list[str]
    memory: Memory
    lately: Did
    last_capture: dict[str, str]
    queues: Queues
    learning: Learning
    supermemory: Login
    sync: link.Report
    problems: list[str]

    def to_json(self) -> Json:
        fields = super().to_json()
        memory = fields.pop("memory")
        return {**fields, **memory}


def run(args: Namespace) -> int:
    permits = policy.for_project(output.here())
    settings = permits.settings
    memory = report.memory(permits.project)
    is_empty = not (memory.chats > 1 or memory.own_notes)
    status = Status(
        privacy=permits.summary,
        adoptable=[one.tag for one in adopting.orphans(permits.project)[:3]] if is_empty else [],
        version=VERSION,
        store=layout.root(),
        project=permits.project.name,
        tag=accounts.canonical_tag(settings, permits.project),
        paused=permits.is_paused,
        excluded=permits.is_excluded,
        memory=memory,
        lately=lately.total(permits.project),
        last_capture=report.last_captures(),
        queues=report.queues(),
        learning=report.learning(settings),
        supermemory=report.login(permits),
        sync=link.report(),
        problems=unique([*accounts.problems(settings), settings.trust_notice]),
    )
    if args.json:
        output.as_json(status.to_json())
    else:
        rows = _memory_rows(status) + _capture_rows(status) + _learning_rows(status.learning)
        rows += _sync_rows(status.sync)
        output.table(rows + _remote_rows(status.supermemory, status.queues))
    return int(not status.supermemory.ok)


def _memory_rows(status: Status) -> Rows:
    memory = status.memory
    notes = f"{count(memory.notes, 'note')} ({count(memory.rules, 'standing rule')})"
    rows = [
        ("Project", f"{status.project} ({status.tag})"),
        ("Store", status.store),
        ("Memory", f"{notes}, {count(memory.chats, 'chat')}"),
    ]
    if status.lately != Did():
        rows.append((f"Last {lately.DAYS} days", _deeds(status.lately)))
    if memory.unconfirmed:
        rows.append(("Unconfirmed", f"{count(memory.unconfirmed, 'rule')}: run `cuecard review`"))
    if memory.stale:
        stale = count(memory.stale, "note")
        rows.append(("Stale", f"{stale} citing what no longer exists: run `cuecard review`"))
    rows.append(("Paused" if status.paused else "Privacy", status.privacy))
    for tag in status.adoptable:
        rows.append(("Renamed?", f"if this project was {tag}, run `cuecard adopt {tag}`"))
    for rule in memory.rules_over_budget:
        rows.append(
            ("Over budget", f"rule {rule.id} is not given at chat start: {clip(rule.text, 200)}")
        )
    return rows


def _deeds(did: Did) -> str:
    return (
        f"{count(did.rules_given, 'rule')} given, {count(did.recalled, 'item')} recalled, "
        f"{count(did.pitfalls_avoided, 'pitfall')} avoided, {did.pitfalls_helped} of "
        f"{count(did.pitfalls_told, 'way')} round helped, {count(did.guards_fired, 'guard')} fired"
    )


def _capture_rows(status: Status) -> Rows:
    queues = status.queues
    captures = ", ".join(f"{host} {at[:16]}Z" for host, at in status.last_capture.items())
    rows = [("Last capture", captures or "none yet")]
    if queues.captures or queues.failed_captures:
        rows.append(
            (
                "Capture",
                f"{queues.captures} queued, {queues.failed_captures} failed: run `cuecard sync`",
            )
        )
    return rows + [("Config", problem) for problem in status.problems]


def _learning_rows(learning: Learning) -> Rows:
    calls = f"{learning.calls_today} of {learning.daily_cap} calls"
    today = f"today {calls}, {count(learning.tokens_today, 'token')}"
    unlearned = count(learning.unlearned_turns, "turn")
    rows = [
        ("Learning", f"{', '.join(learning.models) or 'no model found'}; {today}"),
        ("", f"{unlearned} to extract, {learning.pending_extractions} to consolidate"),
    ]
    rows += [("", f"waiting: {reason}") for reason in learning.waiting]
    rows += [("", f"refused {count(n, 'time')}: {why}") for why, n in learning.refusals.items()]
    if learning.error:
        rows.append(("", f"last error: {learning.error}"))
    return rows


def _sync_rows(sync: link.Report) -> Rows:
    if not sync.remote:
        return []
    return [("Sync", sync.summary), *(("", problem) for problem in sync.problems)]


def _remote_rows(login: Login, queues: Queues) -> Rows:
    rows = [("Supermemory", login.detail)]
    if isinstance(login, KeyedLogin):
        key = f"key from {login.key_source}"
        if login.created_at:
            key += f", since {login.created_at}"
        rows.append(("", f"{key}; uploads from: {', '.join(login.upload_hosts) or 'none'}"))
    if queues.uploads:
        why = queues.upload_error or "`cuecard sync` sends those queued for this key and URL"
        rows.append(("", f"{count(queues.uploads, 'upload')} waiting: {why}"))
    return rows + [("", f"set aside: {entry.file}: {entry.why}") for entry in queues.set_aside]
