"""`show`."""

from __future__ import annotations

import shlex
from argparse import Namespace

from cuecard import hosts
from cuecard.base import dating
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import count, one_line, unique
from cuecard.cli import output, pitfalls
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.agents_marks import TEAM_FILE
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import form
from cuecard.notes.citations import marks
from cuecard.userdata import lookup
from cuecard.userdata.lookup import Found, ShownChat, ShownTurn


def run(args: Namespace) -> None:
    name = args.id.strip()
    project = None if args.all_projects else output.here()
    found = lookup.find(name, project)
    if not found:
        raise CuecardError(_why_not_found(name, project))
    if args.chat:
        if not found.chat:
            raise CuecardError(f"{name} came from no chat that is stored here")
        found = Found(kind="chat", id=found.chat.session, chat=found.chat)
    if found.chat and found.kind != "chat":
        found.chat = found.chat.only([name])
    if args.json:
        output.as_json(found.to_json())
    else:
        _print(found, command(all_projects=args.all_projects))


def command(*, all_projects: bool) -> str:
    """Return what opens an id, with the id left off."""
    return "cuecard show --all-projects" if all_projects else "cuecard show"


def _why_not_found(name: str, project: Project | None) -> str:
    quoted = repr(redact(one_line(name))[:60])
    if project and lookup.find(name, None):
        return f"{quoted} belongs to another project than {project.name}: add --all-projects"
    if lookup.was_note(name):
        return f"that note was removed: `cuecard why {shlex.quote(name)}` has its history"
    return f"no note, turn, chat or pitfall has the id {quoted}: `cuecard search WORDS` finds ids"


def _print(found: Found, show: str) -> None:
    if found.note and found.kind == "team":
        _print_note(found.note, f"from {TEAM_FILE}", [])
    elif found.note:
        about = [("turns", " ".join(found.note.turns)), ("history", f"cuecard why {found.id}")]
        _print_note(found.note, f"for {_place(found.note.scope)}", about)
    elif found.remark:
        _print_remark(found.remark)
    elif found.pitfall:
        pitfalls.show(found.pitfall, word=str)
        output.say(found.pitfall["turn"], label="  turn  ", style="dim")
    if not found.chat:
        return
    if not found.chat.turns:
        output.say()
    for turn in found.chat.turns:
        _print_turn(turn)
        output.say()
    _print_chat(found.chat, whole=f"{show} --chat {found.id}")


def _print_note(note: Note, place: str, about: list[tuple[str, str]]) -> None:
    kind = "unconfirmed rule" if note.standing == "unconfirmed" else note.standing
    facts = [dating.day(note.date), place]
    if note.times:
        facts.append(f"said in {count(note.times, 'chat')}")
    output.say(", ".join(unique(facts)), label=f"{kind} {note.id}")
    output.indented(note.text + marks.remark(note.missing))
    rows = [(name, _joined(value)) for name, value in form.values(note).items()]
    if rows := [(f"  {name}", text) for name, text in rows + about if text]:
        output.say()
        output.table(rows, style="dim")


def _joined(value: str | list[str]) -> str:
    return value if isinstance(value, str) else ", ".join(value)


def _place(scope: str) -> str:
    if scope == GLOBAL:
        return "every project"
    known = projects.known().values()
    return next((project.name for project in known if scope in project.scopes), scope)


def _print_remark(remark: Json) -> None:
    facts = f"said in {count(remark['times'], 'chat')}, not given to agents"
    output.say(facts, label=f"remark {remark['id']}")
    output.indented(remark["text"])
    quotes = [one for one in remark["quotes"] if one["quote"]]
    output.table(
        [(f"  {dating.day(one['at'])}", f"“{one['quote']}”") for one in quotes], style="dim"
    )


def _print_turn(turn: ShownTurn) -> None:
    facts = [dating.minute(turn.date), turn.branch and f"on {turn.branch}"]
    if turn.rewound:
        facts.append("rewound")
    output.say(one_line(", ".join(unique(facts))), label=f"turn {turn.id}")
    if turn.user:
        output.say(label="  You:", style="dim")
        output.indented(turn.user, margin=4)
    if turn.steps:
        output.say(label="  Tools:", style="dim")
        output.items(turn.steps, margin=4)
    if turn.replies:
        output.say(label="  Agent:", style="dim")
        output.indented("\n\n".join(turn.replies), margin=4)


def _print_chat(chat: ShownChat, *, whole: str) -> None:
    host = hosts.load(chat.host).label if chat.host in hosts.NAMES else chat.host
    output.say(f"{host}, {count(chat.length, 'turn')}", label=f"chat {one_line(chat.session)}")
    # No table, which would fold a command that is there to be copied.
    if chat.workspace:
        output.say(one_line(chat.workspace), label="  folder", style="dim")
    if len(chat.turns) < chat.length:
        output.say(whole, label="  read  ", style="dim")
    if chat.resume.command:
        output.say(chat.resume.command, label="  resume", style="dim")
    for caveat in chat.resume.caveats:
        output.indented(caveat, margin=9)
