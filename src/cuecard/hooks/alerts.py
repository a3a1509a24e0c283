"""What the user should hear at a chat's start: bad settings, a model's first use, failures."""

from __future__ import annotations

from cuecard.base import clock, files
from cuecard.base.text import unique
from cuecard.chats import spool
from cuecard.learn import readers
from cuecard.recall.offers import Occasion
from cuecard.store import health, notices

_STUCK_JOBS = 10


def post_due(occasion: Occasion) -> None:
    settings = occasion.settings
    for problem in unique([settings.trust_notice, *settings.problems]):
        notices.post(problem, problem, scope=occasion.project.tag)
    if occasion.chat.learn and (account := readers.account_of(settings, occasion.host)):
        notices.post(*readers.notice(account))
    failing = [work for work in ("capture", "learning") if health.of(work).keeps_failing]
    if not failing and _is_spool_stuck():
        failing = ["capture"]
    if failing:
        text = f"Cuecard's {' and '.join(failing)} keeps failing: run `cuecard doctor`."
        notices.post("failing", text, every=clock.DAY)


def _is_spool_stuck() -> bool:
    oldest = spool.waiting()[:_STUCK_JOBS]
    is_any_recent = any(clock.within(files.modified(path), clock.HOUR) for path in oldest)
    return len(oldest) == _STUCK_JOBS and not is_any_recent
