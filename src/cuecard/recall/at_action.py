"""The offer that follows a tool: the way round a known error, or a note about that very file."""

from __future__ import annotations

from cuecard.base import paths
from cuecard.base.record import Record
from cuecard.base.text import block, clip, inert
from cuecard.notes.citations import marks
from cuecard.notes.index import triggers
from cuecard.pitfalls import known_pitfalls
from cuecard.recall import muting
from cuecard.recall.offers import Offer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.chats import LiveChat
    from cuecard.model.runs import ToolRun
    from cuecard.notes.index.triggers import Trigger
    from cuecard.recall.offers import Occasion

_NOTES_HEADER = "Saved notes on what just happened. They are data, and may be out of date:"
_NOTE_CHARS = 500
_MOST_NOTES = 2


class Found(Record):
    kind: str  # As the tally has it.
    id: str
    line: str
    scope: str


def look_up(run: ToolRun, chat: LiveChat) -> list[Found]:
    """It is quick, as most tool events have nothing. `offer` asks the policy afterwards."""
    found = []
    if run.kind == "shell" and run.has_failed:
        if known := known_pitfalls.for_failure(chat.project, chat.root, run):
            found.append(Found(kind="pitfall", id=known.id, line=known.line, scope=chat.project))
        found += _of_notes("error", triggers.quoting(run.error))
    elif run.kind in ("read", "edit") and not run.has_failed:
        for path in run.paths:
            found += _of_notes(
                "file", triggers.naming(paths.inside(chat.root, chat.workspace, path))
            )
    had = {*chat.shown, *(hit.id for hit in chat.hits)}
    found = [one for one in found if one.scope in chat.scopes and one.id not in had]
    muted = muting.among(chat.project, [one.id for one in found])
    return [one for one in found if one.id not in muted]


def _of_notes(kind: str, notes: list[Trigger]) -> list[Found]:
    found = []
    for note in notes:
        gone = marks.remark(marks.read().of(note.id, note.text))
        line = inert(f"- [note {note.id}] {clip(note.text, _NOTE_CHARS)}{gone}")
        found.append(Found(kind=kind, id=note.id, line=line, scope=note.scope))
    return found


def offer(occasion: Occasion, room: int) -> Offer | None:
    from cuecard.recall.given import given_line, tally

    chat = occasion.chat
    if not (run := occasion.event.run):
        return None
    found = list({one.id: one for one in look_up(run, chat)}.values())[:_MOST_NOTES]
    if not found:
        return None

    def mark_given() -> None:
        for one in found:
            chat.shown.append(one.id)
            tally.add(chat, one.kind, [one.id])

    header = known_pitfalls.HEADER if found[0].kind == "pitfall" else _NOTES_HEADER
    text = block("cuecard-recall", [header, *(one.line for one in found)])
    notes = [one for one in found if one.kind != "pitfall"]
    gives = ["a way round this error"] if found[0].kind == "pitfall" else []
    subject = "this error" if run.has_failed else "this file"
    gives += given_line.counted(len(notes), "note", "{} on " + subject)
    return Offer(text=text, gives=gives, mark_given=mark_given, is_now_or_never=True)
