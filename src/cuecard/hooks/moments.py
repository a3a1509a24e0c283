"""What each moment of a chat notes down and queues."""

from __future__ import annotations

import os
import time

from cuecard.core import clock, files, locks, log, paths, process, store
from cuecard.core.digest import sha
from cuecard.core.limits import HOOK_COPY_CHARS, PROMPT_START_CHARS
from cuecard.core.redact import clean
from cuecard.hooks import chat_state
from cuecard.hooks.visit import Visit
from cuecard.learn import route
from cuecard.memory import spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hosts.base import Event, Host

_REMEMBERED_EVENTS = 30


def handle(host: Host, event: Event) -> tuple[str, str]:
    """Return the context for the model, and the notice for the user."""
    try:
        store.prepare()
    except OSError as error:
        log.fault("hook", error)  # A store that cannot be written can still be read.
    path, told = chat_state.path_of(event.host, event.session), ("", "")
    with locks.Brief("chat-" + chat_state.name_of(event.host, event.session)[:2]):
        visit = Visit(host, event, chat_state.read(path))
        if visit.project.matches(visit.settings["exclude"]) or _is_repeat(visit):
            return told
        _locate(visit)
        visit.attempt(_MOMENTS[event.moment])
        if event.moment in ("start", "prompt", "tool") and not store.is_paused():
            from cuecard.hooks import delivery

            told = visit.attempt(delivery.deliver) or told
        visit.attempt(lambda visit: files.write_state(path, visit.state))
    if event.moment in ("stop", "end") and _is_inline(visit):
        import gc

        from cuecard import worker

        gc.enable()  # A hook starts without it, but this may read a whole transcript.
        worker.run_inline()
    if visit.needs_worker:
        visit.attempt(lambda _: process.start_worker())
    return told


def _is_repeat(visit: Visit) -> bool:
    """Say whether this event came before, as it does where we are installed twice."""
    event, state = visit.event, visit.state
    if event.moment not in ("prompt", "reply", "stop", "end"):
        return False
    content = f"{event.name} {event.turn} {len(event.text)} {event.text[:1000]}{event.text[-1000:]}"
    if event.moment != "prompt":
        content += f"{state['turns']} {files.stamp(event.transcript)} {event.completed}"
    elif event.turn in ("", event.session) and not (
        state["open"] and clock.within(state["asked_at"], 5)
    ):
        # With no id of its own, the same prompt a little later is a new turn.
        state["handled"] = [key for key in state["handled"] if key != sha(content, 12)]
    if sha(content, 12) in state["handled"]:
        return True
    state["handled"] = [*state["handled"][-_REMEMBERED_EVENTS:], sha(content, 12)]
    return False


def _locate(visit: Visit) -> None:
    event, state = visit.event, visit.state
    state.update(host=event.host, session=event.session, project=visit.project.tag)
    state.update(workspace=visit.project.workspace, learn=route.chosen(visit.settings))
    state["transcript"] = event.transcript or state["transcript"]
    if visit.account and event.email:
        state["email"] = sha(event.email, 16)  # All that a legacy tag needs of it.
    state["share"] = visit.uploader.terms(visit.settings, visit.tag) if visit.uploader else {}


def _is_inline(visit: Visit) -> bool:
    """A Cloud Agent has a key and no start event, and its machine may vanish."""
    if chosen := paths.env("CUECARD_INLINE"):
        return chosen.lower() in ("1", "true")
    is_cloud = visit.host.NAME == "cursor" and not visit.state["had_start"]
    return is_cloud and bool(paths.env("SUPERMEMORY_API_KEY"))


def _queue(visit: Visit, moment: str, **more: object) -> None:
    state, share = visit.state, visit.state["share"]
    if share and _is_inline(visit) and not state["began_as"]:
        state["began_as"] = share["account"]
    spool.add_for(state, moment, **more)
    visit.needs_worker = True


def _start(visit: Visit) -> None:
    state, source = visit.state, visit.event.source
    is_new = source in ("", "startup", "new", "clear")
    if is_new and not state["had_start"] and state["turns"] <= 1:
        state["began_as"] = state["share"].get("account", "nobody")
    state.update(had_start=True, start_owed="new" if is_new else source, start_offered=False)
    if source in ("compact", "clear"):
        _compact(visit)
    _queue(visit, "start", prompt="", reply="")


def _compact(visit: Visit) -> None:
    # The transcript's size tells a second compaction from a second copy of this event.
    cause = f"compact {visit.state['turns']} {files.size(visit.state['transcript'])}"
    visit.state.update(start_owed=cause, start_offered=False, shown=[], seen=[])


def _prompt(visit: Visit) -> None:
    state, event, paused = visit.state, visit.event, store.is_paused()
    if state["open"] and (state["paused"] or not os.path.isfile(state["transcript"])):
        _queue(visit, "stop", completed=False)  # It was interrupted, and no transcript will tell.
    files.remove(state["lookup"])
    state.update(turn=event.turn, turns=state["turns"] + 1, open=True, paused=paused, reply="")
    state.update(
        asked_at=time.time(), at=clock.iso(), branch=visit.project.branch, hits=[], lookup=""
    )
    length = PROMPT_START_CHARS if state["transcript"] else HOOK_COPY_CHARS
    state["prompt"] = "" if paused else clean(event.text, length)
    state["prompted_as"] = state["share"].get("account", "nobody")


def _reply(visit: Visit) -> None:
    state = visit.state
    state["paused"] = store.is_paused() or (state["paused"] and state["open"])
    state["reply"] = "" if state["paused"] else clean(visit.event.text, HOOK_COPY_CHARS)
    if not state["open"] and state["turn"] == visit.event.turn and state["turns"]:
        _queue(visit, "reply")  # It lost a race with the stop event.


def _finish(visit: Visit) -> None:
    state, event = visit.state, visit.event
    is_other_turn = event.turn and state["turn"] not in ("", event.turn)
    if is_other_turn and (not state["open"] or os.path.isfile(state["transcript"])):
        state.update(prompt="", at="")
    if event.text:
        state["reply"] = clean(event.text, HOOK_COPY_CHARS)
    state["paused"] = store.is_paused() or (state["paused"] and not is_other_turn)
    if state["paused"]:
        state.update(prompt="", reply="")
    state.update(turn=event.turn or state["turn"], branch=state["branch"] or visit.project.branch)
    counted = event.moment == "stop" and event.completed and not event.follow_up
    _queue(
        visit,
        event.moment,
        completed=event.completed,
        counted=counted and not state["paused"],
        follow_up=event.follow_up,
    )
    files.remove(state["lookup"])
    state.update(open=False, reply="", hits=[], lookup="")


def _nothing(visit: Visit) -> None:
    return


_MOMENTS = {
    "start": _start,
    "prompt": _prompt,
    "tool": _nothing,
    "reply": _reply,
    "compact": _compact,
    "stop": _finish,
    "end": _finish,
}
