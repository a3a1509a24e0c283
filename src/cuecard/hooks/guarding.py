"""Whether a call meets a guard: one of the user's own, or one of the team's."""

from __future__ import annotations

from cuecard.recall import guards
from cuecard.team import place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.events import Event, Reply
    from cuecard.model.runs import ToolRun
    from cuecard.recall.offers import Occasion


def may_refuse(event: Event, run: ToolRun) -> bool:
    """It is quick, as it does not find out which project this is."""
    if guards.matching(run, lambda: guards.endings(run, event.workspace)):
        return True
    for root in place.roots_above(event.workspace or _last_workspace(event)):
        if guards.among(_of_team(root, run), run, guards.endings(run, event.workspace)):
            return True
    return False


def decide(occasion: Occasion) -> Reply:
    run = occasion.event.run
    return guards.decide(occasion, _of_team(occasion.project.root, run) if run else [])


def _last_workspace(event: Event) -> str:
    from cuecard.chats import live_chats

    return live_chats.read(event.host, event.session).workspace


def _of_team(root: str, run: ToolRun) -> list[guards.Guard]:
    if not place.is_in(root):
        return []
    from cuecard.team import guarding

    return guarding.of(root, run.kind)
