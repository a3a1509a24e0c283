"""Earlier releases made rules of passing remarks, and of the items of a list without its lead."""

from __future__ import annotations

from cuecard.base.text import count, gist
from cuecard.chats import chat_files, openers, own_words
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.notes import history, notebook, ownership
from cuecard.notes.drafts import Draft
from cuecard.store import notices

# The names in the journal of the first release's rule finder, and of the later one.
_FIRST_FINDER = "standing instruction"
_FINDERS = (_FIRST_FINDER, "stated in a chat")


def settle() -> None:
    """Have those wait in `review`. With no journal there is no evidence, and nothing changes."""
    if any(map(history.read, _FINDERS)) and (doubted := notebook.change(history.UPGRADE, _doubt)):
        notices.post(
            "unconfirmed",
            f"{count(doubted, 'standing rule')} that Cuecard had guessed at became unconfirmed: "
            "kept, but no longer given to agents. `cuecard review`, in a project, settles them.",
        )


def _doubt(draft: Draft) -> int:
    changes = history.read()
    own = ownership.users_own(draft.notes, changes)
    writers = {
        change.new.id: change.by for change in changes if change.new and change.by != "import"
    }
    guessed = [
        note
        for note in draft.notes
        if note.is_rule and note.id not in own and _is_guess(note, writers.get(note.id, ""))
    ]
    for rule in guessed:
        draft.replace(rule, rule.replace(standing="unconfirmed"), Change(op="update"))
    return len(guessed)


def _is_guess(rule: Note, writer: str) -> bool:
    if writer not in _FINDERS:
        return False
    chats = chat_files.find(rule.session) if rule.session else []
    messages = [turn.user for chat in chats for turn in chat.turns() if turn.id in rule.turns]
    if writer != _FIRST_FINDER:
        return any(_lost_its_lead(rule, message) for message in messages)
    typed = [gist(" ".join(own_words.typed(message))) for message in messages]
    was_pasted = bool(typed) and not any(gist(rule.text) in text for text in typed)
    return was_pasted or not openers.standing_of(rule.text)


def _lost_its_lead(rule: Note, message: str) -> bool:
    """A bare "From now on:" adds nothing to its items. Any other lead may."""
    before, is_found, _ = message.partition(rule.text)
    leads = [line.strip() for line in before.split("\n")[:-1] if line.strip().endswith(":")]
    if not (is_found and leads) or openers.standing_of(rule.text):
        return False
    return leads[-1].lower().rstrip(":") not in openers.OPENERS["rule"]
