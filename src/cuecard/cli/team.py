"""`share` and `team`."""

from __future__ import annotations

import difflib
from argparse import Namespace

from cuecard.base.errors import CuecardError
from cuecard.base.redact import redact
from cuecard.base.text import unique
from cuecard.cli import output
from cuecard.config.projects import Project
from cuecard.model.agents_marks import TEAM_FILE
from cuecard.model.scopes import GLOBAL
from cuecard.notes import markdown, notebook
from cuecard.recall import muting
from cuecard.store import root
from cuecard.team import place, reading, sharing
from cuecard.team.sharing import Edit, Entry, Own


def share(args: Namespace) -> None:
    root.prepare()
    project = output.here()
    mine = sharing.own(project)
    chosen = _named(args, mine) or _project_rules(mine)
    has_section = sharing.has_agents_section(project.root)
    edits = []
    if place.is_in(project.root) or (chosen and not args.agents_md):
        edits.append(sharing.for_team_file(project.root, mine, [] if args.agents_md else chosen))
    if has_section or (chosen and args.agents_md):
        edits.append(sharing.for_agents_file(project.root, mine, chosen if args.agents_md else []))
    if not edits:
        raise CuecardError("this project has no standing rule to share")
    for edit in edits:
        _carry_out(edit, dry_run=args.dry_run)


def _named(args: Namespace, mine: Own) -> list[Entry]:
    for name in args.id:
        if name not in mine.entries:
            raise CuecardError(
                f"{redact(name)[:40]!r} is no note or pitfall that agents are given here: "
                "see `cuecard list`, `cuecard pitfalls` and `cuecard review`"
            )
        if args.agents_md and mine.entries[name].heading != reading.RULES:
            raise CuecardError(f"{name} is no standing rule, and AGENTS.md takes only those")
    return [mine.entries[name] for name in unique(args.id)]


def _project_rules(mine: Own) -> list[Entry]:
    rules = [note for note in notebook.load() if note.is_rule and note.scope != GLOBAL]
    return [mine.entries[rule.id] for rule in rules if rule.id in mine.entries]


def _carry_out(edit: Edit, *, dry_run: bool) -> None:
    for text in edit.left:
        output.say(f"{redact(text)} (you forgot it, but it was edited since)", label="kept")
    if edit.after == edit.before:
        output.say(f"{edit.path} is up to date.")
        return
    for row in difflib.unified_diff(edit.before, edit.after, edit.path, edit.path, lineterm=""):
        output.say(redact(row))
    if not dry_run:
        sharing.save(edit)
        output.say(f"Commit {edit.path} for your teammates.")


def team(args: Namespace) -> None:
    project = output.here()
    lines = reading.read(project.root)
    ids = [line.id for line in lines]
    if name := args.mute or args.unmute:
        if args.mute and args.unmute:
            raise CuecardError("give --mute or --unmute, but not both")
        _set_muted(project, ids, name, is_muted=bool(args.mute))
        return
    muted = muting.among(project.tag, ids)
    for line in lines:
        marks = f"{line.standing}, muted" if line.id in muted else line.standing
        output.say(f"[{marks}] {redact(markdown.with_guards(line))}", label=line.id, style="dim")
    if not lines:
        output.tell(f"{project.name} has no bullets in {TEAM_FILE}. `cuecard share` writes some.")


def _set_muted(project: Project, ids: list[str], name: str, *, is_muted: bool) -> None:
    if name not in ids:
        raise CuecardError(f"the team has no line {redact(name)[:40]!r}: see `cuecard team`")
    root.prepare()
    muting.set_muted(project.tag, name, is_muted=is_muted)
    output.say(f"{name} is {'muted for you' if is_muted else 'in force again'}.")
