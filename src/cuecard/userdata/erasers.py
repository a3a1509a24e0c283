"""The eraser of each area that holds the user's text. A test holds this table to the layout."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.chats import chat_files, hook_runs, live_chats, spool, turn_index
from cuecard.learn import plans
from cuecard.learn.ledger import upkeep
from cuecard.model.erasures import Erasure
from cuecard.notes import history, notebook, scoping, stage1, versions
from cuecard.notes.citations import sightings
from cuecard.notes.index import note_index
from cuecard.pitfalls import pitfall_keeping, verdicts
from cuecard.recall.given import given_erasing
from cuecard.recall.handoff import state_keeping
from cuecard.remote import mailbox, outbox
from cuecard.store import layout, notices
from cuecard.store.layout import Area
from cuecard.userdata.sync import erasing


def _erase_extractions(erasure: Erasure) -> None:
    stage1.erase(erasure, scoping.of_extraction)


def _erase_chats(erasure: Erasure) -> None:
    turn_index.take_out(erasure)  # It needs the files, to know which words to take.
    chat_files.erase(erasure)


def _erase_indexes(erasure: Erasure) -> None:
    turn_index.erase(erasure)
    note_index.erase(erasure)


# In order. First goes what a note could be learned from again, then the notes, then their copies.
ERASERS: list[tuple[Callable[[Erasure], None], list[Area]]] = [
    (spool.erase, [layout.SPOOL, layout.FAILED_JOBS]),
    (hook_runs.erase, [layout.HOOK_RUNS]),
    (outbox.erase, [layout.OUTBOX, layout.HELD_UPLOADS, layout.REFUSED_UPLOADS]),
    (
        _erase_extractions,
        [layout.EXTRACTIONS, layout.CHAT_SUMMARIES, layout.OVERVIEW, layout.BRIEFING],
    ),
    (plans.erase, [layout.PLAN]),
    (erasing.erase_traces, [layout.TRACES, layout.SYNC_SCRATCH]),
    (upkeep.erase, [layout.LEDGER]),
    (erasing.begin, []),
    (verdicts.erase, [layout.VERDICTS]),
    (notebook.erase, [layout.NOTES, layout.SUMMARY, layout.PENDING_HISTORY]),
    (sightings.erase, [layout.CITATIONS, layout.MISSING]),
    (history.erase, [layout.HISTORY]),
    (live_chats.erase, [layout.LIVE_CHATS]),
    (given_erasing.erase, [layout.GIVEN]),
    (mailbox.erase, [layout.SEARCHES, layout.PROFILES]),
    (notices.erase, [layout.NOTICES]),
    # Late, so that if we are killed before, the same command finds its chats again.
    (_erase_chats, [layout.CHATS]),
    (versions.erase, [layout.GIT]),
    (_erase_indexes, [layout.INDEXES]),
    (state_keeping.erase, [layout.RECENT, layout.OUTLINES]),
    (pitfall_keeping.erase, [layout.MISHAPS, layout.PITFALLS]),
    (erasing.finish, []),
]


def erase(erasure: Erasure) -> None:
    """Call it under the capture lock, once the tombstones are written."""
    for eraser, _ in ERASERS:
        eraser(erasure)


def take_back(erasure: Erasure) -> None:
    """Drop only the copies that chats are about to be given."""
    for eraser in (live_chats.erase, mailbox.erase, state_keeping.erase):
        eraser(erasure)


def expire(erasure: Erasure) -> None:
    """Drop old turns, and nothing that was learned from them."""
    for eraser in (
        erasing.erase_traces,
        upkeep.expire,
        verdicts.erase,
        _erase_chats,
        hook_runs.erase,
        live_chats.erase,
        given_erasing.erase,
        turn_index.erase,
        state_keeping.erase,
        pitfall_keeping.erase,
    ):
        eraser(erasure)
