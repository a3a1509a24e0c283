"""The first release made rules of many passing remarks. Those now wait to be confirmed."""

from __future__ import annotations

from cuecard.base.text import count
from cuecard.chats import chat_files
from cuecard.learn import instructions
from cuecard.model.changes import Change
from cuecard.notes import history, notebook, ownership
from cuecard.search import terms
from cuecard.store import notices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.notes import Note
    from cuecard.notes.drafts import Draft

_STILL_STATED = 0.8  # The share of an old rule's words that must be in what we would make now.


def settle() -> None:
    """It is no one-time step: that release may still run in another host."""

    def edit(draft: Draft) -> int:
        doubted = 0
        for rule in ownership.old_rules(draft.notes, history.read()):
            if _is_stated(rule):
                draft.replace(rule, rule, Change(op="update"))
            else:
                draft.replace(rule, rule.replace(standing="unconfirmed"), Change(op="update"))
                doubted += 1
        return doubted

    if doubted := notebook.change(history.UPGRADE, edit):
        notices.post(
            "unconfirmed",
            f"{count(doubted, 'standing rule')} that Cuecard had guessed at became unconfirmed: "
            "kept, but no longer given to agents. `cuecard review`, in a project, settles them.",
        )


def _is_stated(rule: Note) -> bool:
    """Its turn shows whether it was pasted. Without one, its own words must do."""
    chats = chat_files.find(rule.session) if rule.session else []
    messages = [turn.user for chat in chats for turn in chat.turns() if turn.id in rule.turns]
    for message in messages or [rule.text]:
        for said in instructions.find(message):
            if said.is_rule and terms.share(rule.text, said.text) >= _STILL_STATED:
                return True
    return False
