"""What each prompt was given. One that was typed many times is one row."""

from __future__ import annotations

from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.text import gist, unique
from cuecard.recall.given import given_erasing
from cuecard.recall.given.given_log import Given
from cuecard.viewer import given
from cuecard.viewer.requests import Request

Askings = list[Given]  # Each time that one prompt was typed, newest first.


def _turns(request: Request) -> list[Given]:
    """Join what came with a prompt and what came after its tools. Return them newest first."""
    tags = request.project.tags
    turns: dict[tuple[str, int, str], Given] = {}
    for entry in given_erasing.visible():
        if entry.project in tags:
            turn = turns.setdefault((entry.session, entry.depth, entry.prompt), entry)
            turn.text = "\n".join(unique([turn.text, entry.text]))
    return list(reversed(turns.values()))


def _by_prompt(request: Request) -> dict[str, Askings]:
    found: dict[str, Askings] = {}
    for turn in _turns(request):
        found.setdefault(_id_of(turn), []).append(turn)
    return found


def _id_of(turn: Given) -> str:
    return sha(gist(turn.prompt), 12)


def _searched(askings: Askings) -> str:
    items = [item for text in unique(one.text for one in askings) for item in given.items(text)]
    return " ".join([askings[0].prompt, *(f"{item.text} {item.id}" for item in items)])


def _row(askings: Askings) -> Json:
    last = askings[0]
    return {
        "id": _id_of(last),
        "prompt": last.prompt,
        "host": last.host,
        "at": last.at,
        "times": len(askings),
        "tokens": max(given.tokens(one.text) for one in askings),
    }


def listing(request: Request) -> Json:
    found = list(_by_prompt(request).values())
    if request.text("only") == "given":
        found = [askings for askings in found if any(one.text for one in askings)]
    if request.words:
        found = [askings for askings in found if request.is_found_in(_searched(askings))]
    return request.page(found, _row)


def details(request: Request) -> Json:
    """The times that it was given the very same text are shown as one."""
    askings = _by_prompt(request).get(request.text("id"))
    if not askings:
        raise CuecardError("that prompt is no longer in the log")
    by_text: dict[str, Askings] = {}
    for one in askings:
        by_text.setdefault(one.text, []).append(one)
    answers = [_row(alike) | given.shown(text, request.project) for text, alike in by_text.items()]
    return {"prompt": askings[0].prompt, "answers": answers}
