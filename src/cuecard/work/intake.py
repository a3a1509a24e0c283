"""Working through the spool. Every step can be repeated, so a crash costs nothing."""

from __future__ import annotations

import os
import sys
from collections import Counter
from typing import TYPE_CHECKING

from cuecard.core import clock, files, locks, log, project, store
from cuecard.core.errors import CuecardError
from cuecard.core.project import Project
from cuecard.core.settings import Settings
from cuecard.hooks import chat_state
from cuecard.hosts import HOSTS, transcript
from cuecard.hosts.transcript import RawTurn
from cuecard.learn import cadence, instructions
from cuecard.memory import capture, chats, note_index, spool, tombstones, turn_index
from cuecard.remote import outbox

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_MOST_TRIES = 5


def drain(*, now: bool = False) -> None:
    """Store what the spool holds. `now` also retries what was set aside, and sweeps."""
    if not (now or spool.waiting()):
        return
    touched: dict[str, Project] = {}
    with locks.lane("capture", wait=600):
        if now:
            spool.restore_failed()
        has_start = any(spool.read(path)["moment"] == "start" for path in spool.waiting())
        faults = _pass(touched)
        if now or has_start:
            sweep()
            faults += _pass(touched, skip={chat for chat, _ in faults})
    if now:
        touched = project.known() | touched
    for place in touched.values():
        turn_index.refresh(place.tags)
    note_index.refresh()
    if faults:
        raise faults[0][1]


def _chat_of(entry: Json) -> str:
    return f"{entry['host']} {entry['session']}"


def _pass(touched: dict[str, Project], skip: set[str] | None = None) -> list[tuple[str, Exception]]:
    """Take each waiting entry. A chat whose entry fails keeps its order; others go on."""
    queued, blocked, faults = spool.waiting(), set(skip or ()), []
    left = Counter(_chat_of(spool.read(path)) for path in queued)
    for path in queued:
        entry = spool.read(path)
        left[_chat_of(entry)] -= 1
        if _chat_of(entry) in blocked:
            continue
        try:
            place = project.find(entry["workspace"])
            touched[place.tag] = place
            if entry["moment"] != "start":
                _take(
                    os.path.basename(path).removesuffix(".json"),
                    entry,
                    place,
                    has_later=left[_chat_of(entry)] > 0,
                )
                log.succeeded("capture")
            files.remove(path)
        except Exception as error:
            blocked.add(_chat_of(entry))
            faults.append((_chat_of(entry), error))
            _note_failure(path, entry, error)
    return faults


def _note_failure(path: str, entry: Json, error: Exception) -> None:
    log.failed("capture", error)
    if entry["host"] not in HOSTS or entry["tries"] + 1 >= _MOST_TRIES:
        spool.set_aside(path)
    else:
        files.write_state(path, {**entry, "tries": entry["tries"] + 1})


def _take(name: str, entry: Json, place: Project, *, has_later: bool) -> None:
    if entry["host"] not in HOSTS:
        raise CuecardError(f"the spool entry {name} is damaged")
    if not os.path.isfile(entry["transcript"]):
        found = transcript.find(HOSTS[entry["host"]], entry["session"])
        entry = {**entry, "transcript": found[0] if found else "", "size": 0}
    chat = chats.of_session(place, entry["host"], entry["session"])
    reading, gone = capture.Reading(chat, entry["transcript"]), tombstones.Tombstones()
    # Later turns belong to later entries, which may have been made under other settings.
    is_bounded = has_later or entry["paused"] or store.is_paused()
    limit = entry["size"] if entry["size"] and is_bounded else None
    ended = entry["moment"] in ("stop", "end") or entry["paused"]
    lines = list(reading.new_lines(_live_turn(entry), ended=ended, before=limit))
    if entry["paused"]:
        tombstones.add("turn", [line["id"] for line in lines if "user" in line])
        lines = []
    fallback = {
        "at": entry["at"] or clock.iso(),
        "branch": entry["branch"],
        "learn": entry["learn"],
    }
    older = {**fallback, "at": capture.file_date(entry["transcript"])}
    stored = [capture.finish(line, fallback if line["current"] else older) for line in lines]
    kept = [gone.allow(place.tag, chat.session, line) for line in stored]
    lines, stored = ([line for line, keep in zip(found, kept) if keep] for found in (lines, stored))
    if entry["share"]:
        outbox.draft(name, entry, lines, place)
    # A follow-up is typed by some other hook, not by the user.
    instructions.learn(place, chat.session, stored[:-1] if entry["follow_up"] else stored)
    if stored:
        chat.append(stored)
        log.write("capture", f"event={entry['moment']} session={chat.session} turns={len(stored)}")
    if entry["share"]:
        outbox.commit(name, entry)
    reading.save_bookmark()
    if entry["counted"] and entry["learn"]:
        cadence.count_turn(chat.session, entry["turn"] or f"{entry['turns']}-{entry['size']}")


def _live_turn(entry: Json) -> RawTurn | None:
    """Return the turn as the hooks saw it, which the transcript may not hold yet."""
    prompt, reply = (transcript.without_injected(entry[key]) for key in ("prompt", "reply"))
    if entry["moment"] == "sweep" or not (prompt or reply):
        return None
    replies = [reply] if reply else []
    return RawTurn(prompt, sys.maxsize, entry["at"], entry["turn"], entry["branch"], replies)


def sweep() -> None:
    """Queue the chats that went on, or stopped, without a hook to say so."""
    for path in chat_state.every():
        chat = chat_state.read(path)
        if chat["host"] not in HOSTS or not clock.within(files.modified(path), 7 * clock.DAY):
            continue
        chat["transcript"] = chat["transcript"] or next(
            iter(transcript.find(HOSTS[chat["host"]], chat["session"])), ""
        )
        mark = files.read_state(capture.bookmark_path(chat["host"], chat["session"]), stamp="")
        last_sign = max(files.modified(path), files.modified(chat["transcript"]))
        is_abandoned = chat["open"] and not clock.within(last_sign, clock.HOUR)
        if not is_abandoned and mark["stamp"] == files.stamp(chat["transcript"]):
            continue
        if not project.find(chat["workspace"]).matches(Settings(chat["workspace"])["exclude"]):
            spool.add_for(
                chat, "end" if is_abandoned else "sweep", paused=chat["paused"] or store.is_paused()
            )
        if is_abandoned:
            files.write_state(path, {**chat, "open": False})
