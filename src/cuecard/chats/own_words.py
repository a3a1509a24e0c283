"""The part of a message that the user said, as against what they pasted or quoted.

`typed` is strict, for what code decides alone. `unmarked` only takes out what is marked as
someone else's, for checking a model that has read the whole turn.
"""

from __future__ import annotations

import re

from cuecard.base.text import ends
from cuecard.chats import openers

_LONGEST_MESSAGE = 20_000
_PASTE = "\0"  # Stands on a line of its own where a paste with a clear end was.
_FENCED = re.compile(r"(?ms)^[ \t]*(```|~~~|\"\"\").*?(?:\1|\Z)|```.*?(?:```|\Z)")
_TAGGED = re.compile(r"(?ms)^<([A-Za-z][\w-]{0,40})[^<>\n]{0,200}>.*?(?:</\1>|\Z)")
_BLOCK_QUOTE = re.compile(r"(?m)^[ \t]*>.*")
_MACHINE_LINE = re.compile(
    r"""(?x) [ ]{4}|\t | \s*(?: [|${}\[<+] | @@ | /[/*] | --\s | \*/ | \d\d:\d\d | \d{4}-\d\d-\d\d
    | (?:WARN\w*|INFO|ERROR|DEBUG|FATAL|hint|warning|error|fatal|remote|npm|\w+Error)\b[:!\s]
    | \S+:\d+[:\s] | .*[{};]\s*$ )"""
)
# A heading or a rule opens a document, which nobody types into a chat.
_DOCUMENT = re.compile(r"#{1,6} |(?:-{3,}|={3,})\s*$|(?:From|Subject|To): ")
_TEXTS = (
    r"output|logs?|e-?mail|ticket|docs?|readme|page|text|message|comments?|note|post|article|blog"
    r"|advice|plan|prompt|review|feedback|error|guide|issue"
)
# Words that hand over to someone else's text: "the README says:", "here is the ticket:".
_HANDOVER = re.compile(
    r"(?i)\b(?:says?|said|wrote|writes|reads?|states?|sent|found|got|pasted?|pasting|quote|from"
    r"|here(?:'s| is| are)|translate|summari[sz]e|proofread|reword|rewrite|explain|this|these"
    rf"|following|below|{_TEXTS})\b(?:[^:.]|\.\w){{0,80}}:(?:\s|$)"
    # So does asking for an opinion on it.
    r"|\b(?:thoughts|think|opinion|agree|make of)\b[^.?]{0,40}\b(?:this|these"
    r"|following)\b[^.?]{0,40}\?"
    rf"|\b(?:this|these|following|below)\b[^.?]{{0,20}}\b(?:{_TEXTS})\b[^.?]{{0,40}}\?"
    r"|\b(?:is|are) (?:this|these|the following) (?:\w+ )?(?:right|true|correct|good"
    r"|safe)\b[^.?]{0,20}\?"
    rf"|\b(?:translate|summari[sz]e|proofread|{_TEXTS})\b[^.?]{{0,40}}\b(?:below"
    rf"|following)\b[^.?]{{0,20}}[.?]"
    r"|\b(?:translate|summari[sz]e|proofread) (?:this|these|the following)\b[^.?:]{0,40}(?:[.?]|$)"
)
_QUOTED = re.compile(
    r"\"[^\"\n]*\"|“[^”\n]*”|«[^»\n]*»|「[^」\n]*」|`[^`\n]*`|(?<!\w)'[^'\n]{12,}'(?!\w)"
)
_LONG_QUOTE = re.compile(r'(?m)^[ \t]*["“][^"“”]*\n[^"“”]*["”]')
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)(?<!^\d\.)\s+|(?<=[。！？])"
)
_ITEM = re.compile(r"(?:[-*•]|\d+[.)]) +")
_FILLER = re.compile(
    r"(?i)^(?:(?:ok(?:ay)?|oh|and|also|so|btw|by the way|fyi|no|yes|hey|thanks|great|actually)"
    r"[,:!]+ +|(?:also|and|btw|by the way|fyi|oh|ok|please) )+"
)


def masked(text: str) -> str:
    """Blank what stands in quotes, keeping every position."""
    return _QUOTED.sub(lambda quote: "_" * len(quote[0]), text.replace("’", "'"))


def _with_pastes_marked(message: str) -> str:
    for marked in (_FENCED, _TAGGED, _BLOCK_QUOTE):
        message = marked.sub(f"\n{_PASTE}\n", message)
    return message


def unmarked(message: str) -> str:
    return _with_pastes_marked(message).replace(_PASTE, "")


def typed(message: str) -> list[str]:
    """Return the lines that are surely the user's own. A paste with no clear end takes the rest."""
    text = _LONG_QUOTE.sub(f"\n{_PASTE}\n", _with_pastes_marked(message[:_LONGEST_MESSAGE]))
    lines = [line for line in text.split("\n") if line.strip()]
    kept: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""]):
        if _DOCUMENT.match(line):
            break
        if line == _PASTE or _MACHINE_LINE.match(line[:500]):
            continue
        line = line.strip()
        end = _end_of_handover(line)
        if end and not (end == len(line) and following == _PASTE):
            return [*kept, line[:end].strip()]
        kept.append(line)
    return kept


def _end_of_handover(line: str) -> int:
    shape = masked(line[:2000])
    for handover in _HANDOVER.finditer(shape):
        # The user's own words may follow a colon too.
        if not openers.standing_of(bare(sentences(shape[: handover.end()])[-1])):
            return handover.end()
    return 0


def sentences(line: str) -> list[str]:
    found = []
    start = 0
    for gap in _SENTENCE_END.finditer(masked(line)):
        found.append(line[start : gap.start()])
        start = gap.end()
    return [sentence for sentence in [*found, line[start:]] if sentence]


def is_item(line: str) -> bool:
    return bool(_ITEM.match(line))


def bare(sentence: str) -> str:
    """Drop words such as "oh, and" that only lead in."""
    return _FILLER.sub("", sentence).strip()


def without_fences(message: str, kept_chars: int) -> str:
    """Shorten each fenced paste to its two ends."""
    return _FENCED.sub(lambda paste: ends(paste[0], kept_chars), message)


def is_machine_line(line: str) -> bool:
    return bool(_MACHINE_LINE.match(line[:500]))
