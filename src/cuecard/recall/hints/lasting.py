"""Whether a prompt sounds as if it should outlast its chat. It only decides whom to ask."""

from __future__ import annotations

from cuecard.search import phrases

_READ_CHARS = 2000
# In a longer prompt, a "don't" nearly always belongs to the task that it sets.
_SHORT_CHARS = 300
# Each class is a way that people have of saying so. `^` is the edge of a clause.
_PHRASES = {
    "later": (
        "from now, from here on, going forward, moving forward, henceforth, next time, ^ in future,"
        " ^ in the future, future reference, every time you,"
        " each time you, whenever you, anytime you, any time you, ^ when you, ever again, t ever,"
        " general rule, standing rule, all future, 从现在开始, 从现在起,"
        " not ever, a partir de, ab jetzt, ab sofort, désormais, dorénavant, ora in poi, впредь,"
        " отныне, 以后, 今后, 以後, 今後, 앞으로"
    ),
    "always": (
        "^ always, ^ never, please always, please never, we always, we never, you always,"
        " should always, should never, must always, must never, to always, to never, ever ^,"
        " siempre, nunca, sempre, niemals, toujours, jamais, всегда, никогда, 永远, 一律, 必ず, "
        "항상"
    ),
    "memory": (
        "^ remember, please remember, keep in mind, memorize, memorise, your memory, to memory,"
        " claude md, agents md, gemini md, cursorrules, cursor rule, cursor rules, a rule, new "
        "rule,"
        " ^ rule ^, note to self, recuerda, merk dir, retiens, запомни, 记住, 記住, 기억해"
    ),
    "everywhere": (
        "everywhere, wherever, in general, our convention, by convention, our policy,"
        " in this repo we, in this project we, in this package we, in this codebase, all my "
        "projects"
    ),
    "duty": (
        "we must, you must, must not, not allowed, you should not, you shouldn, we don t use,"
        " we do not use, we only use, ^ we use"
    ),
    "taste": "i prefer, we prefer, ^ prefer, i hate, i dislike, i don t want you",
    "again": (
        "told you, tell you, i said, i asked you, keep telling, how many times, you keep,"
        " you forgot, ^ stop, without asking, unless i"
    ),
    "change": (
        "we moved, we ve moved, we have moved, we switched, we ve switched, we have switched,"
        " we migrated, we ve migrated, we have migrated, we now use, we no longer, i no longer,"
        " we dropped, we stopped, we re switching, we are switching, we re moving, we are moving"
    ),
    "ban": "^ don t, ^ dont, ^ do not, please don t, please do not, ^ avoid, should not",
}


def _has_phrase(text: str) -> bool:
    outline = phrases.outline(text)
    for joint in ("and", "but", "also", "so"):
        outline = outline.replace(f" {joint} ", " ^ ")
    kinds = [kind for kind in _PHRASES if kind != "ban" or len(text) <= _SHORT_CHARS]
    return any(phrases.has_any(outline, _PHRASES[kind].split(", ")) for kind in kinds)


def may_last(prompt: str) -> bool:
    if prompt.startswith(("/", "!")) or not _has_phrase(prompt[:_READ_CHARS]):
        return False
    from cuecard.chats import own_words  # It needs `re`, which most prompts are spared.

    return _has_phrase(own_words.masked("\n".join(own_words.typed(prompt[:_READ_CHARS]))))
