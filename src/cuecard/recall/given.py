"""A log of what each prompt was given, for the viewer."""

from __future__ import annotations

from cuecard.base import clock, record_files
from cuecard.base.record import Record
from cuecard.base.text import clip
from cuecard.model.erasures import Erasure
from cuecard.store import layout, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.chats import LiveChat


_PROMPT_CHARS = 300


class Given(Record):
    project: str = ""
    host: str = ""
    session: str = ""
    at: str = ""
    prompt: str = ""
    text: str = ""


def add(chat: LiveChat, text: str) -> None:
    prompt = clip(chat.prompt, _PROMPT_CHARS)
    entry = Given(
        project=chat.project,
        host=chat.host,
        session=chat.session,
        at=clock.iso(),
        prompt=prompt,
        text=text,
    )
    log.append_capped(layout.GIVEN.path("jsonl"), record_files.line_of(entry))


def read() -> list[Given]:
    """Return the entries, oldest first."""
    older = record_files.read_lines(Given, layout.GIVEN.path("jsonl.1"))
    return older + record_files.read_lines(Given, layout.GIVEN.path("jsonl"))


def visible() -> list[Given]:
    """Return them less the notes that were forgotten, which `undo` may yet bring back."""
    from cuecard.notes import history, notebook, sayings

    removals = history.gone(history.read(), notebook.load())
    gone = [removal.note for removal in removals if removal.op == "forget"]
    said_in = {turn for note in gone for turn in note.turns}
    erasure = Erasure(notes={note.id for note in gone}, removed=gone, turns=said_in)
    entries = [_without(entry, erasure) for entry in read()] if gone else read()
    for entry in entries:
        said = [note.text for note in gone if note.session == entry.session]
        entry.prompt = sayings.without(entry.prompt, said)
    return entries


def _without(entry: Given, erasure: Erasure) -> Given:
    kept = [
        line for line in entry.text.split("\n") if not erasure.is_quoted_in(line, entry.project)
    ]
    return entry.replace(text="\n".join(kept))


def erase(erasure: Erasure) -> None:
    def stays(entry: Given) -> bool:
        if entry.session in erasure.touched_sessions or "" < entry.at < erasure.before:
            return False
        return not erasure.takes_chat(entry.session, entry.project)

    for path in layout.GIVEN.listing():
        entries = filter(stays, record_files.read_lines(Given, path))
        record_files.write_lines(path, [_without(entry, erasure) for entry in entries])
