"""The facts that `status`, `doctor` and `feedback` all show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cuecard.core import clock, files, log, notices
from cuecard.core.errors import CuecardError
from cuecard.core.project import Project
from cuecard.core.settings import Settings
from cuecard.hosts import HOSTS
from cuecard.learn import backlog, cadence, consolidate, models, route, schedule, usage
from cuecard.memory import chats, context, note_index, notes, spool
from cuecard.remote import account, outbox, upload

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def memory(place: Project) -> Json:
    note_index.refresh()
    scopes, fitting = place.scopes, context.rule_lines(place)
    rules = context.all_rules(place)
    return {
        "notes": sum(note.scope in scopes for note in notes.load()),
        "rules": len(rules),
        "rules_over_budget": [
            {"id": rule, "text": text} for rule, text, _ in rules if rule not in fitting
        ],
        "chats": len(chats.paths_of(place.tags)),
    }


def last_captures() -> dict[str, str]:
    latest = {
        chat.host: chat.path for chat in sorted(chats.every(), key=lambda c: files.modified(c.path))
    }
    return {name: clock.iso(files.modified(latest[name])) for name in HOSTS if name in latest}


def queues() -> Json:
    waiting = [outbox.read(path) for path in outbox.waiting()]
    failures = (
        log.health(upload.health_name(name))["why"] for name in {e["account"] for e in waiting}
    )
    return {
        "captures": len(spool.waiting()),
        "failed_captures": len(spool.failed()),
        "uploads": len(waiting),
        "upload_error": next(filter(None, failures), ""),
        "set_aside": [
            {"file": path, "why": outbox.read(path)["why"] or "its file is damaged"}
            for path in outbox.set_aside()
        ],
    }


def learning(settings: Settings) -> Json:
    pieces, batches = backlog.unread(), consolidate.batches()
    routes = {(p.chat.workspace, p.chat.host, p.turn.learn) for p in pieces}
    routes |= {(batch.workspace, batch.host, batch.mark) for batch in batches}
    reasons = [schedule.why_waiting(settings)]
    for wanted in [] if reasons[0] else sorted(routes):
        try:
            used = models.choose(*wanted).account
            reasons.append(
                ""
                if notices.was_told(route.notice(used)[0])
                else f"you have yet to be told that it uses {used}"
            )
        except models.Waiting as reason:
            reasons.append(str(reason))
    used_today = usage.today()
    reasons += ["the daily cap is reached"] * (used_today["calls"] >= settings["dailyCalls"])
    reasons += [cadence.why_not_due(settings)] * bool(pieces)
    return {
        "models": sorted({route.account_of(settings, host) for host in HOSTS.values()} - {""}),
        "calls_today": used_today["calls"],
        "tokens_today": used_today["tokens"],
        "daily_cap": settings["dailyCalls"],
        "unlearned_turns": len({piece.turn.id for piece in pieces}),
        "pending_extractions": sum(len(batch.extractions) for batch in batches),
        "waiting": list(dict.fromkeys(filter(None, reasons))),
        "error": log.health("learning")["why"],
    }


def login(settings: Settings, place: Project) -> Json:
    """Check the login with one live read. `state` is its verdict, and `ok` whether that is fine."""
    if not (user := account.current(settings)):
        detail = (
            "off until the config file is mended"
            if settings.is_unreadable
            else "not logged in (no key); local memory needs none"
        )
        return {"state": "no key", "ok": True, "detail": detail}
    tag = account.canonical_tag(settings, place)
    facts = {
        "tag": tag,
        "key_source": user.source,
        "created_at": user.created,
        "upload_hosts": user.hosts,
    }
    if place.matches(settings["localOnly"] + settings["exclude"]):
        return {
            **facts,
            "state": "local only",
            "ok": True,
            "detail": "this project stays off the network",
        }
    from cuecard.remote import rest

    try:
        rest.Service(user).profile(tag, "connectivity probe")
    except CuecardError as error:
        cause = getattr(error, "cause", "misconfigured")
        state = {"slow": "unreachable", "busy": "quota"}.get(cause, cause)
        return {**facts, "state": state, "ok": False, "detail": str(error)}
    return {**facts, "state": "connected", "ok": True, "detail": "connected"}
