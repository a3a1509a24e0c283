"""The part of a message that the user said, as against what they pasted or quoted."""

from __future__ import annotations

import re

_FENCED = re.compile(r"(?ms)^[ \t]*(```|~~~|\"\"\").*?(?:\1|\Z)|```.*?(?:```|\Z)")
_TAGGED = re.compile(r"(?ms)^<([A-Za-z][\w-]{0,40})[^<>\n]{0,200}>.*?(?:</\1>|\Z)")
_PASTED_LINE = re.compile(
    r"""(?x) [ ]{4}|\t | \s*(?: [>|$\#{}\[<+@] | /[/*] | --\s | \*/ | \d\d:\d\d | \d{4}-\d\d-\d\d
    | (?:WARN\w*|INFO|ERROR|DEBUG|FATAL|hint|warning|error|fatal|remote|npm|\w+Error)\b[:!\s]
    | \S+:\d+[:\s] | .*[{};]\s*$ )"""
)
# A line that hands over to someone else's text: "the README says:", "here is the ticket:".
_HANDOVER = re.compile(
    r"(?i)\b(?:says?|said|wrote|reads?|states?|sent|found|got|pasted?|pasting|quote|from the|"
    r"here(?:'s| is| are)|translate|summari[sz]e|proofread|reword|rewrite|review|explain|this|"
    r"following|below|output|log|e-?mail|ticket|docs?|readme|page|text|message|comment)\b[^:.]{0,80}:(?:\s|$)"
)
_OWN_LIST = re.compile(
    r"(?i)\b(?:remember|rules?|conventions?|from now on|in mind|note|future|always|never)\b"
)
_QUOTED = re.compile(
    r"\"[^\"\n]*\"|“[^”\n]*”|«[^»\n]*»|「[^」\n]*」|`[^`\n]*`|(?<!\w)'[^'\n]{12,}'(?!\w)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)\s+|(?<=[。！？])")
_LONGEST_MESSAGE = 20_000


def masked(text: str) -> str:
    """Blank what stands in quotes, keeping every position."""
    return _QUOTED.sub(lambda quote: "_" * len(quote[0]), text.replace("’", "'"))


def lines(message: str) -> list[str]:
    kept: list[str] = []
    for line in _TAGGED.sub("\n", _FENCED.sub("\n", message[:_LONGEST_MESSAGE])).split("\n"):
        if not line.strip() or _PASTED_LINE.match(line[:500]):
            continue
        shape = masked(line[:2000])
        handover = _HANDOVER.search(shape)
        if handover and not _OWN_LIST.search(shape[: handover.end()]):
            return [*kept, line[: handover.end()].strip()]
        kept.append(line.strip())
    return kept


def sentences(line: str) -> list[str]:
    cuts = [(end.start(), end.end()) for end in _SENTENCE_END.finditer(masked(line))]
    bounds = zip([0, *(after for _, after in cuts)], [*(before for before, _ in cuts), len(line)])
    return [line[start:end] for start, end in bounds if start < end]


def without_long_quotes(line: str) -> str:
    """Drop quoted sentences, which are someone else's; quoted names and commands stay."""
    return _QUOTED.sub(
        lambda quote: quote[0] if quote[0][0] == "`" or quote[0].count(" ") < 4 else "…", line
    )
