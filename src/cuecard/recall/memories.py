"""The offer of notes and past turns that bear on a prompt."""

from __future__ import annotations

import os

from cuecard.chats import spool, topics
from cuecard.model.chats import LiveChat
from cuecard.model.hits import Hit
from cuecard.recall import host_memory, muting, wording
from cuecard.recall.given import given_line, tally
from cuecard.recall.offers import Occasion, Offer
from cuecard.search import queries
from cuecard.store import layout, log


def look_up(occasion: Occasion) -> None:
    """Search at the prompt. The hits wait in the chat's state until a route carries them."""
    chat = occasion.chat
    prompt = occasion.event.text
    asking = chat
    if chat.start_owed:
        from cuecard.recall import opening

        left_out = opening.compose(occasion.project, None, chat).left_out
        asking = chat.replace(shown=chat.shown + opening.rule_ids(occasion.project, left_out))
    if prompt.startswith("!") or (prompt.startswith("/") and len(prompt.split()) == 1):
        hits = []  # A command for the shell, or for the host.
    elif (query := queries.Query(prompt)).words:
        hits = _search(occasion, query, asking)
    else:
        hits = []
    chat.depth += 1
    topics.add(chat, chat.prompt)
    if hits:
        hits = host_memory.without_loaded(hits, occasion.host, occasion.project)
        muted = muting.among(chat.project, [hit.id for hit in hits])
        hits = wording.fitting([hit for hit in hits if hit.id not in muted])
    chat.hits = hits


def _search(occasion: Occasion, query: queries.Query, asking: LiveChat) -> list[Hit]:
    """Only this opens SQLite, which takes a fifth of a hook's time just to load."""
    from cuecard.notes.index import note_index
    from cuecard.recall import relevance
    from cuecard.search import db

    project = occasion.project
    if not db.exists(project.tag) and os.path.isdir(layout.CHATS.path(project.tag)):
        spool.add(spool.job_for(asking, "start").replace(prompt=""))  # The worker rebuilds it.
        occasion.needs_worker = True
    with log.Spared("hook"):
        note_index.mend_briefly()
    try:
        return relevance.for_prompt(query, project, asking)
    except db.IndexFault as error:
        log.fault("hook", error)
        note_index.refresh_briefly()  # A damaged index has now been deleted.
        return relevance.for_prompt(query, project, asking)


def offer(occasion: Occasion, room: int) -> Offer | None:
    chat = occasion.chat
    waiting = [hit for hit in chat.hits if hit.id not in chat.shown]
    if not waiting:
        return None
    hits = wording.fitting(waiting, room)

    def mark_given() -> None:
        chat.shown += [hit.id for hit in hits]
        for hit in hits:
            topics.add(chat, hit.text)  # So that another which says the same is not given.
        tally.add(chat, "recall", [hit.id for hit in hits])
        chat.shown += [hit.session for hit in hits if hit.kind == "turn"]
        # What did not fit beside an opening gets one more chance, after the first tool.
        if occasion.event.moment == "tool":
            chat.hits = []
        else:
            chat.hits = [hit for hit in chat.hits if hit not in hits]

    notes = sum(hit.kind == "note" for hit in hits)
    kinds = given_line.counted(notes, "note") + given_line.counted(len(hits) - notes, "past turn")
    gives = [f"recalled {' and '.join(kinds)}"]
    return Offer(text=wording.at_prompt(hits), gives=gives, mark_given=mark_given)
