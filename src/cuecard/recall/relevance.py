"""Deciding what a prompt is worth being told: mostly nothing."""

from __future__ import annotations

from cuecard.config.projects import Project
from cuecard.model.chats import LiveChat
from cuecard.model.hits import Hit, NoteHit
from cuecard.model.scopes import NOWHERE
from cuecard.notes.index import note_search
from cuecard.recall import finder, odds, past_turns
from cuecard.search import db, names, phrases, terms
from cuecard.search.queries import Query
from cuecard.store import log

MOST_HITS = 3
_RANKED_NOTES = 6
_NEAR_BEST_NOTE = 0.85  # The share of the best note's score that another needs.
_WHEN_ASKED_BACK = 0.8  # What a note's log odds gain when the prompt asks about the past.
_SAME = 0.8  # A text says nothing new when this share of its words has been said.
_MOST_NAMES = 4  # Each costs a lookup.
_MOST_CHATS_OF_NAME = 3  # One that comes up more often points to no one note.
_ASKS_BACK = (
    "did we", "we decided", "we agreed", "we discussed", "last time", "you remember", "remind me",
    "we had this",
)  # fmt: skip
_ASKS_BACK_AT_FIRST = (*_ASKS_BACK, "did you")  # Later, that asks what this chat's agent did.


def for_prompt(query: Query, project: Project, chat: LiveChat) -> list[Hit]:
    """Return what would help, and that the chat has not had. The caller refreshes the notes."""
    if not query.words:
        return []
    openers = _ASKS_BACK if chat.depth else _ASKS_BACK_AT_FIRST
    asks_back = phrases.has_any(query.outline, openers)
    known = set(chat.topics)
    named = [name for name in names.found_in(query.text) if not terms.stems(name) <= known]
    del named[_MOST_NAMES:]
    error = names.error_in(query.whole)
    found: list[Hit] = [*_likely_notes(query, chat, asks_back)]
    found += _exact_notes(named, error, project, chat)
    # The host attaches a file after an `@`, so the agent sees how it stands now.
    unattached = [name for name in named if not names.is_attached(query.text, name)]
    if project.tag != NOWHERE:
        try:
            found += past_turns.exact(unattached, error, project, chat)
            if asks_back:
                found += past_turns.asked_for(query, openers, project, chat)
        except db.IndexFault as fault:
            log.fault("hook", fault)
    chosen: list[Hit] = []
    for hit in found:
        if not _is_had(hit, chat) and not any(_repeats(hit, other) for other in chosen):
            chosen.append(hit)
    return [finder.labelled(hit, project) for hit in chosen[:MOST_HITS]]


def _likely_notes(query: Query, chat: LiveChat, asks_back: bool) -> list[NoteHit]:
    if "://" in query.text:
        query = Query(" ".join(map(_without_site, query.text.split())))
    ranked = note_search.rank(query, chat.scopes, _RANKED_NOTES) if query.words else []
    near = [hit for hit in ranked if hit.score >= _NEAR_BEST_NOTE * ranked[0].score]
    chances = {hit.id: odds.of_note(hit, query, chat.depth) for hit in near}
    bar = -_WHEN_ASKED_BACK if asks_back else 0
    likely = [hit for hit in near if chances[hit.id] > bar]
    return sorted(likely, key=lambda hit: chances[hit.id], reverse=True)


def _without_site(word: str) -> str:
    """Most links of a project start alike, so only the path says what one is about."""
    _, is_link, address = word.partition("://")
    return address.partition("/")[2] if is_link else word


def _exact_notes(named: list[str], error: str, project: Project, chat: LiveChat) -> list[NoteHit]:
    """Return each note that is the only one to hold a rare name, or the error."""
    found = []
    for text in filter(None, [error, *named]):
        holds = names.holds_error if text == error else names.holds
        ranked = note_search.rank(Query(text), chat.scopes, _RANKED_NOTES)
        holders = [hit for hit in ranked if holds(" ".join([hit.text, *hit.note.cues]), text)]
        if len(holders) == 1 and (text == error or _is_rare(text, project)):
            found += holders
    return found


def _is_rare(name: str, project: Project) -> bool:
    try:
        return finder.is_rare(name, project, _MOST_CHATS_OF_NAME)
    except db.IndexFault as fault:
        log.fault("hook", fault)
        return True  # Notes are still given while the index of turns is damaged.


def _is_had(hit: Hit, chat: LiveChat) -> bool:
    if hit.id in chat.shown or past_turns.is_in_context(hit, chat):
        return True
    stems = terms.stems(hit.text[:1000])
    return len(stems.intersection(chat.topics)) >= _SAME * len(stems) > 0


def _repeats(hit: Hit, chosen: Hit) -> bool:
    """One item speaks for a chat: its note, or else one turn."""
    if hit.id == chosen.id or (hit.kind == "turn" and hit.session == chosen.session):
        return True
    said = hit.text.rpartition(" | Agent: ")[2]
    return max(terms.share(said, chosen.text), terms.share(chosen.text, said)) >= _SAME
