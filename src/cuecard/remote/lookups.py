"""Answering the hooks' requests for a profile or a search, across all of a project's tags."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from cuecard.core import clock, files, locks, log, paths, project
from cuecard.core.digest import sha
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_dict, as_str, strings
from cuecard.core.redact import redact
from cuecard.core.settings import Settings
from cuecard.memory import context, terms
from cuecard.remote import account, mailbox, predecessor, read_tags, rest

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

T = TypeVar("T")
_MOST_RESULTS, _EXCERPT_CHARS = 5, 300
_SAME_FACT = 0.8


def answer_all() -> None:
    for path in mailbox.requests():
        with locks.lane("lookup-" + sha(path, 2)):
            if os.path.exists(path):
                _answer(path)


def _answer(path: str) -> None:
    texts = dict.fromkeys(
        ("workspace", "project", "session", "email", "account", "tag", "query"), ""
    )
    asked, answer = files.read_state(path, **texts), path.removesuffix(".ask")
    settings, place = Settings(asked["workspace"]), project.find(asked["workspace"])
    user = account.for_project(settings, place)
    if not user or user.fingerprint != asked["account"]:
        return  # It is for a worker that has that key.
    owner = {"project": asked["project"], "session": asked["session"] if asked["query"] else ""}
    try:
        if clock.within(files.modified(path), 10 * clock.MINUTE):
            tags = read_tags.for_project(settings, place, asked["tag"], asked["email"])
            reader = _Reader(rest.Service(user), tags, "search" if asked["query"] else "profile")
            found = (
                _search(reader, asked, settings, place)
                if asked["query"]
                else _profile(reader, place)
            )
            if found != {"results": []}:
                files.write_state(answer, {**found, **owner})
    except CuecardError as error:
        log.fault("remote", error)
        rest.tell_once(user, error)
        if not (asked["query"] or mailbox.read_profile(answer)["fetched"]):
            files.write_state(answer, {"timed_out": getattr(error, "cause", "") == "slow", **owner})
    files.remove(path)


class _Reader:
    """Reads tags side by side. One found empty rests for a day, but never the first."""

    def __init__(self, service: rest.Service, tags: list[str], kind: str) -> None:
        self.service, self._kind = service, kind
        self._path = paths.state("remote", f"resting-{service.account.fingerprint}.json")
        resting = self.resting()
        self.tags = tags[:1] + [tag for tag in tags[1:] if f"{kind} {tag}" not in resting]

    def resting(self) -> Json:
        found = as_dict(files.read_state(self._path).get("tags"))
        return {
            t: at
            for t, at in found.items()
            if isinstance(at, float) and clock.within(at, clock.DAY)
        }

    def rest(self, tags: list[str]) -> None:
        with locks.Brief("resting"):
            added = {f"{self._kind} {tag}": time.time() for tag in tags}
            files.write_state(self._path, {"tags": self.resting() | added})

    def each(self, read: Callable[[str], T]) -> dict[str, T]:
        with ThreadPoolExecutor(len(self.tags)) as pool:
            pending = {tag: pool.submit(read, tag) for tag in self.tags}
        answers = {
            tag: future.result() for tag, future in pending.items() if not future.exception()
        }
        return answers or {self.tags[0]: pending[self.tags[0]].result()}


def _profile(reader: _Reader, place: project.Project) -> Json:
    found = reader.each(lambda tag: reader.service.profile(tag, place.name))
    reader.rest([tag for tag, lists in found.items() if not any(lists)])
    merged = (dict.fromkeys(f for lists in found.values() for f in lists[side]) for side in (0, 1))
    static, dynamic = ([redact(fact) for fact in facts][:200] for facts in merged)
    return {"static": static, "dynamic": dynamic, "fetched": True}


def _search(reader: _Reader, asked: Json, settings: Settings, place: project.Project) -> Json:
    found = reader.each(lambda tag: reader.service.search(tag, asked["query"]))
    resting = reader.resting()
    # No match for one query proves little, unless the tag has no profile either.
    reader.rest([tag for tag in found if not found[tag] and f"profile {tag}" in resting])
    seen = {*strings(asked.get("seen")), *predecessor.seen_hashes(asked["session"])}
    given = strings(asked.get("local")) + context.given_texts(place, strings(asked.get("shown")))
    kept: list[Json] = []
    for result in (result for results in found.values() for result in results):
        text = as_str(*map(result.get, ("memory", "chunk", "content", "title"))).strip()
        score = next(
            (s for s in map(result.get, ("similarity", "score")) if isinstance(s, (int, float))), 0
        )
        digest = sha(text.lower())
        is_local = any(terms.share(text, own) >= _SAME_FACT for own in given)
        if (
            text
            and score >= settings["similarityThreshold"]
            and digest not in seen
            and not is_local
        ):
            seen.add(digest)
            kept.append({"hash": digest, "score": score, "line": _line(result, text)})
    return {"results": sorted(kept, key=lambda result: -result["score"])[:_MOST_RESULTS]}


def _line(result: Json, text: str) -> str:
    facts = {**as_dict(result.get("metadata")), **as_dict(result.get("system")), **result}
    excerpt = redact(text)[:_EXCERPT_CHARS]
    title, path = (redact(as_str(facts.get(key))).strip()[:120] for key in ("title", "filepath"))
    line = f"{title} — {excerpt}" if title and title != excerpt[:120] else excerpt
    return f"{line} ({path})" if path else line
