"""What a chat's state needs of its turns. A long chat's is saved, so that only its end is read."""

from __future__ import annotations

import os

from cuecard.base import files, jsontext, record_files, redact
from cuecard.base.digest import chat_name, sha
from cuecard.base.record import Record
from cuecard.base.text import clip, ends, one_line, unique
from cuecard.chats import chat_files, openers, own_words, tool_runs
from cuecard.chats.chat_files import Chat
from cuecard.model.runs import ToolRun
from cuecard.model.turns import Turn
from cuecard.notes import sayings
from cuecard.notes.index import note_index
from cuecard.notes.sayings import Hidden
from cuecard.recall import evidence
from cuecard.recall.handoff import chat_states, commits, endings
from cuecard.recall.handoff.endings import Ending
from cuecard.store import layout

FORM = 3  # Raised when an outline or a state gains a part, so that each is worked out again.
_FAILURE_CHARS = 80
_SAVED_AFTER_TURNS = 50
_OPEN_TURNS = 10  # The last few may still grow or be rewound, so they are not saved.
# An outline has a bound, so that a turn costs the same however long its chat is.
_FIRST_MESSAGES = 3
_LAST_MESSAGES = 40
_MOST_CHANGED = 40
_MOST_COMMITS = 3


class Outline(Record):
    # The user's first and last ones, by turn. Only turns that are work count.
    messages: dict[str, str] = {}
    has_gap: bool = False  # Between those.
    began: str = ""
    changed: list[str] = []  # Files, the latest first.
    commits: dict[str, str] = {}  # The turn that made each of the last few, by its subject.
    failure: str = ""
    endings: list[Ending] = []
    # Of the last turn.
    at: str = ""
    branch: str = ""
    failed_command: str = ""


class _Saved(Record):
    """The outline of a chat's file up to an offset."""

    basis: str = ""  # What it depends on, beside that file.
    stamp: str = ""
    end: int = 0
    outline: Outline = Outline()


def of(chat: Chat) -> Outline:
    """Call it under the lock of the states."""
    hidden = note_index.hidden()
    path = layout.OUTLINES.path(chat_name(chat.host, chat.session) + ".json")
    empty = _Saved(
        basis=f"{redact.VERSION} {FORM} {sha(jsontext.dumps(hidden), 16)}",
        stamp=files.stamp(chat.path),
    )
    saved = record_files.read(_Saved, path)
    is_in_step = saved.stamp == empty.stamp or files.has_only_grown(saved.stamp, empty.stamp)
    if saved.basis != empty.basis or not is_in_step:
        saved = empty
    lines = list(chat.lines(saved.end))
    begun = {line.id for _, line in lines if line.user}
    if any(line.id not in begun for _, line in lines):
        saved = empty  # A turn that began before these lines has grown, or was rewound.
        lines = list(chat.lines())
    if settled := lines[: _settled_count([line.id for _, line in lines])]:
        saved = empty.replace(
            end=settled[-1][0],
            outline=_extended(saved.outline, _standing(settled, hidden), hidden),
        )
        record_files.write(path, saved)
    return _extended(saved.outline, _standing(lines[len(settled) :], hidden), hidden)


def erase_all() -> None:
    for path in layout.OUTLINES.listing():
        files.remove(path)


def _settled_count(ids: list[str]) -> int:
    """Return how many of these lines to save. A turn's lines must all be on one side."""
    turns = unique(ids)
    if len(turns) < _SAVED_AFTER_TURNS:
        return 0
    cut = ids.index(turns[-_OPEN_TURNS])
    return cut if set(ids[:cut]).isdisjoint(ids[cut:]) else len(ids)


def _standing(lines: list[tuple[int, Turn]], hidden: Hidden) -> list[Turn]:
    turns = evidence.visible(chat_files.merge(line for _, line in lines), hidden)
    return [turn for turn in turns if not turn.is_rewound]


def _extended(outline: Outline, turns: list[Turn], hidden: Hidden) -> Outline:
    runs = [run for turn in turns for run in turn.runs]
    changed = [path for path in tool_runs.changed_paths(runs[::-1]) if not os.path.isabs(path)]
    outline = outline.replace(
        changed=unique(changed + outline.changed)[:_MOST_CHANGED],
        commits=_last_commits(outline.commits, turns, hidden),
    )
    if commands := [run for run in runs if run.kind == "shell"]:
        outline.failure = _failure(commands[-1])
    work = list(filter(_is_work, turns))
    if not work:
        return outline
    said = [*outline.messages.items(), *((turn.id, one_line(turn.user)) for turn in work)]
    kept = dict(said[:_FIRST_MESSAGES] + said[-_LAST_MESSAGES:])
    ended = [endings.of("".join(turn.replies[-1:])) for turn in reversed(work[-2:])]
    return outline.replace(
        messages=kept,
        has_gap=outline.has_gap or len(kept) < len(said),
        began=outline.began if outline.messages else work[0].at,
        endings=(ended + outline.endings)[:2],
        at=work[-1].at,
        branch=work[-1].branch,
        failed_command=_failed_command(work[-1]),
    )


def _last_commits(earlier: dict[str, str], turns: list[Turn], hidden: Hidden) -> dict[str, str]:
    """A subject is hidden as a sentence is, since it may say a forgotten note in other words."""
    made = dict(earlier)
    for turn in turns:
        for subject in commits.made(turn):
            if not sayings.says(subject, hidden.get(turn.id, [])):
                made.pop(subject, None)  # One that comes again moves to the end.
                made[subject] = turn.id
    return dict(list(made.items())[-_MOST_COMMITS:])


def _is_work(turn: Turn) -> bool:
    """A host's own command, such as `/model`, is none."""
    if turn.runs:
        return bool(turn.user)
    is_command = turn.user.startswith(("/", "!")) and len(turn.user.split()) == 1
    return bool(turn.user and turn.replies) and not is_command and not _is_only_rules(turn.user)


def _is_only_rules(message: str) -> bool:
    """A rule has its own place. Quoted here, it would live on after it was overturned."""
    sentences = own_words.sentences(one_line(message[: chat_states.REQUEST_CHARS]))
    return all(openers.standing_of(sentence) == "rule" for sentence in sentences)


def _failed_command(turn: Turn) -> str:
    """One with no exit code may have been refused or interrupted."""
    commands = [run for run in turn.runs if run.kind == "shell"]
    if not (commands and commands[-1].has_failed and commands[-1].exit_code):
        return ""
    return f"`{clip(one_line(commands[-1].command), _FAILURE_CHARS)}`"


def _failure(run: ToolRun) -> str:
    if not run.has_failed:
        return ""
    command = clip(one_line(run.command), _FAILURE_CHARS)
    return f"`{command}`: {ends(one_line(run.error), 2 * _FAILURE_CHARS)}"
