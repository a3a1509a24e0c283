"""`ledger`, and the screen that `learn` ends on."""

from __future__ import annotations

import re
import shutil
import sys
import textwrap
from argparse import Namespace

from cuecard.base.redact import redact
from cuecard.base.text import clip, count
from cuecard.cli import output
from cuecard.config.projects import Project
from cuecard.learn.ledger import book, choices
from cuecard.learn.ledger.book import Book
from cuecard.learn.ledger.lines import Line
from cuecard.notes import notebook
from cuecard.recall import announcements

_BAR_CELLS = 8
_INDENT = " " * (_BAR_CELLS + 11)
_QUOTE_CHARS = 140
_MARKS = {
    "unconfirmed": "needs your yes",
    "heard": "not given",
    "dropped": "dropped",
    "note": "kept as a note",
}
_CHOICE = re.compile(r"([kyed])[a-z]*\s*((?:\d+[\s,]*)+)")


def run(args: Namespace) -> None:
    ledger = book.read(output.here())
    if args.json:
        output.as_json([ledger.shown(line) for line in ledger.heard()])
    elif ledger.heard():
        _show(ledger, ledger.heard())
    else:
        output.tell("Nothing is in the ledger yet. `cuecard learn` reads your past chats.")


def present(project: Project) -> None:
    """Show what agents are now told, and let the user keep, edit or drop each line."""
    ledger = book.read(project)
    lines = [one for one in ledger.heard() if ledger.state_of(one) in ("rule", "unconfirmed")]
    _show(ledger, lines)
    announcements.withdraw_rules(project.scopes)
    states = [ledger.state_of(line) for line in ledger.heard()]
    if not lines:
        output.say(
            "Nothing so far. A remark is given once it plainly lasts, or a second chat says it."
        )
    elif repeats := sum(len(line.tellings) - 1 for line in lines):
        output.say(f"You repeated yourself {count(repeats, 'time')}. New chats now get these.")
    if "unconfirmed" in states:
        output.say("One that needs your yes is not given until you make it your own.")
    if once := states.count("heard"):
        output.say(f"{count(once, 'more remark')} will be given if said again: `cuecard ledger`.")
    if lines and sys.stdin.isatty():
        _settle(project, lines)
    elif lines:
        output.say("`cuecard review` lets you keep, edit or drop each.")


def _show(ledger: Book, lines: list[Line]) -> None:
    output.say(f"in {ledger.project.name}", label="\nWhat you keep telling your agents")
    output.say()
    most = max((len(line.tellings) for line in lines), default=1)
    for number, line in enumerate(lines, 1):
        times = len(line.tellings)
        bar = "█" * max(1, round(_BAR_CELLS * times / most))
        head = f"{number:>3}. {bar:>{_BAR_CELLS}} {times:>3}×"
        first, *rest = _wrapped(redact(line.text))
        output.say(first, label=head, style="good")
        for more in rest:
            output.say(_INDENT + more)
        for row in _wrapped(_evidence(line)):
            output.say(label=_INDENT + row, style="dim")
        if mark := _MARKS.get(ledger.state_of(line)):
            output.say(label=f"{_INDENT}[{mark}]", style="warn")
        output.say()


def _wrapped(text: str) -> list[str]:
    width = min(shutil.get_terminal_size().columns, 110)
    return textwrap.wrap(text, max(30, width - len(_INDENT) - 1))


def _evidence(line: Line) -> str:
    days = dict.fromkeys([line.tellings[0].at[:10], line.last_at[:10]])
    # The fullest quote that is still short says most.
    quotes = sorted((one.quote for one in line.tellings), key=len)
    quote = [quotes[0], *(one for one in quotes if len(one) <= _QUOTE_CHARS)][-1]
    said = f"“{clip(quote, _QUOTE_CHARS)}” · " if quote else ""
    return said + " to ".join(days)


def _settle(project: Project, lines: list[Line]) -> None:
    question = (
        "\nEnter keeps them as they are. Or: `d 3` drops, `e 3` edits, `y 3` makes it your own."
    )
    while answer := output.ask(question):
        question = "Anything else?"
        choice = _CHOICE.fullmatch(answer.lower())
        numbers = [int(number) for number in re.findall(r"\d+", answer)]
        if not choice or not all(0 < number <= len(lines) for number in numbers):
            output.tell(f"Give d, e or y, and numbers from 1 to {len(lines)}.")
            continue
        for number in numbers:
            output.say(f"{number}: {_carry_out(project, choice[1], lines[number - 1])}")


def _carry_out(project: Project, key: str, line: Line) -> str:
    if all(note.id != line.id for note in notebook.load()):
        return "it was dropped. `cuecard undo` brings it back."
    if key == "k":
        return "kept as it is."  # That is no yes to a risky one.
    if key == "d":
        choices.drop(project, line.id)
        return "dropped, and it will not come back."
    text = output.ask(f"  {line.text}\n  New text:") if key == "e" else ""
    if key == "e" and not text:
        return "unchanged."
    choices.keep(project, line.id, text or "")
    return "now a rule of your own."
