"""A project's pitfalls: errors in how something was called, with the way round that was found.

They are worked out from the stored turns and a model's verdicts on them. Only the latest chats
count, and only what a chat has gained is read, so the work after a turn has a bound.
"""

from __future__ import annotations

import os
from collections import Counter

from cuecard.base import files, record_files, shell
from cuecard.base.digest import safe_name, sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.chats import chat_files, tombstones
from cuecard.chats.tombstones import Tombstones
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.erasures import Erasure
from cuecard.model.scopes import NOWHERE
from cuecard.pitfalls import error_lines, known_pitfalls, mishaps, pitfall_lines, slips, verdicts
from cuecard.pitfalls.known_pitfalls import Known
from cuecard.pitfalls.mishaps import Mishap, Mishaps
from cuecard.pitfalls.verdicts import Verdict
from cuecard.pitfalls.ways_round import Way
from cuecard.store import layout, locks

_CACHE_EDITION = 4  # Raised when a chat is read in another way.
_MOST_CHATS = 300
_MOST_MENDED = 20
_MOST_KEYS = 30
_LAPSES_AFTER_CHATS = 30
_MOST_RECURRING = 20  # Far more than an opening holds, as the user may have muted some.


class Pitfall(Record):
    id: str
    keys: list[str] = []
    programs: list[str] = []
    signs: list[str] = []
    slips: list[str] = []
    sessions: set[str] = set()
    times: int = 0
    last_chat: int = 0  # The place of the latest chat that met it.
    mended: list[Mishap] = []  # Those with a way round that still works.
    forms: set[str] = set()  # That failed.
    has_lapsed: bool = False

    @property
    def ways(self) -> list[Mishap]:
        """Return each different way round: safe ones first, then the commonest and latest."""
        votes = Counter(_way(mishap).change for mishap in self.mended)
        latest = {_way(mishap).change: mishap for mishap in self.mended}

        def rank(mishap: Mishap) -> tuple[bool, int, str]:
            way = _way(mishap)
            return way.may_be_told, votes[way.change], mishap.at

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


def _cache(tag: str) -> str:
    return layout.MISHAPS.path(safe_name(tag) + ".json")


def chats_of(project: Project) -> list[Mishaps]:
    """Return what each chat shows, oldest first."""
    known = record_files.read(_Seen, _cache(project.tag))
    earlier = known.chats if known.edition == _CACHE_EDITION else {}
    seen = _Seen(edition=_CACHE_EDITION)
    for chat_path in sorted(chat_files.paths_of(project.tags), key=files.modified)[-_MOST_CHATS:]:
        name = os.path.basename(chat_path)
        found = earlier.get(name) or Mishaps()
        if found.stamp != files.stamp(chat_path):
            found = mishaps.of_chat(chat_files.at(chat_path), found)
        seen.chats[name] = found
    if seen != known:
        record_files.write(_cache(project.tag), seen)
    return sorted((chat for chat in seen.chats.values() if chat.at), key=lambda chat: chat.at)


def errors_in(tag: str, chats: list[Mishaps], judged: list[Verdict]) -> list[Pitfall]:
    """Return each error that the chats met, with a way round or without."""
    named = {one.failure: one.way for one in judged if one.way and not one.is_own}
    own = {one.error_key: one.way for one in sorted(judged, key=lambda one: one.at) if one.is_own}
    found: dict[str, Pitfall] = {}  # By its first key.
    signed: dict[str, Pitfall] = {}
    slipped: dict[str, Pitfall] = {}
    by_form: dict[str, dict[str, Pitfall]] = {}  # By each form that failed, or was a way round.
    for place, chat in enumerate(chats):
        for mishap in chat.failed:
            if way := named.get((mishap.turn, mishap.command)):
                mishap = _judged(mishap, way)
            key = mishap.keys[0]
            pitfall = found.get(key) or _with_sign_of(mishap, signed)
            pitfall = pitfall or _with_slip_of(mishap, slipped)
            if not pitfall:
                pitfall = found[key] = Pitfall(id=_id(tag, key), keys=[key])
            mishap = _corrected(mishap, own.get(pitfall.keys[0]))
            for other in by_form.get(mishap.form, {}).values():
                _drop_failed_way(other, mishap)
            _meet(pitfall, mishap, chat.session, place)
            signed.update(dict.fromkeys(pitfall.signs, pitfall))
            slipped.update(dict.fromkeys(pitfall.slips, pitfall))
            for form in unique([mishap.form, _way(mishap).form]):
                by_form.setdefault(form, {})[pitfall.id] = pitfall
        for form in chat.worked:
            for pitfall in by_form.get(form, {}).values():
                # From the right folder, the same command always works.
                if form in pitfall.forms and error_lines.WRONG_FOLDER not in pitfall.keys:
                    pitfall.has_lapsed = True
    return list(found.values())


def _judged(mishap: Mishap, way: Way) -> Mishap:
    """If the model's sign is on another line, ours may be one that any failure has."""
    if way.sign and way.sign not in mishap.error:
        return mishap.replace(way=way, error=way.sign, keys=[error_lines.key(way.sign)])
    return mishap.replace(way=way)


def _corrected(mishap: Mishap, own: Way | None) -> Mishap:
    if not (own and own.command):
        return mishap
    return mishap.replace(way=own.replace(sign=_way(mishap).sign, slip=_way(mishap).slip))


def _with_sign_of(mishap: Mishap, signed: dict[str, Pitfall]) -> Pitfall | None:
    alike = (pitfall for sign, pitfall in signed.items() if sign in mishap.error)
    return next((one for one in alike if not set(one.programs).isdisjoint(mishap.programs)), None)


def _with_slip_of(mishap: Mishap, slipped: dict[str, Pitfall]) -> Pitfall | None:
    return next((one for slip, one in slipped.items() if slips.is_in(slip, mishap.command)), None)


class _Traces(Record):
    mishaps: list[Mishaps] = []


def _with_other_machines(project: Project, own: list[Mishaps]) -> list[Mishaps]:
    """A chat counts once, however many machines have it."""
    paths = [
        path for tag in project.tags for path in files.listing(layout.TRACES.path(tag), ".json")
    ]
    theirs = {
        one.session: one for path in paths for one in record_files.read(_Traces, path).mishaps
    }
    for chat in own:
        theirs.pop(chat.session, None)
    return sorted([*own, *theirs.values()], key=lambda chat: chat.at)


def gather(project: Project, chats: list[Mishaps]) -> list[Pitfall]:
    """Return those with a way round, commonest first."""
    chats = _with_other_machines(project, chats)
    found = errors_in(project.tag, chats, verdicts.read(project.tags))
    forgotten = Tombstones()
    tags = project.tags  # It may have been forgotten before the remote changed.
    kept = [
        one
        for one in found
        if one.mended and not any(forgotten.since("pitfall", _id(tag, one.keys[0])) for tag in tags)
    ]
    for pitfall in kept:
        pitfall.has_lapsed |= len(chats) - 1 - pitfall.last_chat >= _LAPSES_AFTER_CHATS
    return sorted(kept, key=lambda one: (-len(one.sessions), -one.last_chat))


def _meet(pitfall: Pitfall, mishap: Mishap, session: str, place: int) -> None:
    pitfall.keys = unique(pitfall.keys + mishap.keys)[:_MOST_KEYS]
    # A model may blame a stage that seemed only to shape the output.
    blamed = [one.program for part in _way(mishap).named[:1] for one in shell.commands(part)]
    pitfall.programs = unique(pitfall.programs + mishap.programs + blamed)
    pitfall.signs = unique([*pitfall.signs, _way(mishap).sign])
    pitfall.slips = unique([*pitfall.slips, _way(mishap).slip])
    pitfall.sessions.add(session)
    pitfall.times += 1
    pitfall.last_chat = place
    pitfall.has_lapsed = False
    pitfall.forms.add(mishap.form)
    if mishap.way:
        # Those that may be told are the last to go.
        mended = sorted([*pitfall.mended, mishap], key=lambda one: _way(one).may_be_told)
        pitfall.mended = mended[-_MOST_MENDED:]


def _drop_failed_way(pitfall: Pitfall, mishap: Mishap) -> None:
    """A way round that runs failing tests still works as a call."""
    if mishap.is_miscalled or mishap.keys[0] in pitfall.keys:
        pitfall.mended = [
            one for one in pitfall.mended if _way(one).is_own or _way(one).form != mishap.form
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
        known_pitfalls.save(project.tag, list(map(_known, safe)), _opening(recurring))
    return [pitfall for pitfall in found if not pitfall.has_lapsed]


def _known(pitfall: Pitfall) -> Known:
    best = pitfall.safe_ways[0]
    return Known(
        id=pitfall.id,
        way_form="" if _way(best).form == best.form else _way(best).form,
        keys=pitfall.keys,
        programs=pitfall.programs,
        signs=pitfall.signs,
        slips=pitfall.slips,
        line=pitfall_lines.after_failure(pitfall.id, len(pitfall.sessions), pitfall.safe_ways),
    )


def _opening(recurring: list[Pitfall]) -> list[Known]:
    lines = {pitfall_lines.in_opening(one.id, one.safe_ways[0]): one.id for one in recurring}
    return [Known(id=lines[line], line=line) for line in unique(lines)[:_MOST_RECURRING]]


def every(project: Project) -> list[Pitfall]:
    """Return those with a way round, the lapsed ones too."""
    with locks.lane("pitfalls"):
        return gather(project, chats_of(project))


def find(name: str, project: Project) -> Pitfall:
    for pitfall in every(project):
        if pitfall.id == name:
            return pitfall
    raise CuecardError(f"this project has no pitfall {name!r}: `cuecard pitfalls` lists them")


def forget(name: str, project: Project) -> None:
    tombstones.add("pitfall", [find(name, project).id])
    _after_loss(project)


def _after_loss(project: Project) -> None:
    """The user's correction goes when its pitfall does."""
    verdicts.keep_own_for(project.tags, {pitfall.keys[0] for pitfall in every(project)})
    catch_up(project)


def erase(erasure: Erasure) -> None:
    """Work them out again for each project that has lost a turn."""
    changed = {os.path.basename(os.path.dirname(path)) for path in erasure.chat_files}
    known = {tag: Project(tag=tag) for tag in changed} | projects.known()
    for tag in erasure.projects | projects.superseded():
        files.remove(_cache(tag))
        known_pitfalls.save(tag, [], [])
    for project in known.values():
        if not changed.isdisjoint(project.tags) and project.tag not in erasure.projects:
            files.remove(_cache(project.tag))  # It holds turns that are never read again.
            _after_loss(project)
