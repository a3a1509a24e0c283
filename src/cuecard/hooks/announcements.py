"""What the user is told through the agent: new rules, and things that went wrong."""

from __future__ import annotations

from cuecard.core import clock, files, log, notices
from cuecard.core.text import block, clip, fit, inert
from cuecard.learn import route
from cuecard.memory import context, spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hooks.visit import Visit

_HEADER = "Pass this on to the user, briefly, from Cuecard (their memory plugin):"
_BYTES = 1200


def post_due(visit: Visit) -> None:
    """Queue what a chat's start should say."""
    if notice := visit.settings.trust_notice:
        notices.post(notice, notice, scope=visit.project.tag)
    for problem in visit.settings.problems:
        notices.post(problem, problem, scope=visit.project.tag)
    if visit.state["learn"] and (account := route.account_of(visit.settings, visit.host)):
        notices.post(*route.notice(account))
    failing = [w for w in ("capture", "learning") if log.health(w)["failures"] >= log.KEEPS_FAILING]
    stuck = [p for p in spool.waiting()[:10] if not clock.within(files.modified(p), clock.HOUR)]
    if failing or len(stuck) == 10:
        what = " and ".join(failing or ["capture"])
        text = f"Cuecard's {what} keeps failing: run `cuecard doctor`."
        notices.post("failing", text, every=clock.DAY)


def are_waiting(visit: Visit) -> bool:
    return bool(notices.waiting(visit.project.scopes))


def take(visit: Visit, room: int, *, is_sure: bool) -> tuple[str, str]:
    """Return the waiting notices, as a block for the model and as plain text."""
    waiting = notices.waiting(visit.project.scopes)
    has_rules = any(notice["rule"] for notice in waiting)
    rules = {rule: text for rule, text, _ in context.all_rules(visit.project)} if has_rules else {}
    lines = {_line(notice, rules): notice["key"] for notice in waiting}
    lines.pop("", None)
    told = fit(list(lines), min(_BYTES, room - len(_HEADER) - 40))
    try:
        for line in told if is_sure else ():
            notices.mark_told(lines[line])
    except OSError as error:
        log.fault("hook", error)  # Better told twice than to lose the context beside it.
    visit.state["notices_owed"] = bool(lines) and not is_sure
    return block("cuecard-notice", [_HEADER, *told]) if told else "", "\n".join(told)


def _line(notice: Json, rules: dict[str, str]) -> str:
    if not (rule := notice["rule"]):
        return inert(notice["text"])
    if rule not in rules:
        return ""  # It was forgotten before it could be announced.
    return f'New standing rule: "{clip(inert(rules[rule]), 160)}" To undo: `cuecard forget {rule}`.'
