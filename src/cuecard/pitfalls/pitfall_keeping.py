"""A project's pitfalls: errors in how something was called, with the way round that was found.

They are worked out from the stored turns, and so are exported, erased and expired with those.
"""

from __future__ import annotations

import os
from collections import Counter

from cuecard.base import files, record_files
from cuecard.base.digest import safe_name, sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import count, inert, unique
from cuecard.chats import chat_files, tombstones
from cuecard.chats.tombstones import Tombstones
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.erasures import Erasure
from cuecard.model.scopes import NOWHERE
from cuecard.pitfalls import command_text, error_lines, known_pitfalls, mishaps, ways_round
from cuecard.pitfalls.known_pitfalls import Known
from cuecard.pitfalls.mishaps import Mishap, Mishaps
from cuecard.pitfalls.ways_round import Way
from cuecard.store import layout, locks

_MOST_CHATS = 2000
_LAPSES_AFTER_CHATS = 30
_MOST_IN_OPENING = 5


class Pitfall(Record):
    id: str
    keys: list[str] = []
    programs: list[str] = []
    sessions: list[str] = []
    times: int = 0
    last_chat: int = 0  # The place of the latest chat that met it.
    mended: list[Mishap] = []  # Those with a way round that still works, oldest first.
    forms: set[str] = set()  # That failed.
    has_lapsed: bool = False

    @property
    def ways(self) -> list[Mishap]:
        """Return each different way round: safe ones first, then the commonest and latest."""
        votes = Counter(_way(mishap).change for mishap in self.mended)
        latest = {_way(mishap).change: mishap for mishap in self.mended}

        def rank(mishap: Mishap) -> tuple[bool, int, str]:
            return _way(mishap).may_be_told, votes[_way(mishap).change], mishap.at

        return sorted(latest.values(), key=rank, reverse=True)

    @property
    def safe_ways(self) -> list[Mishap]:
        return [mishap for mishap in self.ways if _way(mishap).may_be_told]

    def shown(self) -> Json:
        """Return it as `pitfalls --json` does."""
        best = self.ways[0]
        return {
            "id": self.id,
            "failed": best.command,
            "error": best.error,
            "worked": _way(best).command,
            "chats": len(self.sessions),
            "times": self.times,
            "at": best.at,
            "turn": best.turn,
            "dodges_safeguard": not _way(best).may_be_told,
        }


def _way(mishap: Mishap) -> Way:
    return mishap.way or Way()


class _Seen(Record):
    edition: int = 0
    chats: dict[str, Mishaps] = {}  # By the name of the chat's file.


def _id(tag: str, key: str) -> str:
    return "p" + sha(f"{tag}\n{key}", 10)


def is_id(name: str) -> bool:
    return len(name) == 11 and name[0] == "p" and name[1:].isalnum()


def chats_of(project: Project) -> list[Mishaps]:
    """Return what each chat shows, oldest first. Only a chat that has changed is read."""
    path = layout.MISHAPS.path(safe_name(project.tag) + ".json")
    known = record_files.read(_Seen, path)
    seen = _Seen(edition=known_pitfalls.EDITION)
    for chat_path in sorted(chat_files.paths_of(project.tags), key=files.modified)[-_MOST_CHATS:]:
        name = os.path.basename(chat_path)
        found = known.chats.get(name)
        if not found or known.edition != seen.edition or found.stamp != files.stamp(chat_path):
            found = mishaps.of_chat(chat_files.at(chat_path))
        seen.chats[name] = found
    if seen != known:
        record_files.write(path, seen)
    return sorted((chat for chat in seen.chats.values() if chat.at), key=lambda chat: chat.at)


def gather(project: Project, chats: list[Mishaps]) -> list[Pitfall]:
    """Return those with a way round, commonest first."""
    found: dict[str, Pitfall] = {}
    by_form: dict[str, list[Pitfall]] = {}  # By each form that failed, or was a way round.
    for place, chat in enumerate(chats):
        for mishap in chat.failed:
            name = _id(project.tag, mishap.keys[0])
            pitfall = found.setdefault(name, Pitfall(id=name))
            for other in by_form.get(mishaps.form_id(mishap.command), []):
                _drop_failed_way(other, mishap)
            _meet(pitfall, mishap, chat.session, place)
            for command in unique([mishap.command, _way(mishap).command]):
                by_form.setdefault(mishaps.form_id(command), []).append(pitfall)
        for form in chat.worked:
            for pitfall in by_form.get(form, []):
                # From the right folder, the same command always works.
                if form in pitfall.forms and error_lines.WRONG_FOLDER not in pitfall.keys:
                    pitfall.has_lapsed = True
    forgotten = Tombstones()
    tags = project.tags  # It may have been forgotten before the remote changed.
    kept = [
        one
        for one in found.values()
        if one.mended and not any(forgotten.since("pitfall", _id(tag, one.keys[0])) for tag in tags)
    ]
    for pitfall in kept:
        pitfall.has_lapsed |= len(chats) - 1 - pitfall.last_chat >= _LAPSES_AFTER_CHATS
    return sorted(kept, key=lambda one: (-len(one.sessions), -one.last_chat))


def _meet(pitfall: Pitfall, mishap: Mishap, session: str, place: int) -> None:
    pitfall.keys = unique(pitfall.keys + mishap.keys)
    pitfall.programs = unique(pitfall.programs + ways_round.programs(mishap.command))
    pitfall.sessions = unique([*pitfall.sessions, session])
    pitfall.times += 1
    pitfall.last_chat = place
    pitfall.has_lapsed = False
    pitfall.forms.add(mishaps.form_id(mishap.command))
    if mishap.way:
        pitfall.mended.append(mishap)


def _drop_failed_way(pitfall: Pitfall, mishap: Mishap) -> None:
    """A way round that runs failing tests still works as a call."""
    if mishap.is_miscalled or mishap.keys[0] in pitfall.keys:
        form = mishaps.form_id(mishap.command)
        pitfall.mended = [
            one for one in pitfall.mended if mishaps.form_id(_way(one).command) != form
        ]


def catch_up(project: Project) -> list[Pitfall]:
    """Bring the hooks' file up to date. Return the pitfalls that have not lapsed."""
    if project.tag == NOWHERE:
        return []
    with locks.lane("pitfalls"):
        found = gather(project, chats_of(project))
        # One that has lapsed is still told once its very error is back.
        safe = [pitfall for pitfall in found if pitfall.safe_ways]
        recurring = [one for one in safe if len(one.sessions) > 1 and not one.has_lapsed]
        opening = [_known(pitfall, ways=1) for pitfall in recurring[:_MOST_IN_OPENING]]
        known_pitfalls.save(project.tag, [_known(pitfall, ways=2) for pitfall in safe], opening)
    return [pitfall for pitfall in found if not pitfall.has_lapsed]


def _told(mishap: Mishap) -> list[str]:
    """Return what failed and what worked, as far as an agent may be told."""
    way = _way(mishap)
    pair = [f"{program} …" for program in way.swap] or [mishap.command, way.command]
    return [command_text.brief(command) for command in pair]


def _known(pitfall: Pitfall, *, ways: int) -> Known:
    best, *others = pitfall.safe_ways
    # Another is worth telling if it mends the very same call, in another way.
    others = [one for one in others if one.error == best.error and not _way(one).has_moved]
    texts = unique(_told(one)[1] for one in [best, *others])
    worked = ", and once ".join(f"`{text}`" for text in texts[:ways])
    # The error is left out: a tool's output may say anything, and this line is in our voice.
    history = f"`{_told(best)[0]}` failed; then {worked} worked."
    label = f"{pitfall.id}, {count(len(pitfall.sessions), 'chat')}, {best.turn}, {best.at[:10]}"
    line = inert(f"- [{label}] {history}")
    return Known(id=pitfall.id, keys=pitfall.keys, programs=pitfall.programs, line=line)


def forget(name: str, project: Project) -> None:
    if all(pitfall.id != name for pitfall in gather(project, chats_of(project))):
        raise CuecardError(f"this project has no pitfall {name!r}: `cuecard pitfalls` lists them")
    tombstones.add("pitfall", [name])
    catch_up(project)


def erase(erasure: Erasure) -> None:
    """Work them out again for each project that has lost a turn."""
    changed = {os.path.basename(os.path.dirname(path)) for path in erasure.chat_files}
    known = {tag: Project(tag=tag) for tag in changed} | projects.known()
    for tag in erasure.projects | projects.superseded():
        files.remove(layout.MISHAPS.path(safe_name(tag) + ".json"))
        known_pitfalls.save(tag, [], [])
    for project in known.values():
        if not changed.isdisjoint(project.tags) and project.tag not in erasure.projects:
            catch_up(project)
