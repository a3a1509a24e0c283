"""The runs of a turn in progress, for a host whose transcript has no outcomes."""

from __future__ import annotations

from cuecard.base import clock, files, record_files
from cuecard.base.limits import MB
from cuecard.base.record import Record
from cuecard.chats import live_chats, tool_runs
from cuecard.model.runs import ToolRun
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.chats import LiveChat
    from cuecard.model.erasures import Erasure


_MOST_BYTES = 2 * MB  # For one turn, which is some thousands of runs.


class _Seen(Record):
    session: str = ""
    project: str = ""
    run: ToolRun | None = None


def add(chat: LiveChat, run: ToolRun) -> None:
    if files.size(live_chats.runs_path(chat)) < _MOST_BYTES:
        kept = tool_runs.cleaned(run, chat.workspace)
        seen = _Seen(session=chat.session, project=chat.project, run=kept)
        record_files.append(live_chats.runs_path(chat), [seen], durable=False)


def read(chat: LiveChat) -> list[ToolRun]:
    found: list[ToolRun] = []
    for seen in record_files.read_lines(_Seen, live_chats.runs_path(chat)):
        # Where we are installed twice, each event comes twice.
        if seen.run and not (seen.run.id and seen.run in found[-20:]):
            found.append(seen.run)
    return found


def clear(chat: LiveChat) -> None:
    files.remove(live_chats.runs_path(chat))


def erase(erasure: Erasure) -> None:
    for path in layout.HOOK_RUNS.listing():
        found = record_files.read_lines(_Seen, path)
        is_expired = clock.iso(files.modified(path)) < erasure.before
        if is_expired or any(erasure.takes_chat(seen.session, seen.project) for seen in found):
            files.remove(path)
