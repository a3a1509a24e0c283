"""How a reply begins and closes, in whole sentences. Only its layout is read, not its words."""

from __future__ import annotations

from cuecard.base.record import Record
from cuecard.base.text import line_bytes, one_line, unique

_KEPT_BYTES = 450
_PASSAGE_BYTES = 220
_NOD_BYTES = 12  # "Done." says what was done only with the next sentence.
_GAP = "…"
_STOPS = (".", "!", "?", "。", "！", "？")
_LEADS = (":", "：")
_RULE_CHARS = "-=_*─━═`#> "


class Ending(Record):
    first: str = ""  # The reply's first sentence, which tends to say what was done.
    last: list[str] = []  # Its last passages, which tend to say what is left.
    has_gap: bool = False

    def within(self, room: int) -> str:
        first = _leading(unique([self.first]), room - _size([*self.last[-1:], _GAP]))
        last = _trailing(self.last, room - _size([*first, _GAP]))
        if not last:
            return " ".join(_leading([self.first], room))
        is_whole = first and last == self.last and not self.has_gap
        return _joined([*first, *last] if is_whole else [*first, _GAP, *last])


def of(reply: str) -> Ending:
    passages = _passages(reply)
    if not passages:
        return Ending()
    first = passages[0].pop(0)
    following = next(filter(None, passages), None)
    if following and line_bytes(first) < _NOD_BYTES:
        first += " " + following.pop(0)
    rest = unique(_shortened(passage) for passage in passages)
    rest = [passage for passage in rest if passage != first]
    last = _trailing(rest, _KEPT_BYTES)
    return Ending(first="".join(_leading([first], _KEPT_BYTES)), last=last, has_gap=last != rest)


def _shortened(passage: list[str]) -> str:
    """A list keeps its start, as its items mean little without their lead."""
    kept = _leading(passage, _PASSAGE_BYTES)
    return " ".join(kept if kept == passage else [*kept, _GAP])


def _joined(passages: list[str]) -> str:
    text = " ".join(passages).replace(f"{_GAP} {_GAP}", _GAP)
    return text if text.strip(f"{_GAP} ") else ""


def _trailing(parts: list[str], room: int) -> list[str]:
    return _leading(parts[::-1], room)[::-1]


def _size(parts: list[str]) -> int:
    return sum(map(line_bytes, parts))


def _leading(parts: list[str], room: int) -> list[str]:
    kept = []
    for part in parts:
        room -= line_bytes(part)
        if room < 0:
            break
        kept.append(part)
    return kept


def _passages(reply: str) -> list[list[str]]:
    """Return each sentence of prose alone, and each list whole, with the line that leads to it."""
    passages: list[list[str]] = []
    lead = ""
    for line in _lines(reply):
        item = _item(line)
        text = item or line.lstrip("# ")
        if not line:
            lead = ""  # What it led to is not quoted.
        elif line.startswith("#") or (text.endswith(_LEADS) and not item):
            *whole, last = sentences(text)
            if lead:
                whole.insert(0, _ended(lead))
            passages += [[sentence] for sentence in whole]
            lead = last
        else:
            first, *rest = sentences(_ended(text))
            said = [f"{lead.rstrip(':：')}: {first}" if lead else first, *rest]
            if not item:
                passages += [[sentence] for sentence in said]
            elif passages and not lead:
                passages[-1] += said
            else:
                passages.append(said)
            lead = ""
    return passages


def _lines(reply: str) -> list[str]:
    """Return the lines of prose. An empty one stands for code or a table."""
    found = []
    for prose in reply.split("```")[::2]:
        for line in map(one_line, prose.replace("**", "").split("\n")):
            if line.startswith(("|", "│")):
                found.append("")
            elif line.strip(_RULE_CHARS) and "──" not in line:
                found.append(line)
        found.append("")
    return found


def _item(line: str) -> str:
    mark, _, text = line.partition(" ")
    is_numbered = mark[:-1].isdecimal() and mark.endswith((".", ")"))
    return text if is_numbered or mark in ("-", "*", "•") else ""


def _ended(text: str) -> str:
    return text if text.endswith(_STOPS) else text.rstrip(":：") + "."


def sentences(line: str) -> list[str]:
    """A full stop before a small letter or a digit belongs to an abbreviation."""
    for stop in _STOPS:
        line = line.replace(stop + " " if stop.isascii() else stop, stop + "\n")
    found: list[str] = []
    for part in filter(None, map(str.strip, line.split("\n"))):
        if found and found[-1].endswith(".") and (part[0].islower() or part[0].isdecimal()):
            found[-1] += " " + part
        else:
            found.append(part)
    return found
