"""Turning a transcript, and what the hooks saw, into the turns that are not stored yet.

A turn's id comes from its chat, its prompt and how often that prompt came before. So a hook,
a retry, a rewritten transcript and an import all name it alike, and it is stored once.
"""

from __future__ import annotations

import functools
import itertools

from cuecard import hosts
from cuecard.base import clock, files
from cuecard.base.digest import sha
from cuecard.base.redact import clean
from cuecard.base.text import unique
from cuecard.chats import (
    bookmarks,
    chat_files,
    earlier_forms,
    likeness,
    tombstones,
    tool_runs,
    turn_marks,
)
from cuecard.chats.bookmarks import Counts
from cuecard.chats.stored_turns import Settled, StoredTurns
from cuecard.chats.tombstones import Tombstones
from cuecard.hosts import speakers
from cuecard.model.turns import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cuecard.chats.chat_files import Chat
    from cuecard.hosts.host import Transcripts
    from cuecard.model.runs import ToolRun


_EARLIER_REPLIES = 8  # Before the last, which is kept whole, they are mostly narration.
_EARLIER_REPLY_CHARS = 1500
_RECENT_TURNS = 40  # How far back the hooks' turn is looked for.


class Reading:
    """One pass over a chat's transcript, from its bookmark."""

    def __init__(
        self, chat: Chat, source: str, transcripts: Transcripts, *, is_import: bool = False
    ) -> None:
        self._is_import = is_import
        self.has_found_turns = False
        self._chat = chat
        self._source = source
        self._transcripts = transcripts
        self._copied: set[str] = set()  # The ids of the turns that came from another chat.
        self._bookmark = bookmarks.read(chat.host, chat.session)
        self._stored = StoredTurns(chat, self._bookmark.settled or Settled())
        self._was_hooked = bool(self._bookmark.path)
        self._split: set[str] = set()  # The rest of these turns was stored or erased on its own.
        self._fates: dict[str, bool] = {}  # By id, whether a turn was rewound.
        # Taken first, so that what is written during the pass shows as a change.
        self._bookmark.stamp = self._transcripts.stamp(source)

    def new_turns(
        self, live: Turn | None = None, *, ended: bool = False, before: int | None = None
    ) -> Iterator[Turn]:
        """Yield what is new. `live` is the turn as the hooks saw it; `before` limits the offset."""
        recent: list[Turn] = []
        for turn in self._written_turns(before):
            recent.append(turn)
            if len(recent) > _RECENT_TURNS:
                yield from self._unstored_part(recent.pop(0))
        reported = self._place(live, recent) if live else None
        has_grown = before is not None and self._transcripts.end(self._source) > before
        if has_grown:
            self._bookmark.stamp = ""  # A sweep must come back for the rest.
        if recent:
            last = recent[-1]
            (reported or last).is_current = True
            # Its ending may lie past the limit, where other settings or a pause held.
            is_finished = last.is_finished and not has_grown
            is_reported_over = last is reported if reported else ended
            if not (is_finished or is_reported_over):
                recent.pop()  # It is still running.
        for turn in recent:
            yield from self._unstored_part(turn)

    def mark_erased(self) -> None:
        self._bookmark = bookmarks.Bookmark()
        for turn, _ in self._named_turns(None):
            if self._gone.cover(self._chat.session, turn.id):
                turn_marks.claim(self._chat, turn)

    def without_follow_up(self, new: list[Turn]) -> list[Turn]:
        """Another hook sent the current prompt, so keep only its answer, with the turn before."""
        sent = next((turn for turn in new if turn.is_current and turn.user), None)
        if not sent or sent.was_prodded:
            return new
        # The transcript does not mark it, so a later pass would take it for the user's.
        tombstones.add("turn", [sent.id])
        others = [turn for turn in new if turn is not sent]
        known = self._stored.latest(1) + [turn.id for turn in others if turn.offset < sent.offset]
        if not known:
            return others
        runs = [run.replace(id=f"{sent.id}-{run.id}") for run in sent.runs]
        return [*others, Turn(id=known[-1], replies=sent.replies, runs=runs)]

    def store_rewinds(self) -> None:
        """Mark the stored turns that the user took back. Call it once the new ones are stored."""
        if any(self._fates.values()):
            self._stored = StoredTurns(self._chat, self._stored.settled())
        marks = []
        for turn_id, is_rewound in self._fates.items():
            stored = self._stored.get(turn_id)
            if stored and stored.is_rewound != is_rewound:
                marks.append(Turn(id=turn_id, fate="rewound" if is_rewound else "retyped"))
        if marks:
            self._chat.append(marks)

    def save_bookmark(self) -> None:
        self._bookmark.settled = self._stored.settled()
        bookmarks.save(self._chat.host, self._chat.session, self._bookmark)

    def _written_turns(self, before: int | None) -> Iterator[Turn]:
        """Yield the transcript's turns with their ids, and move the bookmark."""
        if not self._bookmark.stamp:
            return
        mark = self._bookmark
        can_resume = self._can_resume()
        if not can_resume and self._transcripts.deletes_rewound and mark.path == self._source:
            self._fates = dict.fromkeys(self._ids_read(), True)  # Until they are met again.
        rewound = self._transcripts.rewound(self._source, mark.offset if can_resume else 0)
        if rewound or not can_resume:
            mark.path = self._source
            mark.offset = 0
            mark.counts = {}
            mark.packed_counts = ""
        # Hooks would have seen a parent before its fork.
        may_be_parent = self._is_import and not self._was_hooked
        copies = turn_marks.Copies(
            self._chat, from_start=not mark.offset, may_be_parent=may_be_parent
        )
        for turn, forms in self._named_turns(before):
            self.has_found_turns = True
            if rewound or self._transcripts.deletes_rewound:
                self._fates[turn.id] = any(turn.offset in part for part in rewound)
            if turn.id in self._stored:
                copies.claim(turn)
            elif not copies.claim_unless_copied(turn, forms):
                self._copied.add(turn.id)
            if turn.id in self._split and turn.id in self._stored:
                # Only what the hooks saw is surely new.
                turn.replies = []
                turn.runs = []
            yield turn
        mark.anchor = self._anchor()

    def _anchor(self) -> str:
        mark = self._bookmark
        return bookmarks.anchored(mark, self._transcripts.anchor(self._source, mark.offset))

    def _ids_read(self) -> list[str]:
        """Return the ids of the turns that the transcript held at the last pass."""
        counts = Counts(self._bookmark).every()
        earlier = [
            self._id(prompt, repeat) for prompt in counts for repeat in range(counts[prompt])
        ]
        return [*earlier, self._bookmark.last]

    def _named_turns(self, before: int | None) -> Iterator[tuple[Turn, list[str]]]:
        """Yield each turn with its id, and other forms that its prompt may be stored in."""
        mark = self._bookmark
        counts = Counts(mark)
        prompt_hash = ""
        prodded_with: set[str] = set()
        last = Turn()
        for turn in self._transcripts.turns(self._source, mark.offset):
            if before is not None and turn.offset >= before:
                break
            prodded_with.update(self._count_stored_prods(last, counts))
            typed = turn.user
            turn.user = clean(typed)
            forms = earlier_forms.of(typed, turn.user) + unique([clean(turn.sent_as)])
            prompt_hash = self._earlier_hash(forms, counts) or _prompt_hash(turn.user)
            while prompt_hash in prodded_with and self._is_erased_prod(turn, prompt_hash, counts):
                counts[prompt_hash] += 1
            turn.id = self._id(prompt_hash, counts[prompt_hash])
            counts[prompt_hash] += 1
            mark.offset = turn.offset
            mark.last = turn.id
            if self._was_split(turn, counts):
                self._split.add(turn.id)
            last = turn
            yield turn, forms
        # The last turn may still grow, so the next pass starts with it again.
        counts[prompt_hash] -= 1
        bookmarks.set_counts(mark, counts)

    def _count_stored_prods(self, turn: Turn, counts: Counts) -> list[str]:
        """Pass over the ids that earlier releases gave a host's prompts. Return their hashes."""
        hashes = [_prompt_hash(clean(prod)) for prod in turn.prods]
        for prod_hash, times in zip(hashes, turn.prods.values()):
            for at in times:
                if self._is_stored_at(self._id(prod_hash, counts[prod_hash]), at):
                    counts[prod_hash] += 1
        return hashes

    def _is_stored_at(self, turn_id: str, at: str) -> bool:
        stored = self._stored.get(turn_id)
        return bool(stored and stored.at == at)

    def _is_erased_prod(self, turn: Turn, prompt_hash: str, counts: Counts) -> bool:
        """Say whether the next id for this prompt was erased, and cannot have been this turn's."""
        repeat = counts[prompt_hash]
        erased = self._gone.since("turn", self._id(prompt_hash, repeat))
        if not erased:
            return False
        return erased < turn.at or self._is_stored_at(self._id(prompt_hash, repeat + 1), turn.at)

    def _was_split(self, turn: Turn, counts: Counts) -> bool:
        """Say whether an earlier release made a turn of a host's prompt within this one."""
        for prod in turn.prods:
            prod_hash = _prompt_hash(clean(prod))
            # Nobody types a machine's prompt, so its first id tells of them all.
            turn_id = self._id(prod_hash, 0 if speakers.is_machines(prod) else counts[prod_hash])
            if turn_id in self._stored or self._gone.since("turn", turn_id):
                return True
        return False

    @functools.cached_property
    def _gone(self) -> Tombstones:
        return Tombstones()

    def _earlier_hash(self, forms: list[str], counts: Counts) -> str:
        """Return the hash under which an earlier release stored or erased a prompt, if one did."""
        for prompt_hash in map(_prompt_hash, forms):
            turn_id = self._id(prompt_hash, counts[prompt_hash])
            if turn_id in self._stored or self._gone.since("turn", turn_id):
                return prompt_hash
        return ""

    def _can_resume(self) -> bool:
        mark = self._bookmark
        if not (self._stored and mark.offset > 0 and mark.path == self._source):
            return False
        if mark.anchor != self._anchor():
            return False
        # An older copy of the chat's file may have been put back.
        if mark.last and not (mark.last in self._stored or self._gone.since("turn", mark.last)):
            return False
        # An earlier release may have stopped at a host's prompt, which opens no turn now.
        first = next(iter(self._transcripts.turns(self._source, mark.offset)), None)
        return first is not None and first.offset == mark.offset

    def _id(self, prompt_hash: str, repeat: int) -> str:
        return "t" + sha(f"{self._chat.session}\n{prompt_hash}\n{repeat}", chat_files.ID_LENGTH - 1)

    def _place(self, live: Turn, recent: list[Turn]) -> Turn | None:
        """Join the hooks' copy of a turn to the transcript's, or else add it to `recent`."""
        # With no prompt to know it by, it can only be the last.
        for turn in reversed(recent if live.user else recent[-1:]):
            if turn.id in self._copied and not (turn is recent[-1] and likeness.is_all(live, turn)):
                continue
            if likeness.is_written_as(live, turn, self._stored.get(turn.id)):
                # The hooks saw it typed, so it is only like another chat's.
                self._copied.discard(turn.id)
                turn_marks.claim_as_typed(self._chat, turn)
                # The hooks' reply ends whatever the user typed last within their turn.
                later = recent[recent.index(turn) + 1 :]
                ending = [turn, *itertools.takewhile(lambda one: one.is_interjection, later)][-1]
                self._join(ending, live)
                return ending
        # The transcript lags behind the hooks, or there is none.
        live.id = self._id_as_stored(live) or self._free_id(live, recent)
        if not live.id:
            return None
        turn_marks.claim_as_typed(self._chat, live)
        recent.append(live)
        return live

    def _join(self, written: Turn, live: Turn) -> None:
        said = clean("\n".join(written.replies))
        for reply in live.replies:
            is_garbled = any(likeness.is_garbled(reply, own) for own in written.replies[-1:])
            if not (is_garbled or likeness.is_within(reply, said)):
                written.replies.append(reply)
        written.key = written.key or live.key
        if live.runs:
            written.runs = tool_runs.joined(self._cleaned(written.runs), live.runs)

    def _id_as_stored(self, live: Turn) -> str:
        for turn_id in self._stored.latest(_RECENT_TURNS):
            stored = self._stored.get(turn_id)
            if stored and likeness.is_stored_as(live, stored):
                return turn_id
        return ""

    def _free_id(self, live: Turn, recent: list[Turn]) -> str:
        """Return the id that the transcript will give this turn, once it holds it."""
        if not live.user:
            return ""
        taken = {turn.id for turn in recent}
        ids = (self._id(_prompt_hash(live.user), repeat) for repeat in itertools.count())
        free = (turn_id for turn_id in ids if turn_id not in taken and turn_id not in self._stored)
        # A turn that was erased before this one happened only had the same words.
        return next(one for one in free if not "" < self._gone.since("turn", one) < live.at)

    def _cleaned(self, runs: list[ToolRun]) -> list[ToolRun]:
        kept = filter(tool_runs.is_worth_keeping, runs)
        return [tool_runs.cleaned(run, self._chat.workspace) for run in kept]

    def _runs_to_store(self, turn: Turn) -> list[ToolRun]:
        runs = list(filter(tool_runs.is_worth_keeping, turn.runs))
        # Where hooks bring the outcomes, only its place names a run in both sources.
        has_ids = hosts.load(self._chat.host).transcript_has_outcomes
        for place, run in enumerate(runs, 1):
            if not (has_ids and run.id):
                run.id = str(place)
        return self._cleaned(tool_runs.bounded(runs))

    def _unstored_part(self, turn: Turn) -> Iterator[Turn]:
        if turn.is_machines or turn.id in self._copied:
            return
        earlier = turn.replies[-_EARLIER_REPLIES - 1 : -1]
        replies = [clean(reply, _EARLIER_REPLY_CHARS) for reply in earlier]
        replies += [clean(reply) for reply in turn.replies[-1:]]
        runs = self._runs_to_store(turn)
        stored = self._stored.get(turn.id)
        if not stored:
            branch = clean(turn.branch, 200)
            yield turn.replace(branch=branch, replies=replies, runs=runs)
            return
        more = Turn(id=turn.id, offset=turn.offset, is_current=turn.is_current)
        more.replies = _new_replies(replies, stored)
        more.runs = _new_runs(runs, stored)
        if more.replies or more.runs:
            yield more


def _new_replies(replies: list[str], stored: Turn) -> list[str]:
    said = "\n".join(stored.replies)
    # Narration that is found after the ending was stored would stand after it.
    if not replies or likeness.is_within(replies[-1], said):
        return []
    return [reply for reply in replies if not likeness.is_within(reply, said)]


def _new_runs(runs: list[ToolRun], stored: Turn) -> list[ToolRun]:
    """A run with no outcome never replaces one that is stored."""
    known = {run.id: run for run in stored.runs}
    return [
        run
        for run in runs
        if run.id not in known or (run.outcome != "unknown" and run != known[run.id])
    ]


def fill_in(turn: Turn, *, at: str, branch: str = "", learn: str = "") -> Turn:
    """Return a new turn with what its transcript did not say."""
    if not turn.user:
        return turn
    return turn.replace(at=turn.at or at, branch=turn.branch or branch, learn=learn)


def file_date(path: str) -> str:
    return clock.iso(files.modified(path) or None)


def _prompt_hash(user: str) -> str:
    return sha("".join(user[:4000].split()), 10)
