"""`config`, `trust` and `tag`."""

from __future__ import annotations

import os
from argparse import Namespace

from cuecard import hosts
from cuecard.base import config_files, files, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, strings
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.base.text import unique
from cuecard.cli import output
from cuecard.config import options, policy
from cuecard.config import trust as trusting
from cuecard.config.projects import Project
from cuecard.config.settings import PROJECT_FILE, Settings, global_path, is_relative
from cuecard.remote import accounts, sister_plugins
from cuecard.store import root


def config(args: Namespace) -> None:
    project = output.here()
    verb, words = _verb_and_words(args.words)
    if verb == "unset":
        _set(project, words[0], None, in_project=args.project)
    elif len(words) == 2:
        _set(project, words[0], words[1], in_project=args.project)
    settings = Settings(project.workspace, project.base)
    shown = {key: _effective(settings, key) for key in words[:1] or options.KEYS}
    if args.json:
        output.as_json({key: found.to_json() for key, found in shown.items()})
    else:
        output.table(
            [(key, f"{jsontext.dumps(f.value)}  ({f.source})") for key, f in shown.items()]
        )
    if not words or words[0] in options.PRIVACY:
        output.tell(f"This project, {project.name}: {policy.for_project(project).summary}.")
    for problem in unique([*accounts.problems(settings), settings.trust_notice]):
        output.tell(problem)


def _verb_and_words(typed: list[str]) -> tuple[str, list[str]]:
    word_counts = {"get": 1, "set": 2, "unset": 1}
    words = list(typed)
    verb = words.pop(0) if words and words[0] in word_counts else ""
    if len(words) == 1 and "=" in words[0]:
        words = words[0].split("=", 1)
    if len(words) > 2 or (verb and len(words) != word_counts[verb]):
        raise CuecardError("expected KEY, KEY VALUE or unset KEY")
    if words and words[0] not in options.KEYS:
        meant = options.meant_by(words[0])
        advice = f"did you mean {meant}?" if meant else "`cuecard config` lists them"
        raise CuecardError(f"there is no setting {words[0][:40]!r}: {advice}")
    return verb, words


class _Effective(Record):
    value: object
    source: str


def _effective(settings: Settings, key: str) -> _Effective:
    found = _Effective(value=getattr(settings, options.KEYS[key]), source=settings.sources[key])
    account = accounts.current(settings)
    if key == "apiKey" and account:
        found = _Effective(value=account.key, source=account.source)
    if key == "uploadHosts":
        found.value = accounts.upload_hosts(settings)
        if account and account.hosts != found.value:
            found = _Effective(
                value=account.hosts, source="a login inherited from Cursor Supermemory"
            )
    if isinstance(found.value, str) and found.value:
        found.value = _masked(key, found.value)
    return found


def _masked(key: str, value: str) -> str:
    return "(set)" if key in options.SECRET else redact(value)


def _set(project: Project, key: str, text: str | None, *, in_project: bool) -> None:
    path = global_path()
    if in_project:
        if key not in (*options.PER_PROJECT, "learn"):
            raise CuecardError(f"{key} cannot be set for one project: leave out --project")
        path = Settings(project.workspace).project_path or os.path.join(project.root, PROJECT_FILE)
    found = config_files.read(path, to_rewrite=True)
    was_trusted = in_project and not trusting.withheld(path, found)
    earlier = _patterns(key, found)
    if text is None:
        found.pop(key, None)
    elif earlier and text == ".":  # That means this project too, and not this one instead.
        found[key] = unique([*earlier, *strings(_parsed(key, text))])
    else:
        found[key] = _parsed(key, text)
    files.write(path, config_files.render(found))
    if dropped := [one for one in earlier if one not in _patterns(key, found)]:
        output.tell(f"{key} no longer lists {', '.join(dropped)}.")
    if was_trusted and trusting.sensitive(found):
        root.prepare()
        trusting.approve(path, found)


def _patterns(key: str, found: Json) -> list[str]:
    """Return the projects that a file lists under a setting such as `exclude`."""
    if key not in options.CUMULATIVE:
        return []
    try:
        return strings(options.convert(key, found.get(key, [])))
    except ValueError:
        return []  # Setting it anew is the way to mend it.


def _parsed(key: str, text: str) -> object:
    try:
        value: object = text
        if isinstance(options.default_of(key), list):
            value = jsontext.loads(text) if text.startswith("[") else text.split(",")
        value = options.convert(key, value)
    except ValueError as expected:
        raise CuecardError(
            f"{key} must be {expected}".replace("not valid JSON", "a list")
        ) from None
    if key in options.CUMULATIVE:
        return [os.path.abspath(one) if is_relative(one) else one for one in strings(value)]
    if key == "apiVersion" and value not in ("v5", "legacy"):
        raise CuecardError("apiVersion must be v5 or legacy")
    if key == "uploadHosts" and set(strings(value)) - set(hosts.NAMES):
        raise CuecardError(f"uploadHosts takes {', '.join(hosts.NAMES)}")
    return value


def trust(args: Namespace) -> None:
    root.prepare()
    project = output.here()
    own = Settings(project.workspace).project_path
    layers = {
        own: config_files.read_or_empty(own),
        sister_plugins.project_file(project): sister_plugins.needing_trust(project),
    }
    for path, layer in layers.items():
        if values := trusting.sensitive(layer):
            trusting.approve(path, layer)
            shown = ", ".join(f"{key} {_masked(key, value)}" for key, value in values.items())
            output.say(f"Trusted {path}: {shown}. If these change, you are asked again.")
    if not any(map(trusting.sensitive, layers.values())):
        output.say("This project has no key, URL or tag override to trust.")


def tag(args: Namespace) -> None:
    project = output.here()
    settings = Settings(project.workspace)
    canonical = accounts.canonical_tag(settings, project)
    if args.json:
        from cuecard.remote import read_tags

        facts = {
            "tag": canonical,
            "generated": project.tag,
            "name": project.name,
            "base": project.base,
        }
        output.as_json({**facts, "read": read_tags.for_project(settings, project, canonical)})
    else:
        output.say(canonical)
    if settings.trust_notice:
        output.tell(settings.trust_notice)
