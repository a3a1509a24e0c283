"""How a hit is worded: the part of a turn that matched, and the files that it has outlived."""

from __future__ import annotations

import os

from cuecard.base.text import clip, one_line
from cuecard.recall import conclusions
from cuecard.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.config.projects import Project
    from cuecard.model.hits import TurnHit
    from cuecard.search.queries import Query


def _places(text: str, stems: set[str]) -> list[tuple[int, str]]:
    """Find the first few uses of each stem."""
    lowered = text.lower()
    places = []
    for stem in stems:
        at = -1
        for _ in range(8):
            at = lowered.find(stem, at + 1)
            if at < 0:
                break
            places.append((at, stem))
    return places


def _window(text: str, stems: set[str], width: int) -> tuple[int, str]:
    """Return how many query words the best stretch of text has, and that stretch."""
    places = _places(text, stems)
    if len(text) <= width or not places:
        return len({stem for _, stem in places}), clip(one_line(text[: 2 * width]), width)

    def words_from(first: int) -> int:
        return len({stem for at, stem in places if first <= at < first + width * 0.7})

    best = max(sorted(at for at, _ in places), key=words_from)
    start = _natural_start(text, max(0, best - width // 4), best)
    shown = clip(one_line(text[start : start + 2 * width]), width)
    return words_from(best), "…" + shown if start else shown


def _natural_start(text: str, earliest: int, latest: int) -> int:
    """Prefer the start of a line or a sentence, and then that of a word."""
    start = max(text.rfind(mark, earliest, latest) + len(mark) for mark in ("\n", ". "))
    if start > earliest + 1:
        return start
    if earliest:
        return max(earliest, text.find(" ", earliest, latest) + 1)
    return 0


def of_turn(turn: TurnHit, query: Query, width: int) -> str:
    """Word a turn as its question and its outcome, in about `width` characters."""
    stems = {terms.stem(word) for word in query.words}
    parts = ["User: " + _window(turn.user, stems, width // 3)[1]]
    said = conclusions.about(stems, turn.ending, turn.reply, 2 * width // 3)
    said = said or _window(turn.ending, set(), 2 * width // 3)[1]
    errors = [step for step in turn.trace.split("\n") if step.startswith("error: ")]
    in_trace, step = max((_window(step, stems, width // 3) for step in errors), default=(0, ""))
    if in_trace > max(1, _window(parts[0] + said, stems, width)[0]):
        parts.append(step)
    if said:
        parts.append("Agent: " + said)
    return " | ".join(parts)


def outcome(turn: TurnHit, subject: str, width: int) -> str:
    """Return whole sentences of a turn's last message on a subject, or nothing if none fits."""
    said = conclusions.about(terms.stems(subject), turn.ending, "", width)
    return "" if said.endswith("…") else said


def with_question(turn: TurnHit, said: str, width: int) -> str:
    return f"User: {clip(one_line(turn.user[: 2 * width]), width)} | Agent: {said}"


def missing_changes(turn: TurnHit, project: Project) -> list[str]:
    """List the files that a turn changed and the project does not have."""
    steps = [step for step in turn.trace.split("\n") if step.startswith("file: ")]
    changed = [step.removeprefix("file: ") for step in steps]
    if not os.path.isdir(project.root):
        return []
    return [name for name in changed if not (os.path.isabs(name) or _exists(name, project))]


def _exists(name: str, project: Project) -> bool:
    return any(os.path.exists(os.path.join(top, name)) for top in (project.workspace, project.root))
