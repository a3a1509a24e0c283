"""Answering the hooks' requests for a profile or a search, across all of a project's tags."""

from __future__ import annotations

import itertools
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from cuecard.base import clock, files, record_files
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.base.text import unique
from cuecard.config import policy
from cuecard.config.policy import Policy
from cuecard.config.projects import Project
from cuecard.notes.index import note_index, opening_table
from cuecard.remote import accounts, cursor_supermemory, mailbox, read_tags, rest
from cuecard.remote.accounts import Account
from cuecard.remote.mailbox import Profile, Request, Result, Results
from cuecard.search import terms
from cuecard.store import layout, locks, log

T = TypeVar("T")

_MOST_RESULTS = 5
_MOST_FACTS = 200
_EXCERPT_CHARS = 300
_SAME_FACT = 0.8  # The share of its words that a local memory must hold to replace a result.
_STALE_SECONDS = 10 * clock.MINUTE  # Nobody waits for an older request.


def answer_all() -> None:
    for path in mailbox.requests():
        with locks.lane("lookup-" + sha(path, 2)):
            if os.path.exists(path):
                _answer(path)


def _answer(path: str) -> None:
    asked = record_files.read(Request, path)
    permits = policy.for_workspace(asked.workspace)
    if permits.may_send and clock.within(files.modified(path), _STALE_SECONDS):
        account = accounts.current(permits.settings)
        if not account or account.fingerprint != asked.account:
            return  # It is for a worker that has that key.
        _fetch(asked, account, permits, path.removesuffix(".ask"))
    files.remove(path)


def _fetch(asked: Request, account: Account, permits: Policy, answer: str) -> None:
    try:
        wanted = read_tags.for_project(permits.settings, permits.project, asked.tag, asked.email)
        service = rest.Service(account)
        if not asked.query:
            record_files.write(
                answer, _profile(_Reader(service, wanted, "profile"), permits.project)
            )
        elif found := _search(_Reader(service, wanted, "search"), asked, permits):
            record_files.write(
                answer, Results(results=found, project=asked.project, session=asked.session)
            )
    except CuecardError as error:
        log.fault("remote", error)
        rest.tell_once(account, error)
        if not (asked.query or record_files.read(Profile, answer).fetched):
            timed_out = rest.cause_of(error) == "slow"
            record_files.write(answer, Profile(timed_out=timed_out, project=asked.project))


class _Resting(Record):
    tags: dict[str, float] = {}  # When each "kind tag" was found empty.


class _Reader:
    """Reads tags side by side. One found empty rests for a day, but never the first."""

    def __init__(self, service: rest.Service, wanted: list[str], kind: str) -> None:
        self.service = service
        self._kind = kind
        self._path = layout.RESTING_TAGS.path(service.account.fingerprint + ".json")
        resting = self.resting()
        self.tags = wanted[:1] + [tag for tag in wanted[1:] if f"{kind} {tag}" not in resting]

    def resting(self) -> dict[str, float]:
        found = record_files.read(_Resting, self._path).tags
        return {tag: at for tag, at in found.items() if clock.within(at, clock.DAY)}

    def rest(self, empty: list[str]) -> None:
        with locks.Brief("resting"):
            added = {f"{self._kind} {tag}": time.time() for tag in empty}
            record_files.write(self._path, _Resting(tags=self.resting() | added))

    def each(self, read: Callable[[str], T]) -> dict[str, T]:
        """Return the answers that came. If none did, raise the first tag's error."""
        with ThreadPoolExecutor(len(self.tags)) as pool:
            pending = {tag: pool.submit(read, tag) for tag in self.tags}
        answers = {
            tag: future.result() for tag, future in pending.items() if not future.exception()
        }
        return answers or {self.tags[0]: pending[self.tags[0]].result()}


def _profile(reader: _Reader, project: Project) -> Profile:
    found = reader.each(lambda tag: reader.service.profile(tag, project.name))
    reader.rest([tag for tag, lists in found.items() if not any(lists)])
    merged = Profile(fetched=True, project=project.tag)
    for static, dynamic in found.values():
        merged.static = unique([*merged.static, *map(redact, static)])[:_MOST_FACTS]
        merged.dynamic = unique([*merged.dynamic, *map(redact, dynamic)])[:_MOST_FACTS]
    return merged


def _local_stems(asked: Request, project: Project) -> list[set[str]]:
    """Return the words of each local memory that the chat has had."""
    texts = (
        asked.local + note_index.texts_of(asked.shown) + opening_table.summary_lines(project.scopes)
    )
    texts += [rule.text for rule in opening_table.rules(project.scopes)]
    return list(map(terms.stems, texts))


def _search(reader: _Reader, asked: Request, permits: Policy) -> list[Result]:
    found = reader.each(lambda tag: reader.service.search(tag, asked.query))
    resting = reader.resting()
    # No match for one query proves little, unless the tag has no profile either.
    reader.rest([tag for tag in found if not found[tag] and f"profile {tag}" in resting])
    seen = {*asked.seen, *cursor_supermemory.seen_hashes(asked.session)}
    local = _local_stems(asked, permits.project)
    kept = []
    for raw in itertools.chain.from_iterable(found.values()):
        text = first_str(raw, "memory", "chunk", "content", "title").strip()
        result = Result(hash=sha(text.lower()), score=_score(raw), line=_line(raw, text))
        own = terms.stems(text)
        is_local = any(own and len(own & other) >= _SAME_FACT * len(own) for other in local)
        is_new = text and result.hash not in seen and not is_local
        if is_new and result.score >= permits.settings.similarity_threshold:
            seen.add(result.hash)
            kept.append(result)
    return sorted(kept, key=lambda result: -result.score)[:_MOST_RESULTS]


def _score(raw: Json) -> float:
    for key in ("similarity", "score"):
        if isinstance(raw.get(key), (int, float)):
            return float(raw[key])
    return 0.0


def _line(raw: Json, text: str) -> str:
    facts = {**as_dict(raw.get("metadata")), **as_dict(raw.get("system")), **raw}
    line = redact(text)[:_EXCERPT_CHARS]
    title = redact(first_str(facts, "title")).strip()[:120]
    if title and title != line[:120]:
        line = f"{title} — {line}"
    if path := redact(first_str(facts, "filepath")).strip()[:120]:
        line += f" ({path})"
    return line
