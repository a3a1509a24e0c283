"""The rules and the summary, written ahead of time so that a chat starts without SQLite."""

from __future__ import annotations

from cuecard.base import files, jsontext
from cuecard.base.text import line_bytes
from cuecard.model.scopes import GLOBAL
from cuecard.notes.citations import marks
from cuecard.notes.index import tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.model.notes import Note
    from cuecard.notes.sayings import Hidden

_TABLE = "opening"
_RULE_FIELDS = ("id", "text", "date", "source", "session", "times", "cues")
LEARNED_BYTES = 1300  # Rules always have this much of the opening.
_LABEL_BYTES = 28


def write(ranked_rules: list[Note], summary: list[tuple[str, str]]) -> None:
    """Each line is a kind, a scope and an entry. The texts are redacted already."""
    rows = [("rule", rule.scope, _entry(rule)) for rule in ranked_rules]
    rows += [("summary", scope, {"text": line}) for scope, line in summary]
    lines = [f"{_key(kind, scope)}{jsontext.dumps(entry)}\n" for kind, scope, entry in rows]
    files.write(tables.path(_TABLE), "".join(lines), durable=False)


def _entry(rule: Note) -> Json:
    return {key: value for key, value in rule.to_json().items() if key in _RULE_FIELDS}


def may_overflow(rules: list[Note]) -> bool:
    """Say whether some rule may have to come with its step."""
    sizes: dict[str, int] = {}
    for rule in rules:
        sizes[rule.scope] = sizes.get(rule.scope, 0) + line_bytes(rule.text) + _LABEL_BYTES
    shared = sizes.pop(GLOBAL, 0)
    return shared + max(sizes.values(), default=0) > LEARNED_BYTES


def write_hidden(turn_ids: list[str]) -> None:
    files.write(tables.path("hidden"), " ".join(turn_ids), durable=False)


def hidden_turns() -> set[str]:
    return set(files.read_bytes(tables.path("hidden")).decode("ascii", "replace").split())


def hidden_among(turn_ids: list[str]) -> Hidden:
    """Ask the index only if one of them has something hidden."""
    if hidden_turns().isdisjoint(turn_ids):
        return {}
    from cuecard.notes.index import note_index

    return note_index.hidden_among(turn_ids)


def _key(kind: str, scope: str) -> str:
    return f"{kind} {jsontext.dumps(scope)}\t"


def _entries(kind: str, scopes: list[str]) -> list[Json]:
    keys = tuple(_key(kind, scope) for scope in scopes)
    lines = files.read_bytes(tables.path(_TABLE)).decode("utf-8", "replace").split("\n")
    return [jsontext.object_in(line.partition("\t")[2]) for line in lines if line.startswith(keys)]


def rules(scopes: list[str]) -> list[Note]:
    """Return the standing rules: the user's own, then the most repeated, then the newest."""
    from cuecard.model.notes import Note  # Most prompts are spared it.

    found = [Note.from_json({**entry, "topic": "always"}) for entry in _entries("rule", scopes)]
    gone = marks.read()
    for rule in found:
        rule.missing = gone.of(rule.id, rule.text)
    return found


def summary_lines(scopes: list[str]) -> list[str]:
    return [jsontext.first_str(entry, "text") for entry in _entries("summary", scopes)]
