"""`config`, `trust`, `tag`, `pause` and `resume`."""

from __future__ import annotations

import os
from argparse import Namespace
from typing import TYPE_CHECKING

from cuecard.cli import output
from cuecard.core import config_files, files, jsontext, options, paths, store, trust
from cuecard.core.errors import CuecardError
from cuecard.core.project import Project
from cuecard.core.redact import redact
from cuecard.core.settings import PROJECT_FILE, Settings, global_path
from cuecard.remote import account

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def config(args: Namespace) -> None:
    place, words = output.here(), list(args.words)
    verb = words.pop(0) if words[:1] in (["get"], ["set"], ["unset"]) else ""
    if len(words) == 1 and "=" in words[0]:
        words = words[0].split("=", 1)
    if len(words) > 2 or (verb and len(words) != 1 + (verb == "set")):
        raise CuecardError("expected KEY, KEY VALUE or unset KEY")
    if words and words[0] not in options.OPTIONS:
        raise CuecardError(f"there is no setting {words[0][:40]!r}: `cuecard config` lists them")
    if len(words) == 2 or verb == "unset":
        _set(place, words[0], words[1] if words[1:] else None, in_project=args.project)
    settings = Settings(place.workspace)
    shown = {
        key: found for key, found in _effective(settings).items() if key in words[:1] or not words
    }
    if args.json:
        output.as_json(shown)
    else:
        output.table(
            [(key, f"{jsontext.dumps(f['value'])}  ({f['source']})") for key, f in shown.items()]
        )
    for problem in filter(None, [*account.problems(settings), settings.trust_notice]):
        output.tell(problem)


def _effective(settings: Settings) -> dict[str, Json]:
    found = {
        key: {"value": settings[key], "source": settings.sources[key]} for key in options.OPTIONS
    }
    if user := account.current(settings):
        found["apiKey"] = {"value": user.key, "source": user.source}
        if user.hosts != settings["uploadHosts"]:
            found["uploadHosts"] = {
                "value": user.hosts,
                "source": "a login inherited from Cursor Supermemory",
            }
    for key, shown in found.items():
        if isinstance(shown["value"], str) and shown["value"]:
            shown["value"] = "(set)" if key in options.SECRET else redact(shown["value"])
    return found


def _set(place: Project, key: str, text: str | None, *, in_project: bool) -> None:
    if in_project and key not in (*options.PER_PROJECT, "learn"):
        raise CuecardError(f"{key} cannot be set for one project: leave out --project")
    own = Settings(place.workspace).project_path or os.path.join(place.root, PROJECT_FILE)
    path = own if in_project else global_path()
    found = config_files.read(path, to_rewrite=True)
    was_trusted = in_project and not trust.withheld(path, found)
    if text is None:
        found.pop(key, None)
    else:
        found[key] = _parsed(key, text)
    files.write(path, config_files.render(found))
    if was_trusted and trust.sensitive(found):
        store.prepare()
        trust.approve(path, found)


def _parsed(key: str, text: str) -> object:
    try:
        value: object = text
        if isinstance(options.OPTIONS[key][0], list):
            value = jsontext.loads(text) if text.startswith("[") else text.split(",")
        value = options.convert(key, value)
    except ValueError as expected:
        raise CuecardError(
            f"{key} must be {expected}".replace("not valid JSON", "a list")
        ) from None
    if key == "apiVersion" and value not in ("v5", "legacy"):
        raise CuecardError("apiVersion must be v5 or legacy")
    if key == "uploadHosts" and set(jsontext.strings(value)) - set(options.HOST_NAMES):
        raise CuecardError(f"uploadHosts takes {', '.join(options.HOST_NAMES)}")
    return value


def approve(args: Namespace) -> None:
    store.prepare()
    place = output.here()
    own, claude = Settings(place.workspace).project_path, account.claude_file(place)
    layers = {
        own: config_files.read_or_empty(own),
        claude: account.claude_tags(config_files.read_or_empty(claude)),
    }
    for path, layer in layers.items():
        if values := trust.sensitive(layer):
            trust.approve(path, layer)
            shown = (
                f"{key} {'(set)' if key in options.SECRET else redact(value)}"
                for key, value in values.items()
            )
            output.say(f"Trusted {path}: {', '.join(shown)}. If these change, you are asked again.")
    if not any(map(trust.sensitive, layers.values())):
        output.say("This project has no key, URL or tag override to trust.")


def tag(args: Namespace) -> None:
    place = output.here()
    settings = Settings(place.workspace)
    canonical = account.canonical_tag(settings, place)
    if args.json:
        from cuecard.remote import read_tags

        facts = {"tag": canonical, "generated": place.tag, "name": place.name, "base": place.base}
        output.as_json({**facts, "read": read_tags.for_project(settings, place, canonical)})
    else:
        output.say(canonical)
    if settings.trust_notice:
        output.tell(settings.trust_notice)


def pause(args: Namespace) -> None:
    from cuecard.work import intake

    store.prepare()
    try:
        intake.sweep()  # Turns that no hook has reported yet would pass for paused ones.
    finally:
        files.write(paths.state("paused"), "")
    output.say("Paused: nothing is recorded, recalled or uploaded until `cuecard resume`.")


def resume(args: Namespace) -> None:
    from cuecard.work import intake

    if store.is_paused():
        intake.drain(now=True)  # Marks the turns of the pause, while it is known to be one.
    output.say("Resumed." if files.remove(paths.state("paused")) else "Cuecard was not paused.")
