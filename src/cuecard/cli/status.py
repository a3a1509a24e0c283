"""`status`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from cuecard.cli import output, report
from cuecard.core import paths, store
from cuecard.core.settings import Settings
from cuecard.core.text import clip, count
from cuecard.core.version import VERSION
from cuecard.remote import account

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def run(args: Namespace) -> int:
    place = output.here()
    settings = Settings(place.workspace)
    facts: Json = {
        "version": VERSION,
        "store": paths.store(),
        "project": place.name,
        "tag": account.canonical_tag(settings, place),
        "paused": store.is_paused(),
        "excluded": place.matches(settings["exclude"]),
        **report.memory(place),
        "last_capture": report.last_captures(),
        "queues": report.queues(),
        "learning": report.learning(settings),
        "supermemory": report.login(settings, place),
        "problems": list(filter(None, [*account.problems(settings), settings.trust_notice])),
    }
    if args.json:
        output.as_json(facts)
    else:
        output.table(
            [*_memory_rows(facts), *_learning_rows(facts["learning"]), *_remote_rows(facts)]
        )
    return int(not facts["supermemory"]["ok"])


def _memory_rows(facts: Json) -> list[tuple[str, str]]:
    held = (
        f"{count(facts['notes'], 'note')} ({count(facts['rules'], 'standing rule')}), "
        f"{count(facts['chats'], 'chat')}"
    )
    captures = ", ".join(f"{host} {at[:16]}Z" for host, at in facts["last_capture"].items())
    rows = [
        ("Project", f"{facts['project']} ({facts['tag']})"),
        ("Store", facts["store"]),
        ("Memory", held),
    ]
    rows += [("Paused", "yes, until `cuecard resume`")] * facts["paused"]
    rows += [("Excluded", "this folder is not recorded")] * facts["excluded"]
    rows += [
        ("Over budget", f"rule {r['id']} is not given at chat start: {clip(r['text'], 200)}")
        for r in facts["rules_over_budget"]
    ]
    rows.append(("Last capture", captures or "none yet"))
    queued, failed = facts["queues"]["captures"], facts["queues"]["failed_captures"]
    rows += [("Capture", f"{queued} queued, {failed} failed: run `cuecard sync`")] * bool(
        queued or failed
    )
    return rows + [("Config", problem) for problem in facts["problems"]]


def _learning_rows(learning: Json) -> list[tuple[str, str]]:
    today = (
        f"today {learning['calls_today']} of {learning['daily_cap']} calls, "
        f"{count(learning['tokens_today'], 'token')}"
    )
    left = (
        f"{count(learning['unlearned_turns'], 'turn')} to extract, "
        f"{learning['pending_extractions']} to consolidate"
    )
    rows = [
        ("Learning", f"{', '.join(learning['models']) or 'no model found'}; {today}"),
        ("", left),
    ]
    rows += [("", f"waiting: {reason}") for reason in learning["waiting"]]
    return rows + [("", f"last error: {learning['error']}")] * bool(learning["error"])


def _remote_rows(facts: Json) -> list[tuple[str, str]]:
    login, queues = facts["supermemory"], facts["queues"]
    rows = [("Supermemory", login["detail"])]
    if "key_source" in login:
        since = f", since {login['created_at']}" * bool(login["created_at"])
        rows.append(
            (
                "",
                f"key from {login['key_source']}{since}; uploads from: "
                f"{', '.join(login['upload_hosts']) or 'none'}",
            )
        )
    if queues["uploads"]:
        why = queues["upload_error"] or "`cuecard sync` sends those queued for this key and URL"
        rows.append(("", f"{count(queues['uploads'], 'upload')} waiting: {why}"))
    return rows + [
        ("", f"set aside: {entry['file']}: {entry['why']}") for entry in queues["set_aside"]
    ]
