"""`status`."""

from __future__ import annotations

from argparse import Namespace

from cuecard import hosts
from cuecard.base import dating
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import clip, count, unique
from cuecard.base.version import VERSION
from cuecard.cli import output, times
from cuecard.config import policy
from cuecard.config.policy import Policy
from cuecard.doctor import host_states, lately, report, waiting
from cuecard.doctor.host_states import HostState
from cuecard.doctor.lately import Did, Week
from cuecard.doctor.report import KeyedLogin, Learning, Login, Memory, Queues
from cuecard.doctor.waiting import Waiting
from cuecard.learn import clashes
from cuecard.learn.ledger import lines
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
    hosts: list[HostState]
    week: Week
    waiting: Waiting
    lately: Did
    last_capture: dict[str, str] = {}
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
    status = _gather(permits)
    if args.json:
        status.last_capture = report.last_captures()  # Slow: it looks at every chat's file.
        output.as_json(status.to_json())
    else:
        _print(status, permits)
    return int(not status.supermemory.ok)


def _gather(permits: Policy) -> Status:
    settings = permits.settings
    problems = [*accounts.problems(settings), settings.trust_notice]
    try:
        clashing = clashes.waiting(permits.project)
    except CuecardError as error:
        clashing = []
        problems.append(str(error))
    notes = report.notes_of(permits.project)
    memory = report.memory(permits.project, notes)
    seen = list(lately.observed(permits.project))
    is_empty = not (memory.chats > 1 or memory.own_notes)
    return Status(
        privacy=permits.summary,
        adoptable=[one.tag for one in adopting.orphans(permits.project)[:3]] if is_empty else [],
        version=VERSION,
        store=layout.root(),
        project=permits.project.name,
        tag=accounts.canonical_tag(settings, permits.project),
        paused=permits.is_paused,
        excluded=permits.is_excluded,
        memory=memory,
        hosts=host_states.every(permits.project),
        week=lately.week(seen),
        waiting=waiting.among(notes, clashing),
        lately=lately.total(seen),
        queues=report.queues(),
        learning=report.learning(settings),
        supermemory=report.login(permits),
        sync=link.report(),
        problems=unique(problems),
    )


def _print(status: Status, permits: Policy) -> None:
    may_record = bool(permits.may_record)
    output.say(f"in {status.project}", label=f"Cuecard {status.version}")
    if not may_record:
        output.say()
        output.table([("Paused" if status.paused else "Off here", status.privacy)])
    to_do = _trouble_rows(status) + _waiting_rows(status) + _first_step_rows(status, permits)
    sections = {
        "Hosts": [_host_row(host, paused=status.paused) for host in status.hosts]
        or [("none found", "once you have an agent here, run `cuecard install`")],
        _week_title(status.week): _week_rows(status.week),
        "Learning, in all projects": _learning_rows(status.learning),
        "Waiting for you": to_do or [("nothing", "")],
        "Memory": _memory_rows(status, may_record=may_record),
    }
    width = max(len(label) for rows in sections.values() for label, _ in rows)
    for title, rows in sections.items():
        output.say()
        output.say(label=title)
        output.table([(f"  {label:<{width}}", text) for label, text in rows], style="")


def _host_row(found: HostState, *, paused: bool) -> tuple[str, str]:
    host = hosts.load(found.name)
    seen = f"last heard from {times.ago(found.last_seen)}"
    install = f"run `cuecard install --host {host.name}`"
    if found.state == "working":
        return host.label, f"{'paused' if paused else 'working'}, {seen}"
    if found.state == "needs approval":
        return host.label, f"wired, but not heard from since then. {host.hook_approval}"
    if found.state == "no chat yet":
        return host.label, "wired, but not heard from: start a new chat, or run `cuecard doctor`"
    if found.last_seen:
        return host.label, f"{seen}, but not wired here now: {install}"
    return host.label, f"not wired: {install}"


def _week_title(week: Week) -> str:
    if week.since == dating.last_days(dating.WEEK_DAYS)[0]:
        return f"Given here in the last {dating.WEEK_DAYS} days"
    return f"Given here since {week.since}"


def _week_rows(week: Week) -> Rows:
    worked = f"the next command worked {count(week.ways_round_worked, 'time')}"
    rows = [
        (week.chats, "Chats", f"{week.chats:,} given something: `cuecard view` shows what"),
        (week.rules, "Rules", count(week.rules, "rule")),
        (week.team_lines, "Team", f"{count(week.team_lines, 'line')} of the team's file"),
        (week.recent_work, "Recent work", f"handed on to {count(week.recent_work, 'chat')}"),
        (week.recalled, "Recalled", f"a note or a past turn, {count(week.recalled, 'time')}"),
        (week.pitfalls, "Pitfalls", f"{week.pitfalls:,} named as a chat began"),
        (week.ways_round, "Ways round", f"{week.ways_round:,} after a failure; {worked}"),
        (week.guards_fired, "Guards", f"fired {count(week.guards_fired, 'time')}"),
    ]
    given = [(label, text) for number, label, text in rows if number]
    return given or [("nothing", '`cuecard recall "a prompt"` shows what one would get')]


def _learning_rows(learning: Learning) -> Rows:
    week = count(learning.calls_this_week, "model call")
    if learning.tokens_this_week:  # Not every model reports them.
        week += f", {count(learning.tokens_this_week, 'token')}"
    cap = f"{learning.calls_today} of {learning.daily_cap} automatic calls"
    rows = [
        (f"Last {dating.WEEK_DAYS} days", week),
        ("Today", f"{cap}; to change: `cuecard config dailyCalls N`"),
        ("Model", ", ".join(learning.models) or "no model found: `cuecard doctor` says more"),
    ]
    if learning.unlearned_turns:
        unread = count(learning.unlearned_turns, "turn")
        rows.append(("Queued", f"{unread} for a model to read: `cuecard extract` does it now"))
    if learning.pending_extractions:
        pending = count(learning.pending_extractions, "extraction")
        rows.append(("Queued", f"{pending} to make notes of: `cuecard consolidate` does it now"))
    rows += [("Not yet", reason) for reason in learning.waiting]
    rows += [("Refused", f"{count(n, 'time')}: {why}") for why, n in learning.refusals.items()]
    if learning.error:
        rows.append(("Last error", learning.error))
    return rows


def _waiting_rows(status: Status) -> Rows:
    due = status.waiting
    to_review = [
        ("Clashes", due.clashes, "rule", "against the repository's files"),
        ("Conflicts", due.sync_conflicts, "note", "changed on two machines"),
        ("Unconfirmed", due.unconfirmed, "rule", "held back until you say yes"),
        ("Stale", due.stale, "note", "citing what no longer exists"),
        ("New rules", due.new_rules, "rule", "learned, and in force"),
    ]
    return [
        (label, f"{count(number, noun)} {what}: `cuecard review`")
        for label, number, noun, what in to_review
        if number
    ]


def _first_step_rows(status: Status, permits: Policy) -> Rows:
    rows = []
    if permits.may_learn and not lines.read(permits.project.tags):
        rows.append(("Past chats", "`cuecard learn` reads them for what you keep telling agents"))
    for tag in status.adoptable:
        rows.append(("Renamed?", f"if this project was {tag}, run `cuecard adopt {tag}`"))
    return rows


def _trouble_rows(status: Status) -> Rows:
    queues = status.queues
    rows = [("Problem", problem) for problem in status.problems]
    if queues.captures or queues.failed_captures:
        queued = f"{queues.captures} queued, {queues.failed_captures} failed"
        rows.append(("Capture", f"{queued}: `cuecard sync`"))
    rows += [("Sync", problem) for problem in status.sync.problems]
    if not status.supermemory.ok:
        rows.append(("Supermemory", f"{status.supermemory.state}: `cuecard doctor`"))
    return rows


def _memory_rows(status: Status, *, may_record: bool) -> Rows:
    memory = status.memory
    notes = f"{count(memory.notes, 'note')} ({count(memory.rules, 'standing rule')})"
    rows = [("Here", f"{notes}, {count(memory.chats, 'chat')}")]
    for rule in memory.rules_over_budget:
        rows.append(
            ("Over budget", f"rule {rule.id} is not given at chat start: {clip(rule.text, 200)}")
        )
    rows += [("Store", status.store), ("Tag", status.tag)]
    if may_record:
        rows.append(("Privacy", status.privacy))
    if status.sync.remote:
        rows.append(("Sync", status.sync.summary))
    return rows + _remote_rows(status.supermemory, status.queues)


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
