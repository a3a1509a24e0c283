"""How a prompt read to a release that found fewer secrets in it.

A turn's id comes from its redacted prompt, so better redaction would give it another id, and an
erased turn would be taken for a new one. These forms are only hashed and looked up, never stored.
"""

from __future__ import annotations

import itertools

from cuecard.base.limits import MESSAGE_CHARS
from cuecard.base.redact import MARK
from cuecard.base.text import printable

_MOST_SECRETS = 6  # Each doubles the number of forms.


def of(typed: str, cleaned: str) -> list[str]:
    """Return the cleaned prompt with each choice of its secrets left in."""
    if MARK not in cleaned:
        return []
    whole = printable(typed[:MESSAGE_CHARS].replace("\r\n", "\n")).strip()
    first, *pieces = cleaned.split(MARK)
    rest = whole[len(first) :]
    choices = []
    for piece in pieces[:_MOST_SECRETS]:
        # A secret has a character at least, and the prompt's last may run to its end.
        end = rest.find(piece, 1) if piece else len(rest)
        if end < 0:
            break
        choices.append((MARK + piece, rest[:end] + piece))
        rest = rest[end + len(piece) :]
    tail = "".join(MARK + piece for piece in pieces[len(choices) :])
    forms = {first + "".join(chosen) + tail for chosen in itertools.product(*choices)}
    return sorted((forms | {whole}) - {cleaned})
