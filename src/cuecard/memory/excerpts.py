"""How a hit is worded: the part of a turn that matched, and files that a note has outlived."""

from __future__ import annotations

import os

from cuecard.core import files
from cuecard.core.text import clip, one_line
from cuecard.memory import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.core.project import Project

_SOURCE_SUFFIXES = (
    "c cfg cjs cpp cs css ex exs go gradle h html ini java js json jsx kt lock md mjs php proto py "
    "rb rs scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml"
)
_GIT_INDEX_BYTES = 4 << 20


def _window(text: str, stems: set[str], width: int) -> tuple[int, str]:
    """Return the stretch of text with the most query words, and how many it has."""
    lowered = text.lower()
    places = []
    for stem in stems:
        at = -1
        for _ in range(8):
            if (at := lowered.find(stem, at + 1)) < 0:
                break
            places.append((at, stem))
    if len(text) <= width or not places:
        return len({stem for _, stem in places}), clip(one_line(text[: 2 * width]), width)
    found, start = max(
        (len({s for at, s in places if first <= at < first + width * 0.7}), -first)
        for first, _ in places
    )
    lead = max(0, -start - width // 4)
    breaks = [text.rfind(mark, lead, -start) + len(mark) for mark in ("\n", ". ")]
    start = (
        max(breaks)
        if max(breaks) > lead + 1
        else (lead and text.find(" ", lead, -start) + 1) or lead
    )
    return found, "…" * bool(start) + clip(one_line(text[start : start + 2 * width]), width)


def of_turn(turn: Json, query: terms.Query) -> str:
    stems = {terms.stem(word) for word in query.words}
    user, reply = turn["user"], turn["reply"].strip()
    parts = ["User: " + _window(user, stems, 300)[1]]
    in_trace, step = max(_window(s, stems, 200) for s in turn["trace"].split("\n")[-30:])
    in_reply, said = _window(reply, stems, 500)
    if in_trace > in_reply:
        parts.append(step)
    ending = clip(one_line(reply[-2000:].rpartition("\n")[2]), 300)
    if reply:
        parts.append("Agent: " + said + ("" if ending[:40] in said else f" … {ending}"))
    return " | ".join(parts)


def missing_files(text: str, project: Project) -> list[str]:
    """List the files that a note names and the project does not have."""
    if not os.path.isdir(project.root):
        return []
    words = (
        word.strip("`'\"()[],;:!?").rstrip(".`'\")").partition(":")[0] for word in text.split()
    )
    gone = [
        name
        for name in dict.fromkeys(filter(_is_file_name, words))
        if not any(os.path.exists(os.path.join(f, name)) for f in (project.workspace, project.root))
    ]
    if not gone:
        return []
    # A name may be short for a deeper path. Git's index lists them all, without a walk.
    index = os.path.join(project.root, ".git", "index")
    if files.size(index) > _GIT_INDEX_BYTES or not os.path.isfile(index):
        return [name for name in gone if "/" in name]
    tracked = files.read_bytes(index)
    return [name for name in gone if f"/{name}\0".encode() not in tracked]


def _is_file_name(word: str) -> bool:
    stem, _, suffix = word.rpartition(".")
    is_product = suffix == "js" and "/" not in word  # Node.js, next.js
    plain = all(c.isalnum() or c in "/._-" for c in stem) and not word.startswith(
        "rollout_summaries/"
    )
    return bool(stem) and suffix in _SOURCE_SUFFIXES.split() and plain and not is_product
