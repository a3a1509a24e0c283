"""Secrets in tables: under a heading that names one, or beside such a label."""

from __future__ import annotations

import re

from cuecard.base import secret_values

# Bars come first: their cells may hold any of the others.
_DIVIDERS = [re.compile(f"({one})") for one in (r"[|│┃║]", r"\t", ",", ";", r"(?<! ) {2,}")]
# A table in a note or an excerpt has been put on one line.
_ROW_END = re.compile(r"(\n)")
_JOINED_ROW_END = re.compile(r"(\n|(?<=\|) (?=\|))")
_LABEL = re.compile(
    r"(?i)(?:[\w-]{1,20}[ _.-]){0,3}?"
    r"(?:(?P<password>[a-z]{0,12}pass(?:word|wd|phrase|code)|pwd|pw|(?<=_)pass)|pass|secret|token"
    r"|credentials?|(?:api|access|secret|private|license|account)[ _-]?(?:key|secret|token))"
    r"(?: ?\([\w ]{1,20}\)|_prod|_dev|_value)?"
)
# Headings of columns that describe a field, and of those that hold it.
_DESCRIBING = re.compile(
    r"(?i).*\b(?:type|kind|format|description|meaning|purpose|notes?|status|result|required|rules?"
    r"|validation|constraints?|source|label|column)"
)
_HOLDING = re.compile(r"(?i).*\bvalue")
_DRESS = " \t\r*_`\"':"
_RULE = "-=+|:─━═┼├┤╪╞╡╋┡┩╇ \r"  # What a line between rows is drawn with.
_LONGEST_LABEL = 60


def redact(text: str, mark: str) -> str:
    is_joined = "-||" in text.replace(" ", "").replace(":", "")
    rows = (_JOINED_ROW_END if is_joined else _ROW_END).split(text)
    for divider in _DIVIDERS:
        if divider.search(text):
            _redact_rows(rows, divider, mark)
    return "".join(rows)


def _redact_rows(rows: list[str], divider: re.Pattern[str], mark: str) -> None:
    """In rows and in cells, every second item is what divides them."""
    columns: dict[int, re.Match[str]] = {}
    headings: list[str] = []
    width = 0
    is_in_body = False
    for number in range(0, len(rows), 2):
        row = rows[number]
        if _is_rule(row):
            is_in_body = width > 1
            continue
        cells = _cells(row, divider)
        if len(cells) != width:
            columns = {}
            headings = []
            is_in_body = False
        width = len(cells)
        if width == 1:
            continue
        labels = _labels(cells)
        for place, label in columns.items():
            # A first column may be one of labels, with no heading.
            is_sure = bool(label["password"]) and (is_in_body or bool("".join(cells[:place:2])))
            is_heading_again = place in labels and labels[place][0] == label[0]
            _hide(cells, place, mark, may_be_plain=is_sure and not is_heading_again)
        next_row = rows[number + 2] if number + 2 < len(rows) else ""
        is_heading = not is_in_body and _is_rule(next_row)
        if is_heading:
            headings = [cell.strip(_DRESS) for cell in cells]
        for place, label in labels.items():
            if place + 2 < width:
                is_setting = bool(label["password"]) and _holds_values(cells, place + 2, headings)
                _hide(cells, place + 2, mark, may_be_plain=is_setting and not is_heading)
        if labels and not (columns or is_in_body) and _could_head_a_table(cells):
            columns = labels
        rows[number] = "".join(cells)


def _is_rule(row: str) -> bool:
    return bool(row.strip()) and not row.strip(_RULE)


def _holds_values(cells: list[str], place: int, headings: list[str]) -> bool:
    """Say whether the cell beside a label has its value, as in `| password | word |`."""
    heading = headings[place] if headings else ""
    if _HOLDING.fullmatch(heading):
        return True
    is_pair = len(cells) == 7 and cells[1] in "|│┃║" and not cells[-1].strip()
    return is_pair and place == 4 and not _DESCRIBING.fullmatch(heading)


def _cells(row: str, divider: re.Pattern[str]) -> list[str]:
    if divider.pattern == "(,)" and '"' in row:  # A comma within quotes divides nothing.
        return re.split(r'(,)(?![^",]{0,80},?[^",]{0,80}(?<=[^, ])"(?:,|$))', row)
    return divider.split(row)


def _labels(cells: list[str]) -> dict[int, re.Match[str]]:
    names = {place: cells[place].strip(_DRESS) for place in range(0, len(cells), 2)}
    return {
        place: label
        for place, name in names.items()
        if len(name) <= _LONGEST_LABEL and (label := _LABEL.fullmatch(name))
    }


def _could_head_a_table(cells: list[str]) -> bool:
    """A list of arguments in code, or of things in prose, has a space after each comma."""
    if cells[1] in ",;" and any(cell[:1] in " \t" for cell in cells[::2]):
        return False
    return not any(_is_secret_like(cell) or "#" in cell.strip()[:-1] for cell in cells[::2])


def _is_secret_like(cell: str) -> bool:
    return secret_values.looks_like_a_password(cell.strip(_DRESS))


def _hide(cells: list[str], place: int, mark: str, *, may_be_plain: bool) -> None:
    value = cells[place].strip().strip("`\"'").removeprefix("**").removesuffix("**")
    is_plain = may_be_plain and secret_values.may_be_a_plain_password(value)
    if is_plain or secret_values.looks_like_a_password(value):
        cells[place] = cells[place].replace(value, mark)
