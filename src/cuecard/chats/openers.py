"""The words with which people say outright that what follows is to last."""

from __future__ import annotations

from cuecard.model.notes import Standing

OPENERS: dict[Standing, tuple[str, ...]] = {
    "rule": (
        "from now on", "from here on", "henceforth", "as a general rule", "as a standing rule",
        "in all future chats", "in all future sessions", "we always use",
        "a partir de ahora", "a partir de agora", "ab jetzt", "ab sofort", "désormais",
        "dorénavant", "d'ora in poi", "впредь", "отныне", "从现在开始", "从现在起",
    ),
    "note": ("remember that", "remember:"),
}  # fmt: skip


def standing_of(sentence: str) -> Standing | None:
    """Return what a sentence is to become, if it starts with an opener."""
    start = " ".join(sentence[:60].lower().replace("’", "'").split())
    for standing, openers in OPENERS.items():
        for opener in filter(start.startswith, openers):
            following = start[len(opener) : len(opener) + 1]
            # "We always used" is no opener.
            if not (opener.isascii() and following.isalpha()):
                # "Remember: we always use…" is a rule.
                return standing_of(start[len(opener) :]) or standing
    return None
