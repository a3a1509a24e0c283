"""What the user marked as not useful in a project.

The store has only a hash of each, so everything that the project holds is tried against those.
"""

from __future__ import annotations

from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import clip, one_line
from cuecard.chats import chat_files
from cuecard.config.projects import Project
from cuecard.pitfalls import pitfall_keeping, pitfall_lines
from cuecard.recall import evidence, muting
from cuecard.viewer import team
from cuecard.viewer.requests import Request

_TURN_CHARS = 300


def listing(request: Request) -> Json:
    project = request.project
    texts = {note.id: note.text for note in [*request.notes_here(), *team.lines_of(project)]}
    for pitfall in pitfall_keeping.every(project):
        texts[pitfall.id] = pitfall_lines.unlabelled(pitfall.ways[0])
    muted = muting.among(project.tag, list(texts))
    found = {name: text for name, text in texts.items() if name in muted} | _turns(project)
    rules = {note.id for note in request.notes if note.is_rule}
    rows = [
        {"id": name, "text": redact(text), "is_rule": name in rules} for name, text in found.items()
    ]
    matching = [row for row in rows if request.is_found_in(f"{row['id']} {row['text']}")]
    return {"total": len(matching), "items": matching}


def _turns(project: Project) -> dict[str, str]:
    holders = {
        name: chat for chat in chat_files.every(project.tags) for name in chat.raw_lines_by_id()
    }
    return {
        name: clip(one_line(" → ".join([turn.user, *turn.replies[-1:]])), _TURN_CHARS)
        for name in sorted(muting.among(project.tag, list(holders)))
        for turn in evidence.visible_turns(holders[name])
        if turn.id == name
    }


def mute(request: Request) -> Json:
    muting.set_muted(request.project.tag, request.text("id"), is_muted=not request.text("off"))
    return {}
